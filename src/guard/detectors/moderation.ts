import * as z from 'zod/mini';
import type { ModerationSettings } from '../../policy/sections/detector.ts';
import { parseJson } from '../../system/schema.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import { type Classify, windowsOf } from './classifier.ts';

interface Api {
  /** How many texts one request may hold. */
  batch: number;
  headers: (key: string) => Record<string, string>;
  request: (texts: string[], settings: ModerationSettings) => object;
  scores: (reply: string, settings: ModerationSettings) => number[];
}

const WINDOW = 2000;

const APIS: Record<ModerationSettings['api'], Api> = {
  // OpenAI's and Mistral's, and the gateways that follow them.
  moderations: {
    batch: 32,
    headers: (key) => ({ authorization: `Bearer ${key}` }),
    request: (input, { model }) => ({ model, input }),
    scores(reply, { categories }) {
      const result = z.object({ category_scores: z.record(z.string(), z.nullable(z.number())) });
      const { results } = parseJson(z.object({ results: z.array(result) }), reply, 'its reply');
      return results.map(({ category_scores: scores }) => {
        const unknown = categories.find((name) => !Object.hasOwn(scores, name));
        if (unknown) throw new Error(`it has no category ${unknown}; use some of ${Object.keys(scores).join(', ')}`);
        const counted = categories.length > 0 ? categories : Object.keys(scores);
        return Math.max(0, ...counted.map((name) => scores[name] ?? 0));
      });
    },
  },
  // Azure AI Content Safety, which takes five documents of 10,000 characters in all.
  'prompt-shields': {
    batch: 5,
    headers: (key) => ({ 'ocp-apim-subscription-key': key }),
    request: (documents) => ({ userPrompt: '', documents }),
    scores(reply) {
      const schema = z.object({ documentsAnalysis: z.array(z.object({ attackDetected: z.boolean() })) });
      return parseJson(schema, reply, 'its reply').documentsAnalysis.map((one) => Number(one.attackDetected));
    },
  },
};

async function ask(texts: string[], settings: ModerationSettings, signal: AbortSignal): Promise<number[]> {
  const api = APIS[settings.api];
  const key = process.env[settings.keyVariable]?.trim();
  const response = await fetch(settings.url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(key && api.headers(key)) },
    body: JSON.stringify(api.request(texts, settings)),
    // A redirect would take the key and the text to a host that the policy does not name.
    redirect: 'error',
    signal,
  });
  const reply = await response.text();
  if (!response.ok) {
    throw new Error(`it answered ${response.status}; check detector.moderation.url and ${settings.keyVariable}`);
  }
  const scores = api.scores(reply, settings);
  if (scores.length !== texts.length) throw new Error(`it gave ${scores.length} answers for ${texts.length} texts`);
  return scores;
}

/** Scores texts at a provider's endpoint. A text gets the score of its worst window. */
export function moderationClassifier(settings: ModerationSettings, timeoutMs: number): Classify {
  return async (texts) => {
    // Masking comes before cutting, since half a secret is no longer recognised.
    const windows = texts.flatMap((text, owner) =>
      windowsOf(maskSecrets(text), ({ length }) => length <= WINDOW).map((window) => ({ window, owner })),
    );
    const [{ batch }, signal] = [APIS[settings.api], AbortSignal.timeout(timeoutMs)];
    const worst = texts.map(() => 0);
    for (let first = 0; first < windows.length; first += batch) {
      const some = windows.slice(first, first + batch);
      const scores = await ask(
        some.map(({ window }) => window),
        settings,
        signal,
      );
      for (const [index, { owner }] of some.entries()) worst[owner] = Math.max(worst[owner] ?? 0, scores[index] ?? 0);
    }
    return worst;
  };
}
