import * as z from 'zod/mini';
import type { Section } from '../section.ts';

export const commands = {
  schema: z.strictObject({}),
  denials: [],
} satisfies Section;
