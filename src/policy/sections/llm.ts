import * as z from 'zod/mini';
import type { Section } from '../section.ts';

export const llm = {
  schema: z.strictObject({}),
  denials: [],
} satisfies Section;
