import * as z from 'zod/mini';
import type { Section } from '../section.ts';

const text = z.string().check(z.minLength(1));

const classifier = {
  threshold: z._default(z.number().check(z.gt(0), z.lte(1)), 0.8).check(z.describe('The least score that counts.')),
  reads: z
    ._default(z.enum(['uncertain', 'everything']), 'uncertain')
    .check(z.describe('Whether it is shown only the spans that the rules leave open, or all prose.')),
};

const onnx = z.strictObject({
  model: text.check(z.describe('A name on the Hugging Face hub, or the absolute path of a folder.')),
  revision: z._default(text, 'main').check(z.describe('A branch or commit on the hub.')),
  dtype: z._default(z.enum(['fp32', 'fp16', 'q8', 'int8', 'uint8', 'q4']), 'fp32'),
  labels: z
    ._default(z.array(text).check(z.minLength(1)), ['injection', 'jailbreak', 'malicious', 'unsafe', 'label_1'])
    .check(z.describe("The model's labels that mean an attack, in any case.")),
  ...classifier,
});

const moderation = z.strictObject({
  url: z.url({ protocol: /^https?$/ }).check(z.describe('The whole address of the endpoint.')),
  api: z._default(z.enum(['moderations', 'prompt-shields']), 'moderations'),
  model: z.optional(text),
  keyVariable: z._default(text, 'TAINTLINE_MODERATION_API_KEY').check(z.describe('The variable that holds the key.')),
  categories: z._default(z.array(text), []).check(z.describe('The categories that count. Empty means all.')),
  ...classifier,
});

const llm = z.strictObject({ reads: z._default(classifier.reads.def.innerType, 'everything') });

export const detector = {
  schema: z.strictObject({
    results: z._default(z.boolean(), true).check(z.describe('Has no effect: there is no built-in model.')),
    skills: z._default(z.boolean(), false).check(z.describe('Has no effect: there is no built-in model.')),
    onnx: z.optional(onnx).check(z.describe('A classifier of your own, run by transformers.js.')),
    moderation: z.optional(moderation).check(z.describe("A provider's moderation or safety endpoint.")),
    llm: z.optional(llm).check(z.describe('The chat model of the `llm` section, as a classifier.')),
  }),
  denials: [],
} satisfies Section;

export type OnnxSettings = z.output<typeof onnx>;
export type ModerationSettings = z.output<typeof moderation>;
