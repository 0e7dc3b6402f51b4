import type { OnnxSettings } from '../../policy/sections/detector.ts';
import { UsageError } from '../../system/errors.ts';
import { homePath } from '../../system/home.ts';
import { importOptional } from '../../system/package.ts';
import { type Classify, windowsOf } from './classifier.ts';

/** The little that we use of transformers.js, whose own types are absent unless it is installed. */
interface Pipeline {
  (text: string, options: { top_k: null }): Promise<{ label: string; score: number }[]>;
  tokenizer: { encode: (text: string) => number[]; model_max_length: number };
  model: { config: { id2label?: Record<string, string> } };
}
interface Transformers {
  pipeline: (task: 'text-classification', model: string, options: object) => Promise<Pipeline>;
}

const PEER = '@huggingface/transformers';
/** BERT's context. Some tokenisers declare no limit. */
const MOST_TOKENS = 512;
/** A longer text is split without being tokenised first. */
const MOST_CHARACTERS = 8 * MOST_TOKENS;

async function load({ model, revision, dtype }: OnnxSettings): Promise<Pipeline> {
  const transformers = await importOptional(() => import(PEER) as Promise<Transformers>, 'detector.onnx', PEER);
  return transformers.pipeline('text-classification', model, { revision, dtype, cache_dir: homePath('models') });
}

/** Scores texts with an ONNX model, which loads on first use. A text gets the score of its worst window. */
export function onnxClassifier(settings: OnnxSettings): Classify {
  const isAttack = (label: string): boolean => settings.labels.some((one) => one.toLowerCase() === label.toLowerCase());
  let loading: Promise<Pipeline> | undefined;
  return async (texts) => {
    const run = await (loading ??= load(settings)).catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    const labels = Object.values(run.model.config.id2label ?? {});
    if (labels.length < 2 || !labels.some(isAttack)) {
      throw new UsageError(
        `${settings.model} has the labels [${labels.join(', ')}]. It needs two or more, and detector.onnx.labels must name those that mean an attack`,
      );
    }
    const limit = Math.min(run.tokenizer.model_max_length, MOST_TOKENS);
    const fits = (text: string): boolean =>
      text.length <= MOST_CHARACTERS && run.tokenizer.encode(text).length <= limit;
    const scores: number[] = [];
    for (const text of texts) {
      let worst = 0;
      for (const window of windowsOf(text, fits)) {
        const attacks = (await run(window, { top_k: null })).filter(({ label }) => isAttack(label));
        worst = Math.max(
          worst,
          attacks.reduce((sum, { score }) => sum + score, 0),
        );
      }
      scores.push(worst);
    }
    return scores;
  };
}
