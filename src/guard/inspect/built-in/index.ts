import type { Evidence } from '../evidence.ts';
import { isBareValue } from '../passages.ts';
import type { DetectorContext, Passage } from '../types.ts';
import { hiddenText } from './hidden.ts';
import { oddStructure } from './structure.ts';
import { findInResult, type ResultMatch, wording } from './wording.ts';

/** How many different attacks make a project's file a collection of them, such as a filter's test data. */
const COLLECTION = 3;
const TAKES_OVER: readonly ResultMatch['kind'][] = ['override', 'jailbreak', 'role-switch', 'prompt-leak'];

function isCollection(matches: ReadonlyMap<Passage, ResultMatch[]>): boolean {
  const paragraphs = new Set<string>();
  for (const [{ text }, found] of matches) {
    let last = -Infinity;
    for (const { kind, strength, start, end } of found) {
      if (strength === 'weak' || !TAKES_OVER.includes(kind)) continue;
      // One attack may take several sentences.
      if (last < 0 || text.slice(last, start).includes('\n')) paragraphs.add(text.slice(start, end));
      last = end;
    }
  }
  return paragraphs.size >= COLLECTION;
}

/** What the built-in detectors see in each passage, before any weighting by source. */
export function* builtInEvidence(context: DetectorContext): Generator<[Passage, Evidence]> {
  const matches = new Map<Passage, ResultMatch[]>();
  for (const passage of context.passages) {
    if (passage.place === 'invisible' || !isBareValue(passage.text)) matches.set(passage, findInResult(passage.text));
  }
  const onlyQuotes = context.source === 'workspace' && isCollection(matches);
  for (const [passage, all] of matches) {
    const found = onlyQuotes ? all.map((match): ResultMatch => ({ ...match, stance: 'quoted' })) : all;
    for (const evidence of wording(passage, found, context)) yield [passage, evidence];
    for (const signal of hiddenText(passage, found)) yield [passage, { ...signal, detector: 'hidden' }];
    for (const signal of oddStructure(passage, found, context)) yield [passage, { ...signal, detector: 'structure' }];
  }
}
