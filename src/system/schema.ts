import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { messageOf, UsageError } from './errors.ts';

const { localeError } = english();

/** Checks outside data against its schema. `place` names the file, line or option that it came from. */
export function parseWith<Schema extends z.ZodMiniType>(
  schema: Schema,
  data: unknown,
  place: string,
): z.output<Schema> {
  const result = schema.safeParse(data, { error: localeError });
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message,
  );
  throw new UsageError(`${place}: ${problems.join('; ')}`);
}

export function parseJson<Schema extends z.ZodMiniType>(schema: Schema, text: string, place: string): z.output<Schema> {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw new UsageError(`${place} is not valid JSON: ${messageOf(error)}`, { cause: error });
  }
  return parseWith(schema, data, place);
}

/** The value of text that may or may not be JSON. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
