import { type Effect, HOLE } from '../../effects/vocabulary.ts';
import { sha256 } from '../../system/digest.ts';
import { printableLine } from '../../text/terminal.ts';
import type { Finding } from '../finding.ts';
import { filesByPath, lineOf } from '../places.ts';
import type { SkillFacts } from '../skill.ts';
import type { Masks } from './masks.ts';
import { rankEffects } from './ranked-effects.ts';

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

export function gatherFacts({ files, effects }: SkillFacts, findings: readonly Finding[], masks: Masks): Fact[] {
  const facts = new Map<string, Fact>();
  const perFile = new Map<string, number>();
  const state = (file: string, line: number, words: () => string, fingerprint?: string): void => {
    const stated = perFile.get(file) ?? 0;
    if (stated >= FACTS_PER_FILE) return;
    const text = `${detail(file, masks)} line ${line}: ${words()}`;
    const id = idOf('DET', text);
    if (facts.has(id)) return;
    perFile.set(file, stated + 1);
    facts.set(id, { id, file, line, text, fingerprint });
  };
  for (const finding of findings.filter(({ severity }) => severity !== 'info')) {
    state(finding.file, finding.line, () => findingWords(finding, masks), finding.fingerprint);
  }
  for (const { effect, sources } of rankEffects(effects)) {
    const { file, start } = effect.at;
    state(file, lineOf(filesByPath(files).get(file), start), () => effectWords(effect, sources, masks));
  }
  return [...facts.values()];
}

/** A judge echoes a rule's mistakes, so the rule's name, severity and message are all left out. */
function findingWords({ excerpt, highlight, related }: Finding, masks: Masks): string {
  const steps = related.slice(0, 4).map((step) => `${detail(step.file, masks)} line ${step.line}`);
  const links = steps.length > 0 ? `, connected with ${steps.join(', ')}` : '';
  return `a check matched "${detail(excerpt.slice(...highlight), masks)}"${links}`;
}

function effectWords(effect: Effect, from: readonly Effect[], masks: Masks): string {
  const phrase = ({ kind, target }: Effect): string => `${DOES[kind]} ${detail(target, masks) || 'something'}`;
  const sources = [...new Set(from.slice(0, 12).map(phrase))].slice(0, 3);
  const result = effect.kind === 'decode' && effect.decoded ? `, giving "${detail(effect.decoded, masks)}"` : '';
  return `${phrase(effect)}${result}${sources.length > 0 ? `, with data from code that ${sources.join(' and ')}` : ''}`;
}

/** A little of the skill's text: masked, short and on one line. */
export function detail(text: string, masks: Masks): string {
  return printableLine(masks.derived(text).slice(0, LONGEST_DETAIL).replaceAll(HOLE, '<unknown>'));
}

export function idOf(kind: 'SRC' | 'DET', content: string): string {
  return `${kind}:${sha256(content).slice(0, 16)}`;
}
