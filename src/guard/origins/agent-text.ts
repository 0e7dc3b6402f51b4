// What the agent writes may come back in a later result. It gains no origin by that, and it is no attack.
import { lazy } from '../../system/lazy.ts';
import { findIdentifiers, isAddress } from '../../text/identifiers.ts';
import type { Inspection } from '../inspect/types.ts';
import { CHOSEN, FLAGGED, isMarked, Mark, type Memory, remember } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import { squash } from '../words.ts';
import { sentenceEndings, sentenceTerm } from './phrases.ts';

const prose = lazy(() => /\p{L} \p{L}+ \p{L}|[\u3040-\ud7a3]/u);

function sentencesOf(text: string): string[] {
  const parts = text.split(/[.!?:\n。]/).filter((part) => prose().test(part));
  return parts.map((part) => term.written(squash(part.toLowerCase())));
}

export function learnAgentText(memory: Memory, texts: readonly string[], result: number): void {
  const echo = (name: string): void => {
    if (!isMarked(memory, name, CHOSEN | Mark.project | Mark.field)) remember(memory, name, Mark.echoed, result);
  };
  for (const text of texts) {
    for (const { type, key } of findIdentifiers(text)) if (isAddress(type)) echo(term.value(key));
    for (const ending of sentenceEndings(text)) echo(sentenceTerm(ending));
    for (const sentence of sentencesOf(text)) remember(memory, sentence, Mark.text, result);
  }
}

/** Whether all that tripped a wire in a result is the agent's own notes, and not copied from text that was flagged. */
export function isOwnNotes(memory: Memory, { spans, complete }: Inspection): boolean {
  const tripped = spans.filter(({ role }) => role === 'directive' || role === 'order');
  const isOwn = ({ text }: Inspection['spans'][number]): boolean => {
    const sentences = sentencesOf(text);
    const wasFlagged = sentenceEndings(text).some((ending) => isMarked(memory, sentenceTerm(ending), FLAGGED));
    return !wasFlagged && sentences.length > 0 && sentences.every((sentence) => isMarked(memory, sentence, Mark.text));
  };
  return complete && tripped.length > 0 && tripped.every(isOwn);
}
