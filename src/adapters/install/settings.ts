import {
  applyEdits,
  findNodeAtLocation,
  type JSONPath,
  modify,
  parse,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
import type * as z from 'zod/mini';
import { UsageError } from '../../system/errors.ts';
import { readIfPresent } from '../../system/files.ts';
import { parseWith } from '../../system/schema.ts';
import { decodeText } from '../../text/decode.ts';

/** A planned change to another program's settings file. */
export interface SettingsChange {
  path: string;
  before: string;
  /** Empty for a file of ours that is to go. */
  after: string;
  /** What the user still has to know or do. */
  notes: string[];
}

/** The file's text, which is empty if it is missing, and what it says. Comments and trailing commas are allowed. */
export function readSettings<Schema extends z.ZodMiniObject>(
  path: string,
  schema: Schema,
): { text: string; settings: z.output<Schema> } {
  const text = decodeText(readIfPresent(path) ?? new Uint8Array());
  const errors: ParseError[] = [];
  const data: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error);
    throw new UsageError(
      `${path}:${lineAt(text, error.offset)} is not valid JSON (${cause}). Mend it, then try again.`,
    );
  }
  refuseRepeatedKeys(path, text, Object.keys(schema.shape));
  return { text, settings: parseWith(schema, data ?? {}, path) };
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** Of two equal keys an edit would change the first, and the agent reads the last. Only those in `sections` matter. */
function refuseRepeatedKeys(path: string, text: string, sections: readonly string[]): void {
  const seen = new Set<string>();
  visit(text, {
    onObjectProperty(key, offset, _length, _line, _column, parents) {
      const keys = [...parents(), key];
      if (sections.includes(String(keys[0])) && seen.has(JSON.stringify(keys)))
        throw new UsageError(
          `${path}:${lineAt(text, offset)} has "${key}" a second time. Merge the two, then try again.`,
        );
      seen.add(JSON.stringify(keys));
    },
  });
}

/** The line of the first trailing comma or, unless they are allowed, comment. */
export function firstLooseLine(text: string, allowsComments: boolean): number | undefined {
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: !allowsComments, allowEmptyContent: true });
  return errors[0] && lineAt(text, errors[0].offset);
}

/** Sets one value, or removes it when it is undefined. The rest of the text stays, comments and indentation included. */
export function withValue(text: string, path: JSONPath, value: unknown): string {
  if (value === undefined) return without(text, path);
  const indent = /^[\t ]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  const source = text.trim() ? text : '{}\n';
  return applyEdits(source, modify(source, path, value, { formattingOptions }));
}

/** The library's own removal takes the comments beside a value with it. This takes the value and one comma. */
function without(text: string, path: JSONPath): string {
  const tree = parseTree(text, [], { allowTrailingComma: true });
  const value = tree && findNodeAtLocation(tree, path);
  if (!value) return text;
  const { offset, length } = value.parent?.type === 'property' ? value.parent : value;
  const end = offset + length;
  const bare = withCommentsBlanked(text);
  const [before, after] = [bare.slice(0, offset).trimEnd(), bare.slice(end).trimStart()];
  const comma = after.startsWith(',') ? [bare.length - after.length] : before.endsWith(',') ? [before.length - 1] : [];
  // The line break that ends a comment must stay, unless another follows.
  const space = text.slice(0, offset).trimEnd().length;
  const start = space === before.length || /^,?[ \t]*[\r\n]/.test(text.slice(end)) ? space : offset;
  const cuts = [{ offset: start, length: end - start }, ...comma.map((at) => ({ offset: at, length: 1 }))];
  return applyEdits(
    text,
    cuts.map((cut) => ({ ...cut, content: '' })),
  );
}

/** Every offset stays as it is, which the library's `stripComments` does not manage. */
function withCommentsBlanked(text: string): string {
  let bare = '';
  visit(text, {
    onComment(offset, length) {
      bare += text.slice(bare.length, offset) + ' '.repeat(length);
    },
  });
  return bare + text.slice(bare.length);
}

/** A file that is wholly ours. */
export function ownFile(path: string, after: string): SettingsChange {
  return { path, before: readIfPresent(path)?.toString() ?? '', after, notes: [] };
}
