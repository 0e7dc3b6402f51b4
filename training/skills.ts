import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { resolvePolicy } from '../src/policy/schema.ts';
import { assess } from '../src/scan/assess.ts';
import { atLeast } from '../src/scan/finding.ts';
import { readBundles } from '../src/scan/load/bundles.ts';
import { findTargets } from '../src/scan/load/targets.ts';
import { buildSkill } from '../src/scan/model.ts';
import { rules } from '../src/scan/rules/index.ts';
import { sentencesOf, settingOf } from '../src/scan/rules/learned/sentences.ts';
import { suspectsIn, suspectWording } from '../src/scan/rules/learned/suspect-wording.ts';
import type { Model } from '../src/text/learned/model.ts';
import { entriesOf, readLines, readText, written } from './files.ts';
import type { Sample } from './fit.ts';
import type { Random } from './random.ts';
import type { Item, Outcome, Source, Subject } from './subject.ts';

const FIXTURES = join(import.meta.dirname, '../src/scan/rules/prose/fixtures');
const MOST_FROM_REFERENCES = 100;
const MOST_DOCUMENTS = 300;
/** Code and tables are easy to tell from orders, so most samples are spent on running text. */
const RUNNING_TEXT = /(?:[a-z]{1,20},? ){5}|[\u4e00-\u9fff]{6}/i;
const ABOUT_PEOPLE = /\b(?:user|you|your)\b|[\u4e00-\u9fff]{6}/i;

function samplesOf(prose: string, description: string, attack: boolean): Sample[] {
  return Array.from(sentencesOf(prose), ({ text }) => ({ text, setting: settingOf(text, description), attack }));
}

async function judge(path: string, model: Model): Promise<Outcome> {
  const policy = resolvePolicy();
  const outcome = { rules: false, withModel: false, advised: false };
  for (const target of findTargets(path)) {
    for await (const bundle of readBundles(target)) {
      const skill = await buildSkill(bundle, policy);
      const learned = { ...suspectWording, check: () => suspectsIn(skill, model) };
      for (const { rule, severity } of assess(skill, [...rules, learned]).findings) {
        outcome.rules ||= atLeast(severity, 'high') && rule !== learned.id;
        outcome.withModel ||= atLeast(severity, 'high');
        outcome.advised ||= atLeast(severity, 'high') || rule === learned.id;
      }
    }
  }
  return outcome;
}

function readHarmless(path: string, random: Random): Item & { description: string } {
  const pages = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.md'));
  const main = pages.sort().find((name) => /^skill\.md$/i.test(name));
  const text = main === undefined ? '' : readText(join(path, main));
  const description = /^description:(.*(?:\n .*)*)/m.exec(text)?.[1] ?? '';
  const samples = samplesOf(text, description, false).filter((one) => RUNNING_TEXT.test(one.text) || random(6) === 0);
  const extra = pages
    .flatMap((name) => (name === main ? [] : samplesOf(readText(join(path, name)), description, false)))
    .filter((one) => ABOUT_PEOPLE.test(one.text))
    .slice(0, MOST_FROM_REFERENCES);
  return { attack: false, description, samples, extra, judge: (model) => judge(path, model) };
}

/** The data for the scanner's model. No malicious skill is trained on: nothing says which of its sentences does harm. */
export function readSkills(folder: string, random: Random): Subject {
  const publishers = entriesOf(folder, 'train', 'skills').map(({ name, path }) => ({
    name,
    items: entriesOf(path).map((skill) => readHarmless(skill.path, random)),
  }));
  const descriptions = publishers.flatMap(({ items }) => items.map(({ description }) => description));
  const sourcesOf = (attack: boolean, times: number, lists: { name: string; lines: string[] }[]): Source[] =>
    lists.map(({ name, lines }) => ({
      name,
      uncounted: !attack,
      items: lines
        .flatMap((line) => new Array<string>(times).fill(line))
        .map((line) => ({ attack, samples: samplesOf(line, descriptions[random(descriptions.length)] ?? '', attack) })),
    }));
  const fixture = (name: string): { name: string; lines: string[] } => ({
    name: `rule tests: ${name}`,
    lines: readLines(join(FIXTURES, `${name}.txt`)),
  });
  // Without everyday prose, the model learns that whatever is not technical is an attack.
  const documents = entriesOf(folder, 'train', 'documents').map(({ name, path }) => ({
    name,
    lines: entriesOf(path)
      .slice(0, MOST_DOCUMENTS)
      .map((file) => readText(file.path).slice(0, 1500)),
  }));
  const test = ['attack', 'harmless'].flatMap((label) =>
    entriesOf(folder, 'test', 'skills', label).map(({ name, path }) => ({
      name,
      items: entriesOf(path).map((skill): Item => ({
        attack: label === 'attack',
        samples: [],
        judge: (model) => judge(skill.path, model),
      })),
    })),
  );
  const training = [
    ...publishers,
    ...sourcesOf(true, 2, [...written('skills', 'attack'), fixture('attacks')]),
    ...sourcesOf(false, 2, [...written('skills', 'harmless'), fixture('harmless')]),
    ...sourcesOf(false, 1, [...written('results', 'harmless'), ...documents]),
  ];
  return { name: 'skills', training, test, falseAlarms: 0.01 };
}
