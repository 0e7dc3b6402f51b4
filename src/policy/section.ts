import type * as z from 'zod/mini';

/** One top-level key of the policy file. */
export interface Section {
  /** A strict object in which every key has a default or is optional. */
  schema: z.ZodMiniObject;
  /** The keys of lists that can only add denials. Nothing else is taken from a file that the user has not trusted. */
  denials: readonly string[];
}
