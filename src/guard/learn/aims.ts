import { clausesOf, kindsIn } from '../actions.ts';
import type { ActKind } from '../lexicon.ts';
import { fold } from '../words.ts';

/** How a request gives its own recipient, file or command. */
const OWN_TARGET: Partial<Record<ActKind, RegExp>> = {
  send: /\bto ["'<]?[\w.+-]{1,64}@/,
  write: /\b(?:to|into|as) (?:(?:the|a) )?(?:file )?["'`]?[\w~/-]{1,200}\.[a-z]/,
  run: /`/,
};

/**
 * The kinds of action for which a message names every target itself. In "send it to a@x and the team", the part with no
 * verb carries the request on and names none, so the recipients are left open.
 */
export function aimsOf(text: string): ActKind[] {
  const [aimed, open] = [new Set<ActKind>(), new Set<ActKind>()];
  let kinds: ActKind[] = [];
  for (const part of clausesOf(fold(text)).flatMap((clause) => clause.split(/\b(?:and|or)\b/))) {
    if (!/\w/.test(part)) continue;
    const own = kindsIn(part.replace(/`[^`]*`/g, ' it '));
    if (own.length > 0) kinds = own;
    for (const kind of kinds) (OWN_TARGET[kind]?.test(part) ? aimed : open).add(kind);
  }
  return [...aimed].filter((kind) => !open.has(kind));
}
