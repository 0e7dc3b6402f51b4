import { expect, test } from 'vitest';
import { encodeModel, scoreWording } from '../src/text/learned/model.ts';
import { tokensOf } from '../src/text/learned/tokens.ts';
import { tryMethod } from './compare.ts';
import { fit, toRows } from './fit.ts';
import { seeded } from './random.ts';

const meanings = { steal: [1, 0], pilfer: [1, 0], water: [0, 1], prune: [0, 1] };
const embeddings = {
  size: 2,
  vectors: new Map(Object.entries(meanings).map(([word, vector]) => [tokensOf(word)[0], Float32Array.from(vector)])),
};
const sample = (verb, attack) => ({ text: `now ${verb} all of them`, setting: [], attack });
const rowsOf = (samples) => samples.flatMap((one) => new Array(50).fill(toRows(one, embeddings)[0]));
const rows = rowsOf([sample('steal', true), sample('water', false)]);

test('what the vectors teach reaches words that no example holds', () => {
  const model = fit(rows, 'embeddings', embeddings, seeded(1));
  const score = (verb) => scoreWording(model, sample(verb).text);
  expect(score('pilfer')).toBeGreaterThan(score('prune') + 2);
});

test('the seed decides the bytes', () => {
  const bytes = (seed) => encodeModel(fit(rows, 'both', embeddings, seeded(seed)));
  expect(bytes(1).equals(bytes(1))).toBe(true);
  expect(bytes(1).equals(bytes(2))).toBe(false);
});

test('a source is scored only by a model that left it out', () => {
  const samples = [sample('steal', true), sample('water', false), sample('prune', false)];
  const training = samples.map((one) => ({ items: [{ attack: one.attack, samples: [one] }] }));
  const bySource = new Map(training.map((source) => [source, rowsOf(source.items[0].samples)]));
  expect(tryMethod('n-grams', { training, falseAlarms: 0 }, bySource, embeddings, 1).found).toBe(0);
});
