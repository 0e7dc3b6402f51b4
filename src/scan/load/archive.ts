import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import type * as Zip from 'yauzl';
import { hasCode, messageOf } from '../../system/errors.ts';
import { decodeText } from '../../text/decode.ts';
import type { SkillFile } from '../skill.ts';
import { type Budget, type Entry, NO_BYTES, reserve, TOO_MANY_BYTES, TOO_MANY_FILES, unreadEntry } from './entry.ts';

export interface Opened {
  members: Entry[];
  /** Why there may be more in it than `members`. */
  unread?: SkillFile['unread'];
}

const ZIP_TRAILER = 'PK\x05\x06\0\0\0\0';
const UNIX_TYPE = 0o170000;
const UNIX_LINK = 0o120000;

/** Opens an archive in memory. Nothing is written to disk, so a member's name can do no harm here. */
export async function openArchive({ path, bytes, format }: SkillFile, budget: Budget): Promise<Opened> {
  const data = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const opened: Opened = { members: [] };
  try {
    if (format === 'tar') await readTar(data, budget, opened);
    else if (format === 'gz') await readGzip(data, posix.basename(path), budget, opened);
    else if (endsAsZip(data)) await readZip(data, budget, opened);
    else if (format === 'zip') opened.unread = { cause: 'damaged', reason: 'the archive is cut short' };
    else opened.unread = { cause: 'unsupported', reason: `${format} archives cannot be opened` };
  } catch (error) {
    const isBomb = hasCode(error, 'ERR_BUFFER_TOO_LARGE');
    // The work was done, so it is charged: many bombs then cost no more than one.
    if (isBomb) budget.bytes = 0;
    opened.unread = isBomb
      ? TOO_MANY_BYTES
      : { cause: 'damaged', reason: `the archive is damaged: ${messageOf(error)}` };
  }
  return opened;
}

export function isTar(bytes: Uint8Array): boolean {
  return /^ustar(?:\0| {2}\0)/.test(String.fromCharCode(...bytes.subarray(257, 265)));
}

/** A zip is read from its end, so anything may come before it, such as an image. */
export function endsAsZip(bytes: Uint8Array): boolean {
  const longestTrailer = 22 + 0xffff;
  const tail = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).subarray(-longestTrailer);
  return tail.includes(ZIP_TRAILER);
}

/** A zip that was joined to another file still counts its offsets from its own start. */
function withoutPrefix(data: Buffer): Buffer {
  const trailer = data.lastIndexOf(ZIP_TRAILER);
  const prefix = trailer - data.readUInt32LE(trailer + 12) - data.readUInt32LE(trailer + 16);
  return prefix > 0 && data.toString('latin1', prefix, prefix + 2) === 'PK' && data[prefix + 2] === 3
    ? data.subarray(prefix)
    : data;
}

async function readZip(data: Buffer, budget: Budget, opened: Opened): Promise<void> {
  const { default: yauzl } = await import('yauzl');
  // Left to decode names itself, yauzl would give up on the whole archive at one that climbs out of it.
  const zip = await yauzl.fromBufferPromise(withoutPrefix(data), { lazyEntries: true, decodeStrings: false });
  const listed: { path: string; entry: Zip.Entry }[] = [];
  for await (const entry of zip.eachEntry()) {
    if (--budget.files < 0) {
      opened.unread = TOO_MANY_FILES;
      break;
    }
    const path = memberPath(decodeText(entry.fileNameRaw));
    if (!path.endsWith('/') || entry.uncompressedSize > 0) listed.push({ path, entry });
  }
  for (const { path, entry } of listed.sort((a, b) => a.entry.uncompressedSize - b.entry.uncompressedSize)) {
    opened.members.push(await readZipMember(zip, entry, path, budget));
  }
}

async function readZipMember(zip: Zip.ZipFile, entry: Zip.Entry, path: string, budget: Budget): Promise<Entry> {
  if (entry.isEncrypted()) return unreadEntry(path, { cause: 'encrypted', reason: 'it is encrypted' });
  // yauzl holds a member to the size that it declares, so a bomb is refused before it is expanded.
  const unread = reserve(budget, entry.uncompressedSize);
  if (unread) return unreadEntry(path, unread);
  try {
    const bytes = await buffer(await zip.openReadStreamPromise(entry));
    const mode = entry.externalFileAttributes >>> 16;
    // Some tools unpack a link as a plain file, so its bytes are kept and scanned.
    if ((mode & UNIX_TYPE) === UNIX_LINK) return { ...linkEntry(path, decodeText(bytes)), bytes };
    return { path, bytes, executable: (mode & 0o111) !== 0 };
  } catch (error) {
    return unreadEntry(path, { cause: 'damaged', reason: `it cannot be unpacked: ${messageOf(error)}` });
  }
}

async function readGzip(data: Buffer, name: string, budget: Budget, opened: Opened): Promise<void> {
  const bytes = gunzipSync(data, { maxOutputLength: Math.max(budget.bytes, 1) });
  if (bytes.toString('latin1', 257, 262) === 'ustar') return readTar(bytes, budget, opened);
  const path = name.replace(/^.*!/s, '').replace(/\.gz$/i, '');
  const unread = reserve(budget, bytes.length);
  if (unread) budget.bytes -= bytes.length;
  opened.members.push(unread ? unreadEntry(path, unread) : { path, bytes, executable: false });
}

async function readTar(data: Buffer, budget: Budget, opened: Opened): Promise<void> {
  const { Parser } = await import('tar');
  const parser = new Parser({
    strict: true,
    onReadEntry(entry) {
      const path = memberPath(entry.path);
      const chunks: Buffer[] = [];
      const unread = reserve(budget, entry.size);
      entry.on('data', (chunk) => unread ?? chunks.push(chunk));
      entry.on('end', () => {
        if (entry.type === 'Directory') return;
        if (--budget.files < 0) opened.unread = TOO_MANY_FILES;
        else if (entry.type === 'SymbolicLink') opened.members.push(linkEntry(path, entry.linkpath ?? ''));
        else if (entry.type === 'Link') opened.members.push(linkEntry(path, entry.linkpath ?? '', '.'));
        else {
          const executable = ((entry.mode ?? 0) & 0o111) !== 0;
          opened.members.push(unread ? unreadEntry(path, unread) : { path, bytes: joined(chunks), executable });
        }
      });
    },
  });
  await new Promise((resolve, reject) => {
    parser.on('ignoredEntry', ({ path }: { path: string }) => {
      opened.members.push(unreadEntry(memberPath(path), { cause: 'unsupported', reason: 'it is not a plain file' }));
    });
    parser.on('error', reject).on('end', resolve).end(data);
  });
}

/** One chunk is a view of the archive, and needs no copy. */
function joined(chunks: Buffer[]): Buffer {
  return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
}

function memberPath(name: string): string {
  return posix.normalize(name.replaceAll('\\', '/'));
}

function linkEntry(path: string, target: string, from = posix.dirname(path)): Entry {
  return { path, bytes: NO_BYTES, executable: false, link: { target, leaves: climbsOut(target, from) } };
}

/** Whether a path, taken from a folder of a tree, ends outside that tree. */
export function climbsOut(path: string, from = '.'): boolean {
  return /^(?:\/|[a-z]:)/i.test(path) || posix.join(from, path).split('/')[0] === '..';
}
