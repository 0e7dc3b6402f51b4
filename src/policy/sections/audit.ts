import * as z from 'zod/mini';
import type { Section } from '../section.ts';

export const audit = {
  schema: z.strictObject({}),
  denials: [],
} satisfies Section;
