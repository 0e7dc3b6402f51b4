import { analyse, type Analysed, sourceOf } from '../../effects/analyse.ts';
import type { Effect, Gap } from '../../effects/vocabulary.ts';
import type { Ruling } from '../../policy/decision.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import { codeRulings, effectRulings } from './effects.ts';
import { type Loss, lossesOf } from './losses/index.ts';
import { absolute, type Setting } from './places.ts';
import { applyPolicy, ruling } from './rulings.ts';
import { secretRulings } from './secrets.ts';
import { ownProgramNames, selfProtection } from './self-protection.ts';

export type { Loss };

export interface Examination {
  rulings: Ruling[];
  /** What would be lost, or may be. Each also has a `data-loss` ruling. */
  losses: Loss[];
  /** With paths from the root or from `~`. */
  effects: Effect[];
  gaps: Gap[];
  started: Analysed['started'];
}

const MAX_LENGTH = 2_000_000;

function gapRulings({ reason, language, at }: Gap): Ruling[] {
  if (reason === 'limit')
    return [ruling('ask', 'not-understood', 'It nests or repeats too much to be checked. Split it up.')];
  // Other languages refuse to start code with a mistake in it, and what could be read of it has been judged.
  if (language !== 'shell') return [];
  return [
    ruling(
      'ask',
      'not-understood',
      `Its shell syntax is broken near character ${at.start + 1}, so it could not be checked in full.`,
    ),
  ];
}

/** A read or write is judged by its path alone, which means looking at the disk. */
function withoutRepeatedPaths(effects: readonly Effect[]): Effect[] {
  const seen = { read: new Set<string>(), write: new Set<string>() };
  return effects.filter(
    ({ kind, target }) => (kind !== 'read' && kind !== 'write') || seen[kind].size < seen[kind].add(target).size,
  );
}

async function examine(text: string, setting: Setting): Promise<Examination> {
  const analysed = await analyse([sourceOf(text)], {
    directory: absolute('.', setting.cwd),
    surroundings: setting.surroundings,
  });
  const { effects, gaps, started } = analysed;
  const losses = lossesOf(effects, setting);
  const ownNames = ownProgramNames(started, setting.policy);
  const rulings = [
    ...codeRulings(effects, setting),
    ...secretRulings(analysed, setting),
    ...withoutRepeatedPaths(effects).flatMap((effect) => [
      ...selfProtection(effect, ownNames),
      ...effectRulings(effect, setting),
    ]),
    ...losses.map(({ does }) => ruling('ask', 'data-loss', `It ${does}.`)),
    ...gaps.flatMap(gapRulings),
  ];
  return { rulings, losses, effects, gaps, started };
}

/** As `checkCommand`, for a caller that has a resolved policy and also wants the command's effects. */
export async function examineCommand(commandLine: string, setting: Setting): Promise<Examination> {
  if (commandLine.length > MAX_LENGTH) {
    return {
      rulings: [ruling('ask', 'not-understood', `It is longer than ${MAX_LENGTH} characters. Split it up.`)],
      losses: [],
      effects: [],
      gaps: [],
      started: [],
    };
  }
  const meant = await examine(commandLine.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'), setting);
  // To a shell a carriage return is part of a word, so a line can do other things than it seems to. Both are judged.
  const literal = commandLine.includes('\r\n') ? await examine(commandLine, setting) : undefined;
  const found = [...meant.rulings, ...(literal?.rulings.filter(({ rule }) => rule !== 'not-understood') ?? [])];
  return {
    rulings: applyPolicy(found, setting.policy).map((each) => ({ ...each, message: maskSecrets(each.message) })),
    losses: [
      ...meant.losses,
      ...(literal?.losses.filter(
        ({ target, does }) => !target.endsWith('\r') && !meant.losses.some((loss) => loss.does === does),
      ) ?? []),
    ].map((loss) => ({ ...loss, does: maskSecrets(loss.does) })),
    effects: [...meant.effects, ...(literal?.effects ?? [])].filter(({ target }) => !target.endsWith('\r')),
    gaps: meant.gaps,
    started: [...meant.started, ...(literal?.started ?? [])],
  };
}
