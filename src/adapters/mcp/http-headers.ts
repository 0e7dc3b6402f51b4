import { validateHeaderName, validateHeaderValue } from 'node:http';
import { UsageError } from '../../system/errors.ts';
import { fieldsOf, type Message, statedRevision } from './messages.ts';

export type Headers = Record<string, string>;

/** Reads `Name: value`. `${NAME}` stands for a variable, which keeps a token out of the list of processes. */
export function parseHeaders(given: readonly string[]): Headers {
  const entries = given.map((header, index): [string, string] => {
    const [name = '', ...rest] = header.split(':');
    const value = rest.join(':').replaceAll(/\$\{(\w+)\}/g, (_, variable: string) => {
      const set = process.env[variable];
      if (!set) throw new UsageError(`--header uses the variable ${variable}, which is not set. Set it.`);
      return set;
    });
    try {
      validateHeaderName(rest.length > 0 ? name.trim() : '');
      validateHeaderValue(name, value.trim());
    } catch (cause) {
      throw new UsageError(`Header ${index + 1} is not valid. Write it as --header 'Name: value'.`, { cause });
    }
    return [name.trim().toLowerCase(), value.trim()];
  });
  return Object.fromEntries(entries);
}

function encoded(value: string): string {
  const isPlain = /^[\t\x20-\x7e]+$/.test(value) && value === value.trim() && !value.startsWith('=?base64?');
  return isPlain ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}

/** The arguments that a tool's schema wants repeated in headers. */
function* mirrored(schema: unknown, value: unknown): Generator<[string, string]> {
  const { 'x-mcp-header': name, properties } = fieldsOf(schema);
  const isScalar = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  if (typeof name === 'string' && isScalar) yield [`mcp-param-${name}`, encoded(String(value))];
  for (const [key, inner] of Object.entries(fieldsOf(properties))) yield* mirrored(inner, fieldsOf(value)[key]);
}

/** From 2026-07-28, a request repeats parts of its body in headers, and is refused if they are missing. */
export function routingHeaders(message: Message, schemaOf: (tool: string) => unknown): Headers {
  const revision = statedRevision(message);
  const { method, params } = message;
  if (revision === undefined || method === undefined) return {};
  const { name, uri, taskId, arguments: args } = fieldsOf(params);
  const subject = method === 'resources/read' ? uri : method.startsWith('tasks/') ? taskId : name;
  return {
    'mcp-protocol-version': revision,
    'mcp-method': method,
    ...(typeof subject === 'string' && { 'mcp-name': encoded(subject) }),
    ...(method === 'tools/call' && Object.fromEntries(mirrored(schemaOf(String(name)), args))),
  };
}
