import { isRecord } from '../../system/schema.ts';
import { type Fields, textBlock } from './messages.ts';

const NOTICE = "Taintline: the call ran. Its result was cleaned, and no longer fits the tool's output schema.";

async function fits(value: unknown, schema: Fields): Promise<boolean> {
  const { fromJSONSchema } = await import('zod');
  try {
    return fromJSONSchema(schema).safeParse(value).success;
  } catch (error) {
    // The schema uses what cannot be checked here, so the client may well reject the value.
    if (error instanceof Error) return false;
    throw error;
  }
}

/**
 * A client throws away a result that does not fit its tool's schema, but takes an error as it is. So a cleaned result
 * that no longer fits is changed, in place, into an error that holds its text.
 */
export async function keepToSchema(cleaned: Fields, original: Fields, schema: unknown): Promise<void> {
  if (isRecord(cleaned.result) && isRecord(original.result))
    return keepToSchema(cleaned.result, original.result, schema);
  const { structuredContent, content } = cleaned;
  if (!isRecord(schema) || structuredContent === undefined) return;
  const text = JSON.stringify(structuredContent);
  if (text === JSON.stringify(original.structuredContent) || (await fits(structuredContent, schema))) return;
  const blocks: unknown[] = Array.isArray(content) ? content : [];
  const isRepeated = blocks.some((block) => isRecord(block) && block.text === text);
  cleaned.content = [textBlock(NOTICE), ...blocks, ...(isRepeated ? [] : [textBlock(text)])];
  cleaned.isError = true;
  delete cleaned.structuredContent;
}
