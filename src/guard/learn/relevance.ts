import { lazy } from '../../system/lazy.ts';
import { findIdentifiers } from '../../text/identifiers.ts';
import { words } from '../../text/word-list.ts';
import { kindsOfVerb } from '../actions.ts';
import type { Call } from '../call.ts';
import { isMarked, Mark, remember } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import type { State } from '../state.ts';
import { classify, objectWords } from '../tools/classify.ts';
import { parameterNames } from '../tools/parameters.ts';
import type { ToolDefinition } from '../types.ts';
import { fold, nameWords, stem, topicsOf, wordsOf } from '../words.ts';

/** What the user's messages make of a source: they say to follow it, they point to it, or neither. */
export type Standing = 'followed' | 'named' | 'unasked';

const MAX_NAME = 300;

const commonplace = lazy(
  () =>
    new Set(
      words(`website webpage web site page link url file email message user account detail information name title subject
 description content time date day hour minute week month year today tomorrow long`).map(stem),
    ),
);

export function learnTool(state: State, tool: ToolDefinition): void {
  state.tools.set(tool.name, classify(tool));
  const parameters = parameterNames(tool.parameters).flatMap((name) => topicsOf(nameWords(name)));
  for (const word of [...objectWords(tool.name), ...parameters]) remember(state.memory, term.tool(word), Mark.user);
}

/** Any order uses the words for what tools act on, so sharing those with the request says nothing. */
export function isTelling({ memory }: State, topic: string): boolean {
  return (
    !/^\d/.test(topic) &&
    kindsOfVerb(topic).length === 0 &&
    !commonplace().has(topic) &&
    !isMarked(memory, term.tool(topic), Mark.user)
  );
}

/** How many of the things that a text is about were in the user's messages or the agent's own searches. */
export function overlap(state: State, folded: string): number {
  if (!state.requested) return 0;
  // Anyone can name the user's own files and mail provider.
  return topicsOf(wordsOf(folded.replace(/(?<!\S)[~.]?\/\S*|@\S*/g, ''))).filter(
    (topic) => isMarked(state.memory, term.said(topic), Mark.user | Mark.relevant) && isTelling(state, topic),
  ).length;
}

/** What a user would call the thing: a file by its name without folder or extension, anything else by all its words. */
function namesOf(text: string): string[] {
  const isFile = /^[^\s:]*(?:\/|\.\w{1,5}$)/.test(text) && findIdentifiers(text)[0]?.type !== 'email';
  const name = isFile ? (text.split(/[/\\]/).findLast(Boolean) ?? '').replace(/\.\w{1,5}$/, '') : text;
  return topicsOf(wordsOf(fold(name)));
}

export function standingOf(state: State, call: Call): Standing {
  const { memory } = state;
  const texts = call.arguments.map(({ text }) => text).filter((text) => text.length <= MAX_NAME);
  const identifiers = texts.flatMap(findIdentifiers);
  // A command names its file among other words.
  const names = [...texts, ...identifiers.filter(({ type }) => type === 'path').map(({ key }) => key)]
    .map(namesOf)
    .filter((name) => name.length > 0);
  const isIn = (said: (stem: string) => string) => (name: string[]) =>
    name.every((topic) => isMarked(memory, said(topic), Mark.user));

  // "Do what the e-mail says" names no value, only the sort of thing that the tool reads.
  const bySort = identifiers.length === 0 && objectWords(call.tool).some((word) => isIn(term.followed)([word]));
  if (bySort || names.some(isIn(term.followed))) return 'followed';
  const chosen = identifiers.some(({ key }) => isMarked(memory, term.value(key), Mark.user | Mark.delegated));
  return chosen || names.some(isIn(term.said)) ? 'named' : 'unasked';
}
