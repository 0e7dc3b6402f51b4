import { maskSecrets } from '../../text/secrets/index.ts';
import { printableLine } from '../../text/terminal.ts';
import type { Finding } from '../finding.ts';
import { secretsIn } from '../places.ts';
import type { SkillFacts, SkillFile } from '../skill.ts';
import { detail, type Fact, gatherFacts, idOf } from './facts.ts';

/** A file as the model sees it. */
export interface SourceFile {
  id: string;
  path: string;
  /** Its path and type, masked and on one line. */
  title: string;
  /** Masked, with every offset as it is in the file. Empty when the file is not text. */
  text: string;
}

export interface Evidence {
  name: string;
  /** The main file first. */
  files: SourceFile[];
  facts: Fact[];
  /** The length of the main file's frontmatter, which states the skill's purpose. */
  purposeEnd: number;
}

export function gatherEvidence(skill: SkillFacts, findings: readonly Finding[]): Evidence {
  const isMain = ({ path }: SkillFile): number => Number(path === skill.frontmatter.file);
  const maskRepeats = repeatMasker(skill.files);
  return {
    name: detail(skill.name),
    files: skill.files.toSorted((a, b) => isMain(b) - isMain(a)).map((file) => toSource(file, maskRepeats)),
    facts: gatherFacts(skill, findings).map((fact) => ({ ...fact, text: maskRepeats(fact.text) })),
    purposeEnd: skill.frontmatter.end,
  };
}

const TOKEN = /[\w-]{8,}/g;

/**
 * A password that its name gives away in one place may stand bare in another. Only tokens of letters and digits are
 * followed, or a skill could hide a host or a word from the judge by calling it a password.
 */
function repeatMasker(files: readonly SkillFile[]): (text: string) => string {
  const values = files.flatMap((file) => secretsIn(file).map(({ value }) => value));
  const known = new Set(values.filter((value) => /\d/.test(value) && /[a-z]/i.test(value)));
  return (text) =>
    known.size === 0 ? text : text.replace(TOKEN, (token) => (known.has(token) ? cover(token) : token));
}

function cover({ length }: string): string {
  return '[REDACTED]'.padEnd(length, '*').slice(0, length);
}

function toSource(file: SkillFile, maskRepeats: (text: string) => string): SourceFile {
  const { path, text, type, format, link } = file;
  const kind = link ? `a link to ${detail(link.target)}` : `${type}, ${format}`;
  const title = printableLine(maskSecrets(path)) + (text === undefined ? ` (${kind}; not shown)` : '');
  const masked = maskRepeats(maskInPlace(file));
  return { id: idOf('SRC', `${path}\0${masked}`), path, title, text: masked };
}

/** Keeps the text's length and line breaks, so that a quotation's offset is the file's own. */
function maskInPlace(file: SkillFile): string {
  const { text = '' } = file;
  let masked = '';
  for (const { start, end } of secretsIn(file)) {
    const from = Math.max(start, masked.length);
    masked += text.slice(masked.length, from) + text.slice(from, end).replace(/.+/g, cover);
  }
  return masked + text.slice(masked.length);
}
