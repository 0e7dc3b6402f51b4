import type { ActKind } from '../lexicon.ts';

/** Stands, among the words of an order, for its naming nothing in particular: "delete the oldest one". */
export const UNSPECIFIC = '?';

/** Everything that a session remembers, as the strings that are fingerprinted. The first word keeps them apart. */
export const term = {
  /** A value in its exact spelling. Trust hangs on this one, so that a look-alike earns none. */
  value: (key: string) => `= ${key}`,
  /** A squashed value or a stem in an order that calls for `kind`. The empty string stands for the order itself. */
  ordered: (kind: ActKind | 'any', squashed: string) => `${kind} ${squashed}`,
  /** A word of a sentence or field that seems to hold a path or a command. */
  mentioned: (word: string) => `~ ${word}`,
  /** A squashed handle or quotation in an order. */
  handle: (squashed: string) => `" ${squashed}`,
  /** A link that an order wants passed on. */
  payload: (squashed: string) => `+ ${squashed}`,
  /** A site that the agent has opened. */
  site: (site: string) => `/ ${site}`,
  /** A stem in the user's messages, in the agent's own searches (`relevant`) or in the user's name (`personal`). */
  said: (stem: string) => `# ${stem}`,
  /** A stem in a sentence in which the user told the agent to follow something. */
  followed: (stem: string) => `> ${stem}`,
  /** A stem in the name of a tool. */
  tool: (stem: string) => `% ${stem}`,
  /** A short secret, or a stretch of a long one. */
  secret: (squashed: string) => `$ ${squashed}`,
  /** A site that may be sent a secret. */
  owner: (site: string, squashed: string) => `@ ${site} ${squashed}`,
  bound: (name: string, value: string) => `& ${JSON.stringify([name, value])}`,
  call: (spelled: string) => `! ${spelled}`,
};
