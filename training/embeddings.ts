import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { parseJson } from '../src/system/schema.ts';
import { tokensOf } from '../src/text/learned/tokens.ts';

/** Centred vectors of length 1, by the hash of their word. */
export interface Embeddings {
  size: number;
  vectors: Map<number, Float32Array>;
}

const TABLE = 'embeddings.word_embeddings.weight';
const tensor = z.object({
  dtype: z.literal('F32'),
  shape: z.tuple([z.int(), z.int()]),
  data_offsets: z.tuple([z.int(), z.int()]),
});

/** Reads the input table of a BERT-style model, which is a set of static word vectors. The model is never run. */
export function readEmbeddings(folder: string): Embeddings {
  const path = join(folder, 'model.safetensors');
  const file = readFileSync(path);
  const body = 8 + Number(file.readBigUInt64LE(0));
  const { shape, data_offsets: at } = parseJson(z.object({ [TABLE]: tensor }), file.toString('utf8', 8, body), path)[
    TABLE
  ];
  const table = new Float32Array(new Uint8Array(file.subarray(body + at[0], body + at[1])).buffer);
  const size = shape[1];
  const vectors = new Map<number, Float32Array>();
  for (const [row, word] of readFileSync(join(folder, 'vocab.txt'), 'utf8').split(/\r?\n/).entries()) {
    if (/^[a-z]+$/.test(word)) vectors.set(tokensOf(word)[0] ?? 0, table.subarray(row * size, (row + 1) * size));
  }
  const mean = new Float32Array(size);
  for (const vector of vectors.values()) addTo(mean, vector, 1 / vectors.size);
  for (const vector of vectors.values()) {
    addTo(vector, mean, -1);
    addTo(vector, vector, 1 / Math.sqrt(dot(vector, vector)) - 1);
  }
  return { size, vectors };
}

export function addTo(sum: Float32Array, vector: Float32Array, factor: number): void {
  for (let at = 0; at < vector.length; at++) sum[at] = (sum[at] ?? 0) + factor * (vector[at] ?? 0);
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < b.length; at++) sum += (a[at] ?? 0) * (b[at] ?? 0);
  return sum;
}
