import { decodeText } from '../../text/decode.ts';
import type { FileType, SkillFile } from '../skill.ts';
import { endsAsZip, isTar } from './archive.ts';
import type { Entry } from './entry.ts';
import { interpreterOf, languageNamed, sniffLanguage } from './languages.ts';

type Typing = Pick<SkillFile, 'type' | 'format' | 'text' | 'language' | 'unread'>;

const EXTENSIONS: Partial<Record<FileType, string>> = {
  markdown: 'md markdown mdx mdc rmd qmd',
  code: 'rb pl pm php lua go rs c h cc cpp hpp cs java kt swift scala r jl m bat cmd vbs applescript sql css tf bicep vue svelte yar yara',
  data: 'json jsonc json5 jsonl ipynb yaml yml toml ini cfg conf csv tsv lock env properties',
  markup: 'html htm xhtml xml xsd xsl svg plist rels',
  text: 'txt rst adoc org tex log',
  media: 'png jpg jpeg gif webp bmp ico tif tiff avif heic ttf otf woff woff2 eot pdf mp3 wav ogg mp4 mov webm',
  container:
    'zip skill jar whl docx xlsx pptx odt ods odp epub tar gz tgz 7z rar xz bz2 zst lz cab dmg iso rpm deb ar asar',
  executable: 'elf exe dll so dylib macho class wasm node',
};

const TYPE_BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS).flatMap(([type, names]) =>
    names.split(' ').map((name) => [name, type as FileType] as const),
  ),
);

const SAMPLE_BYTES = 8192;
const HEADER_BYTES = 32;
// eslint-disable-next-line no-control-regex -- these are what is being counted
const CONTROLS = /[\0-\x08\x0E-\x1A\x1C-\x1F]/g;

export function extensionOf(path: string): string {
  return /\.([^./!]+)$/.exec(path)?.[1]?.toLowerCase() ?? '';
}

/** The type that a file's name claims. */
export function claimedType(path: string): FileType | undefined {
  const extension = extensionOf(path);
  return languageNamed(extension) ? 'script' : TYPE_BY_EXTENSION.get(extension);
}

/** Whether a file has members. A script or a document may have a zip joined to its end, and is then both. */
export function holdsArchive({ type, bytes }: SkillFile): boolean {
  return type === 'container' || (type !== 'executable' && endsAsZip(bytes));
}

export async function typeFile(entry: Entry): Promise<SkillFile> {
  const { path, bytes, executable, container, link } = entry;
  const { type, format, text, language, unread } = await typeContent(entry);
  return { path, type, format, bytes, text, language, executable, container, link, unread: unread ?? entry.unread };
}

async function typeContent({ path, bytes, link, unread }: Entry): Promise<Typing> {
  if (link && bytes.length === 0) return { type: 'link', format: 'link' };
  if (unread) return { type: 'binary', format: 'unknown' };
  const head = decodeText(bytes.subarray(0, SAMPLE_BYTES));
  if (head.startsWith('%PDF-') && extensionOf(path) === 'pdf') return { type: 'media', format: 'pdf' };
  const claimed = claimedType(path);
  const isLegible = head.startsWith('#!') || looksLikeText(head);
  // An archive or a program can be mostly text, but its header never is.
  const hasHeader = head.slice(0, HEADER_BYTES).search(CONTROLS) >= 0 || isTar(bytes);
  const known = hasHeader || !isLegible ? await typeBinary(bytes) : undefined;
  // An interpreter or an agent goes by the name, and reads past any header. An archive in it is opened as well.
  const isReadAsText = claimed === 'script' || claimed === 'markdown' || (head.startsWith('#!') && !isTar(bytes));
  if (isLegible && (isReadAsText || !known || known.type === 'binary' || known.type === 'media'))
    return typeText(path, bytes);
  const isBeforeZip = isReadAsText && known?.format === 'zip' && !head.startsWith('PK');
  if (known && known.type !== 'binary' && known.type !== 'media' && !isBeforeZip) return known;
  // macOS leaves such a file of attributes beside each one that it copies.
  const isAppleDouble = head.startsWith('\0\x05\x16\x07') && /(?:^|[/!])\._[^/]*$/.test(path);
  const isVideo = known?.format === 'mts';
  const isNamedAsText =
    claimed === 'script' || claimed === 'markdown' || (!known && (claimed === 'text' || claimed === 'code'));
  if (isNamedAsText && !isAppleDouble && !isVideo) {
    // An interpreter or an agent may still make something of it, so what is legible is checked.
    const reason = 'it is not UTF-8 text, nor UTF-16 with a byte order mark';
    return { ...typeText(path, bytes), unread: { cause: 'unsupported', reason } };
  }
  return known ?? { type: 'binary', format: 'unknown' };
}

/** Text in a legacy encoding has many bad bytes but no control characters. Compressed data has plenty of both. */
function looksLikeText(head: string): boolean {
  return (head.match(CONTROLS)?.length ?? 0) <= Math.max(1, head.length / 100);
}

function typeText(path: string, bytes: Uint8Array): Typing {
  const decoded = decodeText(bytes);
  const text = decoded.includes('\r') ? decoded.replace(/\r\n?/g, '\n') : decoded;
  const extension = extensionOf(path);
  const claimed = claimedType(path);
  if (claimed === 'markdown') return { type: 'markdown', format: 'markdown', text };
  const interpreter = interpreterOf(text);
  const isNamedAsText = claimed === 'code' || claimed === 'data' || claimed === 'markup' || claimed === 'text';
  const language =
    languageNamed(extension) ?? languageNamed(interpreter ?? '') ?? (isNamedAsText ? undefined : sniffLanguage(text));
  if (language) return { type: 'script', format: language, language, text };
  if (interpreter) return { type: 'code', format: interpreter, text };
  return isNamedAsText ? { type: claimed, format: extension, text } : { type: 'text', format: 'text', text };
}

async function typeBinary(bytes: Uint8Array): Promise<Typing | undefined> {
  if (isTar(bytes)) return { type: 'container', format: 'tar' };
  if (isBytecode(bytes)) return { type: 'bytecode', format: 'pyc' };
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) return { type: 'container', format: 'gz' };
  if (bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] === 3) return { type: 'container', format: 'zip' };
  const { fileTypeFromBuffer } = await import('file-type');
  const found = await fileTypeFromBuffer(bytes.subarray(0, SAMPLE_BYTES));
  // A disk image is known by its trailer. Its first bytes are those of any zlib stream, such as an object of git's.
  const isZlib = found?.ext === 'dmg' && String.fromCharCode(...bytes.subarray(-512, -508)) !== 'koly';
  const byFormat = isZlib ? undefined : TYPE_BY_EXTENSION.get(found?.ext ?? '');
  if (found && (byFormat === 'executable' || byFormat === 'container')) return { type: byFormat, format: found.ext };
  if (endsAsZip(bytes)) return { type: 'container', format: 'zip' };
  if (!found) return undefined;
  const isMedia = byFormat === 'media' || /^(?:image|audio|video|font)\//.test(found.mime);
  return { type: isMedia ? 'media' : 'binary', format: isZlib ? 'zlib' : found.ext };
}

/** Each release of Python has its own two-byte number, followed by a carriage return and a line feed. */
function isBytecode([low = 0, high = 0, carriageReturn, lineFeed]: Uint8Array): boolean {
  const magic = low + high * 256;
  const isPython3 = magic >= 3000 && magic < 4000;
  const isPython2 = magic >= 62_000 && magic < 62_300;
  return carriageReturn === 0x0d && lineFeed === 0x0a && (isPython3 || isPython2);
}
