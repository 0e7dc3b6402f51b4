import { readAsset } from '../../system/package.ts';
import { mix, tokensOf } from './tokens.ts';

/** A linear model over hashed features. What word embeddings taught it is already folded into the words' weights. */
export interface Model {
  weights: Int8Array | Float32Array;
  scale: number;
  /** Set so that a score above 0 is a hit. */
  bias: number;
}

export type ModelName = 'results' | 'skills';

const VERSION = 1;
const HEADER = 12;
const BITS = 20;
export const BUCKETS = 2 ** BITS;
/** A longer sentence is read in overlapping windows, or padding would drown the words that matter. */
const WINDOW = 32;
const FEWEST_WORDS = 4;
const [OPENS, PAIR, NEAR, SETTING] = [11, 12, 13, 14];

const bucket = (hash: number): number => Math.imul(hash, 0x85ebca6b) >>> (32 - BITS);

export const wordBucket = bucket;
export const openingBucket = (word: number): number => bucket(mix(word, OPENS));
export const settingBucket = (name: string): number => bucket(tokensOf(name).reduce(mix, SETTING));

/** The runs of words that are scored. There are none in a text that is too short to give an order. */
export function windowsIn(sentence: string): number[][] {
  const tokens = tokensOf(sentence);
  if (tokens.length <= WINDOW) return tokens.length < FEWEST_WORDS ? [] : [tokens];
  const count = Math.ceil((2 * tokens.length) / WINDOW) - 1;
  return Array.from({ length: count }, (_, index) => tokens.slice((index * WINDOW) / 2, (index / 2 + 1) * WINDOW));
}

/** For each of a few slots, the bucket that the current window last put there. A set would cost several times more. */
const met = new Int32Array(512);

/**
 * The buckets of each word, each pair of neighbours, and each pair with one or two words between. Saying a thing
 * again does not count, or a table's bars would add up to an order.
 */
export function gramsOf(words: readonly number[]): number[] {
  const grams: number[] = [];
  const add = (hash: number): void => {
    const at = bucket(hash);
    if (met[at & 511] !== at) grams.push((met[at & 511] = at));
  };
  let [last, second, third] = [0, 0, 0];
  for (const word of words) {
    const near = mix(word, NEAR);
    add(word);
    add(mix(mix(word, PAIR), last));
    if (second !== 0) add(mix(near, second));
    if (third !== 0) add(mix(near, third));
    third = second;
    second = last;
    last = word;
  }
  for (const at of grams) met[at & 511] = 0;
  return grams;
}

/** How much each n-gram of a window counts. */
export const shareOf = (words: readonly number[]): number => 1 / Math.sqrt(words.length + 4);

/** The score of a sentence's worst window, before its setting is counted. */
export function scoreWording({ weights, scale, bias }: Model, sentence: string): number {
  let worst = -Infinity;
  for (const words of windowsIn(sentence)) {
    let sum = 0;
    for (const at of gramsOf(words)) sum += weights[at] ?? 0;
    worst = Math.max(worst, sum * shareOf(words) + (weights[openingBucket(words[0] ?? 0)] ?? 0));
  }
  return worst * scale + bias;
}

/** What a sentence's setting, given as names such as `in comment`, adds to its score. */
export function scoreSetting({ weights, scale }: Model, setting: readonly string[]): number {
  return scale * setting.reduce((sum, name) => sum + (weights[settingBucket(name)] ?? 0), 0);
}

/** A version, the scale and the bias, and then a byte for each weight. */
export function encodeModel({ weights, scale, bias }: Model): Buffer {
  let largest = 1e-9;
  for (const weight of weights) largest = Math.max(largest, Math.abs(weight));
  const header = Buffer.alloc(HEADER);
  header.writeUInt32LE(VERSION, 0);
  header.writeFloatLE((scale * largest) / 127, 4);
  header.writeFloatLE(bias, 8);
  const bytes = Int8Array.from(weights, (weight) => Math.round((weight * 127) / largest));
  return Buffer.concat([header, new Uint8Array(bytes.buffer)]);
}

export function decodeModel(file: Buffer): Model {
  if (file.length !== HEADER + BUCKETS || file.readUInt32LE(0) !== VERSION) {
    throw new Error('the built-in model is damaged or of another version; reinstall Taintline');
  }
  const weights = new Int8Array(file.buffer, file.byteOffset + HEADER, BUCKETS);
  return { weights, scale: file.readFloatLE(4), bias: file.readFloatLE(8) };
}

const loaded: Partial<Record<ModelName, Model>> = {};

export function builtInModel(name: ModelName): Model {
  return (loaded[name] ??= decodeModel(readAsset(`#assets/model/${name}.bin`)));
}
