import { isRecord, tryJson } from '../../system/schema.ts';

export type Id = string | number;
export type Fields = Record<string, unknown>;

/** A JSON-RPC message. Fields that are not named here stay on it. */
export interface Message {
  jsonrpc: '2.0';
  id?: Id | null;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: unknown;
}

export type Request = Message & { id: Id; method: string };

/** `text` is the message as it was sent, on one line. Passing that on keeps even numbers that JavaScript would round. */
export type Received = { message: Message; text: string } | { problem: string; code: number; text: string; id?: Id };

export const CODES = {
  parse: -32700,
  invalidRequest: -32600,
  unknownMethod: -32601,
  invalidParams: -32602,
  internal: -32603,
  unsupportedVersion: -32022,
} as const;

export const MAX_MESSAGE_BYTES = 64 * 2 ** 20;

export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

function isId(value: unknown): value is Id {
  return typeof value === 'string' || typeof value === 'number';
}

export function isRequest(message: Message): message is Request {
  return message.method !== undefined && isId(message.id);
}

function problemOf(value: unknown): string | undefined {
  if (!isRecord(value) || value.jsonrpc !== '2.0') return 'is not JSON-RPC 2.0';
  const { id, method, result, error } = value;
  if (id !== undefined && id !== null && !isId(id)) return 'has an id that is neither text nor a number';
  // One that is two things at once could be judged as one here, and be read as the other by its receiver.
  const parts = [method, result, error].filter((part) => part !== undefined && part !== null);
  if (parts.length !== 1) return 'must have exactly one of method, result and error';
  const isWellFormed = method === undefined ? isRecord(parts[0]) : typeof method === 'string';
  return isWellFormed ? undefined : 'has a method, result or error of the wrong type';
}

function receivedOf(value: unknown, text: string): Received {
  const problem = problemOf(value);
  if (problem === undefined) return { message: value as Message, text };
  const { id } = fieldsOf(value);
  return { problem, code: CODES.invalidRequest, text, ...(isId(id) && { id }) };
}

/** The messages of one line or HTTP body. A batch, which only the revision of 2025-03-26 has, is taken apart. */
export function parseMessages(sent: string): Received[] {
  if (Buffer.byteLength(sent) > MAX_MESSAGE_BYTES) {
    return [{ problem: 'is larger than 64 MB', code: CODES.invalidRequest, text: sent.slice(0, 1000) }];
  }
  const trimmed = sent.trim();
  if (trimmed === '') return [];
  const value = tryJson(trimmed);
  if (value === undefined) return [{ problem: 'is not JSON', code: CODES.parse, text: trimmed }];
  if (Array.isArray(value) && value.length > 0) return value.map((one) => receivedOf(one, JSON.stringify(one)));
  // Some readers end a line at a carriage return, and would find a second message inside this one.
  return [receivedOf(value, trimmed.replaceAll(/[\r\n]/g, ' '))];
}

function envelope({ params }: Message, key: string): unknown {
  return fieldsOf(fieldsOf(params)._meta)[`io.modelcontextprotocol/${key}`];
}

/** From 2026-07-28 there is no handshake, and each request states its revision. Before that, this is undefined. */
export function statedRevision(request: Message): string | undefined {
  const revision = envelope(request, 'protocolVersion');
  return typeof revision === 'string' ? revision : undefined;
}

export function statedCapabilities(request: Message): unknown {
  return envelope(request, 'clientCapabilities');
}

export function success(request: Request, result: Fields): Message {
  const type = statedRevision(request) === undefined ? {} : { resultType: 'complete' };
  return { jsonrpc: '2.0', id: request.id, result: { ...type, ...result } };
}

export function failure(id: Id | null, code: number, message: string, data?: unknown): Message {
  return { jsonrpc: '2.0', id, error: { code, message, data } };
}

export function textBlock(text: string): Fields {
  return { type: 'text', text };
}

/** Tells the model why it gets no result: as a tool's error where the client expects one, else as the protocol's. */
export function refusal(request: Request, text: string): Message {
  return request.method === 'tools/call' && fieldsOf(request.params).task === undefined
    ? success(request, { content: [textBlock(text)], isError: true })
    : failure(request.id, CODES.internal, text);
}
