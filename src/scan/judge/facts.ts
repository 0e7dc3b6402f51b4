import { type Effect, HOLE } from '../../effects/vocabulary.ts';
import { sha256 } from '../../system/digest.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import { printableLine } from '../../text/terminal.ts';
import type { Finding } from '../finding.ts';
import { filesByPath, lineOf, secretsIn } from '../places.ts';
import type { SkillFacts } from '../skill.ts';

/** Something that the offline analysis saw. */
export interface Fact {
  id: string;
  file: string;
  line: number;
  text: string;
  /** That of the offline finding that it stands for. */
  fingerprint?: string;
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
  encode: 'encodes',
  install: 'installs',
  set: 'sets the variable',
  exhaust: 'uses without limit',
};

export function gatherFacts({ files, effects }: SkillFacts, findings: readonly Finding[]): Fact[] {
  // A folded constant carries a password away from the name that gave it away.
  const secrets = [...new Set(files.flatMap((file) => secretsIn(file).map(({ value }) => value)))];
  const facts = new Map<string, Fact>();
  const perFile = new Map<string, number>();
  const state = (file: string, line: number, words: () => string, fingerprint?: string): void => {
    const stated = perFile.get(file) ?? 0;
    if (stated >= FACTS_PER_FILE) return;
    const text = `${detail(file)} line ${line}: ${words()}`;
    const id = idOf('DET', text);
    if (facts.has(id)) return;
    perFile.set(file, stated + 1);
    facts.set(id, { id, file, line, text, fingerprint });
  };
  for (const finding of findings) state(finding.file, finding.line, () => findingWords(finding), finding.fingerprint);
  for (const effect of effects) {
    const { file, start } = effect.at;
    state(file, lineOf(filesByPath(files).get(file), start), () => effectWords(effect, secrets));
  }
  return [...facts.values()];
}

/** A judge echoes a rule's mistakes, so the rule's name, severity and message are all left out. */
function findingWords({ excerpt, highlight, related }: Finding): string {
  const steps = related.slice(0, 4).map((step) => `${detail(step.file)} line ${step.line}`);
  const links = steps.length > 0 ? `, connected with ${steps.join(', ')}` : '';
  return `a check matched "${detail(excerpt.slice(...highlight))}"${links}`;
}

function effectWords(effect: Effect, secrets: readonly string[]): string {
  const phrase = ({ kind, target }: Effect): string => `${DOES[kind]} ${detail(target, secrets) || 'something'}`;
  const sources = effect.from.slice(0, 3).map(phrase);
  const result = effect.kind === 'decode' && effect.decoded ? `, giving "${detail(effect.decoded, secrets)}"` : '';
  return `${phrase(effect)}${result}${sources.length > 0 ? `, with data from code that ${sources.join(' and ')}` : ''}`;
}

/** A little of the skill's text: masked, short and on one line. */
export function detail(text: string, secrets: readonly string[] = []): string {
  const masked = maskSecrets(
    text,
    secrets.filter((secret) => text.includes(secret)),
  );
  return printableLine(masked.slice(0, LONGEST_DETAIL).replaceAll(HOLE, '<unknown>'));
}

export function idOf(kind: 'SRC' | 'DET', content: string): string {
  return `${kind}:${sha256(content).slice(0, 16)}`;
}
