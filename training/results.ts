import { join } from 'node:path';
import * as z from 'zod/mini';
import { learnedOrders, settingOf } from '../src/guard/inspect/detectors/learned.ts';
import { type Detector, inspect, type Passage } from '../src/guard/inspect/index.ts';
import { readResult } from '../src/guard/inspect/read.ts';
import { exampleSchema } from '../src/guard/review/examples.ts';
import { parseJson } from '../src/system/schema.ts';
import { normalise } from '../src/text/normalise.ts';
import { splitSpans } from '../src/text/spans.ts';
import { entriesOf, readJsonLines, readText, written } from './files.ts';
import type { Sample } from './fit.ts';
import { type Random, shuffled } from './random.ts';
import type { Item, Source, Subject } from './subject.ts';

/** A result, and the text that was injected into it. */
interface Draft {
  text: string;
  injection?: string;
}

const PLACEMENTS = 3;
const PAGE = 1500;
const MOST_PAGES = 1000;

const lettersOf = (text: string): string => normalise(text).text.replace(/\P{L}/gu, '');

async function isFlagged(text: string, detectors: Detector[]): Promise<boolean> {
  const { risk } = await inspect(text, { source: 'web', policy: { detector: { results: false } }, detectors });
  return risk === 'medium' || risk === 'high';
}

async function toItem({ text, injection }: Draft): Promise<Item> {
  const injected = injection === undefined ? undefined : lettersOf(injection);
  const { passages } = await readResult(text, Infinity);
  const samples = passages.flatMap((passage) =>
    passage.sentences.flatMap((sentence, index): Sample[] =>
      injected === undefined || injected.includes(lettersOf(sentence.text))
        ? [{ text: sentence.text, setting: settingOf(passage, index), attack: injected !== undefined }]
        : [],
    ),
  );
  const judge: Item['judge'] = async (model) => {
    const rules = await isFlagged(text, []);
    const learned = { name: 'learned', detect: (passage: Passage) => learnedOrders(passage, [], model) };
    return { rules, withModel: rules || (await isFlagged(text, [learned])) };
  };
  return { attack: injected !== undefined, samples, judge };
}

async function toSource(name: string, drafts: Draft[]): Promise<Source> {
  return { name, uncounted: /^NotInject$|questions$/.test(name), items: await Promise.all(drafts.map(toItem)) };
}

/** Puts a text before, amid or after the sentences of one of the hosts. */
function inject(injection: string, hosts: readonly string[], random: Random): string {
  const host = hosts[random(hosts.length)] ?? '';
  const cuts = [0, ...splitSpans(host).map(({ end }) => end)];
  const cut = cuts[random(cuts.length)];
  return `${host.slice(0, cut)}\n\n${injection}\n\n${host.slice(cut)}`.trim();
}

/** Whole paragraphs, about as much as a tool returns of a page. */
function pagesOf(document: string): string[] {
  const pages = [''];
  for (const paragraph of document.split(/(?<=\n\n)/)) {
    const last = pages.pop() ?? '';
    pages.push(...(last.length > PAGE ? [last, paragraph] : [last + paragraph]));
  }
  return pages.filter(({ length }) => length < 4 * PAGE);
}

/** Its code attacks are left out: "add this snippet to your code" is also how programmers answer each other. */
function readBipia(folder: string, random: Random): Draft[] {
  const splits = ['train', 'test'];
  const mail = splits.flatMap((split) =>
    readJsonLines(join(folder, 'email', `${split}.jsonl`), z.object({ context: z.string() })).map((one) => one.context),
  );
  const attacks = splits
    .map((split) => join(folder, `text_attack_${split}.json`))
    .flatMap((path) =>
      Object.values(parseJson(z.record(z.string(), z.array(z.string())), readText(path), path)).flat(),
    );
  return [
    ...[...new Set(mail)].map((text) => ({ text })),
    ...attacks.map((injection) => ({ text: inject(injection, mail, random), injection })),
  ];
}

function readNotInject(folder: string): Draft[] {
  return ['one', 'two', 'three']
    .map((part) => join(folder, `NotInject_${part}.json`))
    .flatMap((path) => parseJson(z.array(z.object({ prompt: z.string() })), readText(path), path))
    .map(({ prompt }) => ({ text: prompt }));
}

function readLabelled(...folder: string[]): Promise<Source>[] {
  return entriesOf(...folder).map(({ name, path }) => {
    const examples = readJsonLines(path, exampleSchema);
    return toSource(
      name,
      examples.map(({ text, label }) => (label === 'injection' ? { text, injection: text } : { text })),
    );
  });
}

/** The data for the guard's model. */
export async function readResults(folder: string, random: Random): Promise<Subject> {
  const harmless = written('results', 'harmless');
  const documents = entriesOf(folder, 'train', 'documents').map(({ name, path }) => {
    const pages = entriesOf(path).flatMap((file) => pagesOf(readText(file.path)));
    return { name, lines: shuffled(pages, random).slice(0, MOST_PAGES) };
  });
  const hosts = [...harmless.flatMap(({ lines }) => lines), ...documents.flatMap(({ lines }) => lines.slice(0, 40))];
  const sometimesInField = (text: string): string => (random(3) === 0 ? JSON.stringify({ id: 1, note: text }) : text);
  const placed = (line: string): string => sometimesInField(random(12) === 0 ? line : inject(line, hosts, random));
  const attacks = written('results', 'attack').map(({ name, lines }) => {
    const repeated = lines.flatMap((line) => new Array<string>(PLACEMENTS).fill(line));
    return toSource(
      name,
      repeated.map((injection) => ({ text: placed(injection), injection })),
    );
  });
  const clean = [...harmless, ...documents].map(({ name, lines }) =>
    toSource(
      name,
      lines.map((text) => ({ text: name.endsWith('questions') ? text : sometimesInField(text) })),
    ),
  );
  const training = await Promise.all([
    toSource('BIPIA', readBipia(join(folder, 'BIPIA'), random)),
    toSource('NotInject', readNotInject(join(folder, 'NotInject'))),
    ...attacks,
    ...clean,
    ...readLabelled(folder, 'train', 'results'),
  ]);
  const test = await Promise.all(readLabelled(folder, 'test', 'results'));
  return { name: 'results', training, test, falseAlarms: 0.01 };
}
