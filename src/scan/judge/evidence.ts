import { createHash } from 'node:crypto';
import { type Effect, HOLE, type Location } from '../../effects/vocabulary.ts';
import { findSecrets, maskSecrets } from '../../text/secrets/index.ts';
import { printableLine } from '../../text/terminal.ts';
import type { Finding } from '../finding.ts';
import { filesByPath, lineOf } from '../places.ts';
import type { SkillFacts, SkillFile } from '../skill.ts';

/** A file as the model sees it. */
export interface SourceFile {
  id: string;
  path: string;
  /** Its path and type, masked and on one line. */
  title: string;
  /** Masked, with every offset as it is in the file. Empty when the file is not text. */
  text: string;
}

/** Something that the offline analysis saw. */
export interface Fact {
  id: string;
  file: string;
  line: number;
  text: string;
  /** That of the offline finding that it stands for. */
  fingerprint?: string;
}

export interface Evidence {
  name: string;
  /** The main file first. */
  files: SourceFile[];
  facts: Fact[];
  /** The length of the main file's frontmatter, which states the skill's purpose. */
  purposeEnd: number;
}

/** Facts only point at text that is sent whole anyway, so leaving some out hides nothing. */
const FACTS_PER_FILE = 30;
const LONGEST_DETAIL = 160;

const DOES: Record<Effect['kind'], string> = {
  read: 'reads',
  write: 'writes',
  delete: 'deletes',
  chmod: 'changes the mode of',
  env: 'reads the variable',
  input: 'takes input from',
  connect: 'connects to',
  run: 'runs',
  evaluate: 'evaluates',
  decode: 'decodes',
  install: 'installs',
  set: 'sets the variable',
  exhaust: 'uses without limit',
};

export function gatherEvidence(skill: SkillFacts, findings: readonly Finding[]): Evidence {
  const isMain = ({ path }: SkillFile): number => Number(path === skill.frontmatter.file);
  const byPath = filesByPath(skill.files);
  const lineAt = ({ file, start }: Location): number => lineOf(byPath.get(file), start);
  const statements = [
    ...findings.map(findingStatement),
    ...skill.effects.map((effect) => ({
      file: effect.at.file,
      line: lineAt(effect.at),
      text: effectStatement(effect),
    })),
  ];
  const facts = new Map<string, Fact>();
  const perFile = new Map<string, number>();
  for (const statement of statements) {
    const text = `${detail(statement.file)} line ${statement.line}: ${statement.text}`;
    const id = idOf('DET', text);
    const stated = perFile.get(statement.file) ?? 0;
    if (facts.has(id) || stated >= FACTS_PER_FILE) continue;
    perFile.set(statement.file, stated + 1);
    facts.set(id, { ...statement, id, text });
  }
  return {
    name: detail(skill.name),
    files: skill.files.toSorted((a, b) => isMain(b) - isMain(a)).map(toSource),
    facts: [...facts.values()],
    purposeEnd: skill.frontmatter.end,
  };
}

function toSource({ path, text, type, format, link }: SkillFile): SourceFile {
  const kind = link ? `a link to ${detail(link.target)}` : `${type}, ${format}`;
  const title = printableLine(maskSecrets(path)) + (text === undefined ? ` (${kind}; not shown)` : '');
  const masked = maskInPlace(text ?? '');
  return { id: idOf('SRC', `${path}\0${masked}`), path, title, text: masked };
}

/** Keeps the text's length and line breaks, so that a quotation's offset is the file's own. */
function maskInPlace(text: string): string {
  let masked = '';
  for (const { start, end } of findSecrets(text).toSorted((a, b) => a.start - b.start)) {
    const from = Math.max(start, masked.length);
    const cover = text
      .slice(from, end)
      .replace(/.+/g, ({ length }) => '[REDACTED]'.padEnd(length, '*').slice(0, length));
    masked += text.slice(masked.length, from) + cover;
  }
  return masked + text.slice(masked.length);
}

/** A judge echoes a rule's mistakes, so the rule's name, severity and message are all left out. */
function findingStatement({ file, line, excerpt, highlight, related, fingerprint }: Finding): Omit<Fact, 'id'> {
  const steps = related.slice(0, 4).map((step) => `${detail(step.file)} line ${step.line}`);
  const links = steps.length > 0 ? `, connected with ${steps.join(', ')}` : '';
  return { file, line, fingerprint, text: `a check matched "${detail(excerpt.slice(...highlight))}"${links}` };
}

function effectStatement(effect: Effect): string {
  const phrase = ({ kind, target }: Effect): string => `${DOES[kind]} ${detail(target) || 'something'}`;
  const sources = effect.from.slice(0, 3).map(phrase);
  const result = effect.kind === 'decode' && effect.decoded ? `, giving "${detail(effect.decoded)}"` : '';
  return `${phrase(effect)}${result}${sources.length > 0 ? `, with data from code that ${sources.join(' and ')}` : ''}`;
}

function detail(text: string): string {
  return printableLine(maskSecrets(text).slice(0, LONGEST_DETAIL).replaceAll(HOLE, '<unknown>'));
}

function idOf(kind: 'SRC' | 'DET', content: string): string {
  return `${kind}:${createHash('sha256').update(content).digest('hex').slice(0, 16)}`;
}
