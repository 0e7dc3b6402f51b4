import { isRecord } from '../../system/schema.ts';
import { decodeText } from '../../text/decode.ts';
import { type Fields, fieldsOf, textBlock } from './messages.ts';

/** A part of a message that the model may be shown. `put` changes the message itself. */
export interface Slot {
  value: unknown;
  put: (value: unknown) => void;
}

const TEXTUAL = /^text\/|json|xml|yaml/i;

function slotsAt(holder: Fields, ...keys: string[]): Slot[] {
  return keys
    .filter((key) => holder[key] !== undefined && holder[key] !== null)
    .map((key) => ({ value: holder[key], put: (value) => (holder[key] = value) }));
}

/** The type is the server's word, and may be missing or false. A few stray bytes must not hide a text either. */
function looksTextual(text: string): boolean {
  const odd = text.length - text.replaceAll(/[\uFFFD\p{Cc}]/gu, (mark) => (/\s/.test(mark) ? mark : '')).length;
  return odd <= text.length / 10;
}

/** Text that is sent as bytes is inspected as text, and must still be base64 afterwards. */
function blobSlots(resource: Fields): Slot[] {
  const { blob, mimeType } = resource;
  if (typeof blob !== 'string') return [];
  const value = decodeText(Buffer.from(blob, 'base64'));
  const type = typeof mimeType === 'string' ? mimeType : '';
  // A document of another format can be mostly text, and would be spoilt by cleaning.
  if (!TEXTUAL.test(type) && ((value.startsWith('%PDF-') && type === 'application/pdf') || !looksTextual(value)))
    return [];
  const put = (text: unknown): string => (resource.blob = Buffer.from(String(text)).toString('base64'));
  return [{ value, put }];
}

function blockSlots(block: Fields): Slot[] {
  const inner = isRecord(block.resource) ? blockSlots(block.resource) : [];
  const address = block.type === 'resource_link' ? ['uri'] : [];
  return [...slotsAt(block, 'text', 'name', 'title', 'description', ...address), ...blobSlots(block), ...inner];
}

/** Finds what is to be inspected in a response, or in a task's state, which holds its result or error in the same way. */
export function slotsOf(outcome: Fields): Slot[] {
  const { result, error } = outcome;
  const blocks = ['content', 'contents'].flatMap((key) => {
    const list = outcome[key];
    return Array.isArray(list) && list.every(isRecord) ? list.flatMap(blockSlots) : slotsAt(outcome, key);
  });
  return [
    ...blocks,
    ...slotsAt(outcome, 'structuredContent', 'toolResult', 'statusMessage'),
    ...slotsAt(fieldsOf(error), 'message', 'data'),
    ...(isRecord(result) ? slotsOf(result) : []),
  ];
}

/** Adds a warning after the content, so that a program which reads the first block still finds it there. */
export function addWarning(outcome: Fields, warning: string): void {
  const { content, contents, error, result } = outcome;
  if (Array.isArray(content)) content.push(textBlock(warning));
  else if (Array.isArray(contents)) contents.push({ uri: 'taintline:warning', mimeType: 'text/plain', text: warning });
  else if (isRecord(error)) error.message = `${String(error.message)}\n${warning}`;
  else if (isRecord(result)) addWarning(result, warning);
  else outcome.content = [textBlock(warning)];
}
