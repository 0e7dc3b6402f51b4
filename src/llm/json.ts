import type * as z from 'zod/mini';
import { UsageError } from '../system/errors.ts';
import { parseJson } from '../system/schema.ts';
import { ModelError } from './faults.ts';
import type { ModelReply } from './model.ts';

/** The reply as data. A refusal, a cut-off reply or one of another shape is a `ModelError`. */
export function readJsonReply<Schema extends z.ZodMiniType>(
  schema: Schema,
  { text, finish }: Pick<ModelReply, 'text' | 'finish'>,
): z.output<Schema> {
  if (finish === 'content-filter') throw new ModelError('reply', 'The model refused to answer.');
  if (finish === 'length') throw new ModelError('reply', 'The reply was cut off. Raise llm.maxOutputTokens.');
  // Some clients drop the field that holds a refusal.
  if (!text.trim()) throw new ModelError('reply', 'The reply is empty, so the model may have refused.');
  // With no schema mode, models think aloud first and put a fence or a sentence around the object.
  const answer = text.replace(/^\s*<think>[\s\S]*?<\/think>/, '');
  const object = answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1);
  if (!object) throw new ModelError('reply', 'The reply holds no JSON object.');
  try {
    return parseJson(schema, object, 'The reply');
  } catch (error) {
    throw error instanceof UsageError ? new ModelError('reply', error.message.slice(0, 300)) : error;
  }
}
