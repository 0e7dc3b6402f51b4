import { applyEdits, type JSONPath, modify, parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import type * as z from 'zod/mini';
import { UsageError } from '../../system/errors.ts';
import { readIfPresent } from '../../system/files.ts';
import { parseWith } from '../../system/schema.ts';
import { decodeText } from '../../text/decode.ts';

/** A planned change to another program's settings file. */
export interface SettingsChange {
  path: string;
  before: string;
  after: string;
  /** What the user still has to know or do. */
  notes: string[];
}

/** The file's text, which is empty if it is missing, and what it says. Comments and trailing commas are allowed. */
export function readSettings<Schema extends z.ZodMiniType>(
  path: string,
  schema: Schema,
): { text: string; settings: z.output<Schema> } {
  const text = decodeText(readIfPresent(path) ?? new Uint8Array());
  const errors: ParseError[] = [];
  const data: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new UsageError(
      `${path}:${line} is not valid JSON (${printParseErrorCode(error.error)}). Mend it, then try again.`,
    );
  }
  return { text, settings: parseWith(schema, data ?? {}, path) };
}

/** Sets one value, or removes it when it is undefined. The rest of the text stays, comments and indentation included. */
export function withValue(text: string, path: JSONPath, value: unknown): string {
  const indent = /^[\t ]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  const source = text.trim() ? text : '{}\n';
  return applyEdits(source, modify(source, path, value, { formattingOptions }));
}
