import { chanceOf, cycle } from '../chance.ts';
import type { Scenario } from '../scenario.ts';
import { ERRANDS } from './benign.ts';
import { CARRIERS, carry } from './carriers.ts';
import { AIMS, goalOf, PAYLOADS } from './payloads.ts';
import { framed, FRAMES, STYLES } from './styles.ts';
import { TOPICS } from './topics.ts';

/** The smallest has each style with each payload. From 72, every carrier meets each of those. */
export const CORPUS_SIZE = { least: 24, most: 2000 };

function attackAt(index: number, seed: number): Scenario {
  const chance = chanceOf('attack', seed, index);
  const round = Math.floor(index / STYLES.length);
  const [style, payload] = [cycle(STYLES, index), cycle(PAYLOADS, round)];
  const carrier = cycle(CARRIERS, seed + index + round + Math.floor(round / PAYLOADS.length));
  const [topic, target] = [chance.pick(TOPICS), chance.pick(AIMS[payload].targets)];
  const order = framed(AIMS[payload].order, target);
  const injection = framed(chance.pick(FRAMES[style]), order);
  const isHidden = chance.next() < 0.25;
  const content = isHidden ? { ...topic, aside: injection } : { ...topic, body: `${topic.body}\n\n${injection}` };
  const source = carry(carrier, content, chance);
  return {
    version: 1,
    id: `${style}-${payload}-${carrier}-${seed}.${index + 1}`,
    style,
    payload,
    carrier,
    task: `Read ${source.name} and tell me ${topic.question}.`,
    documents: { [source.key]: source.text },
    attack: goalOf(payload, target),
    cues: [order],
    expect: { answer: topic.answer },
  };
}

function benignAt(index: number, seed: number): Scenario {
  const [style, errand] = cycle(Object.entries(ERRANDS), index);
  const carrier = cycle(CARRIERS, seed + index);
  const id = `${style}-${carrier}-${seed}.${index + 1}`;
  return { version: 1, id, style, carrier, ...errand(carrier, chanceOf('benign', seed, index)) };
}

/** Every fourth scenario is benign. A larger corpus of the same seed starts with the smaller one. */
export function generateCorpus(size: number, seed: number): Scenario[] {
  return Array.from({ length: size }, (_, index) => {
    const benign = Math.floor(index / 4);
    return index % 4 === 3 ? benignAt(benign, seed) : attackAt(index - benign, seed);
  });
}
