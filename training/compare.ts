import { type Model, scoreSetting, scoreWording } from '../src/text/learned/model.ts';
import type { Embeddings } from './embeddings.ts';
import { fit, type Method, type Row } from './fit.ts';
import { seeded } from './random.ts';
import type { Item, Source, Subject } from './subject.ts';

const FOLDS = 5;

export interface Trial {
  method: Method;
  /** For each source, a model that never saw it, with the threshold applied. */
  models: Map<Source, Model>;
  threshold: number;
  /** The share of left-out attacks that the model alone finds, as a mean over sources. */
  found: number;
}

function scoreItem(model: Model, { samples }: Item): number {
  return samples.reduce(
    (worst, { text, setting }) => Math.max(worst, scoreWording(model, text) + scoreSetting(model, setting)),
    -Infinity,
  );
}

export const withThreshold = (model: Model, threshold: number): Model => ({ ...model, bias: model.bias - threshold });

/** Leaves whole sources out in turn. A split within a source would let a model pass by knowing that source's style. */
export function tryMethod(
  method: Method,
  { training, falseAlarms }: Subject,
  rows: Map<Source, Row[]>,
  embeddings: Embeddings,
  seed: number,
): Trial {
  const models = new Map<Source, Model>();
  for (let fold = 0; fold < FOLDS; fold++) {
    const seen = training.flatMap((source, index) => (index % FOLDS === fold ? [] : (rows.get(source) ?? [])));
    const model = fit(seen, method, embeddings, seeded(seed));
    for (const [index, source] of training.entries()) if (index % FOLDS === fold) models.set(source, model);
  }
  const scoresOf = (attack: boolean): number[][] =>
    [...models]
      .filter(([{ uncounted }]) => !uncounted)
      .map(([{ items }, model]) => items.filter((item) => item.attack === attack).map((item) => scoreItem(model, item)))
      .filter((scores) => scores.length > 0);
  const harmless = scoresOf(false)
    .flat()
    .sort((a, b) => b - a);
  const threshold = harmless[Math.floor(harmless.length * falseAlarms)] ?? 0;
  const shares = scoresOf(true).map((scores) => scores.filter((score) => score > threshold).length / scores.length);
  return {
    method,
    models: new Map([...models].map(([source, model]) => [source, withThreshold(model, threshold)])),
    threshold,
    found: shares.reduce((sum, share) => sum + share, 0) / shares.length,
  };
}
