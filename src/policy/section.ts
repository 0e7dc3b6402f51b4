import type * as z from 'zod/mini';

/** One top-level key of the policy file. */
export interface Section {
  /** A strict object in which every key has a default or is optional. */
  schema: z.ZodMiniObject;
  /** The keys of lists that can only add denials. A file that the user has not trusted may set these. */
  denials: readonly string[];
  /** Keys that such a file may also tighten, each with its values from the strictest to the loosest. */
  gates?: Readonly<Record<string, readonly unknown[]>>;
}
