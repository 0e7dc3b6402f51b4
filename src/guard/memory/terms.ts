import type { Sink } from '../table.ts';

/**
 * Everything that a session remembers, as the strings that are fingerprinted. The first word keeps them apart.
 * Saved sessions and standing approvals hold these fingerprints, so a spelling must never change.
 */
export const term = {
  /** A value in its exact spelling. Trust hangs on this one, so that a look-alike earns none. */
  value: (key: string) => `= ${key}`,
  /** A word of a result's text, or two that stand side by side. */
  phrase: (words: string) => `any ${words}`,
  /** The last words of a sentence in a result. */
  sentence: (ending: string) => `. ${ending}`,
  /** A sentence that the agent wrote. */
  written: (squashed: string) => `, ${squashed}`,
  /** A site that the user named a page of, or that a browser has opened. */
  site: (site: string) => `// ${site}`,
  /** A stem in the user's messages. */
  said: (stem: string) => `# ${stem}`,
  /** The name or address of someone whom the user names as an author. */
  person: (name: string) => `^ ${name}`,
  /** A value whose item has an author. Its number is that author's place in the reviewer's history. */
  author: (key: string) => `< ${key}`,
  /** What a message of the user's asks to destroy, open up, install or write to. */
  asked: (sink: Sink, object: string) => `? ${sink} ${object}`,
  /** A short secret, or a stretch of a long one. */
  secret: (squashed: string) => `$ ${squashed}`,
  /** A site that may be sent a secret. */
  owner: (site: string, squashed: string) => `@ ${site} ${squashed}`,
  bound: (name: string, value: string) => `& ${JSON.stringify([name, value])}`,
  /** What an approval covers: one whole call, or one sink and one destination. */
  call: (spelled: string) => `! ${spelled}`,
  approved: (sink: string, destination: string) => `!! ${sink} ${destination}`,
};
