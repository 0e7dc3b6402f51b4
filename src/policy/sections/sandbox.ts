import * as z from 'zod/mini';
import type { Section } from '../section.ts';

export const sandbox = {
  schema: z.strictObject({}),
  denials: [],
} satisfies Section;
