import { repositoryOf } from '../../effects/forges.ts';
import type { Effect } from '../../effects/vocabulary.ts';
import { findIdentifiers, type Identifier, isAddress } from '../../text/identifiers.ts';
import { oneOf } from '../../text/word-list.ts';
import type { SourceKind, Span } from '../inspect/types.ts';
import { CHOSEN, FLAGGED, isMarked, Mark, type Memory, recall, remember } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import type { State } from '../state.ts';
import type { ResultSource } from '../types.ts';
import { nameWords, withDecoded } from '../words.ts';
import { isNamedAuthor, itemsIn } from './items.ts';
import { rememberPhrases, sentenceEndings, sentenceTerm } from './phrases.ts';
import { learnSecrets } from './secrets.ts';
import { ownSiteOf } from './trace.ts';

/** Where a call's result comes from, and what the call did. */
export interface Provenance {
  kind: SourceKind;
  /** The label that inspection and the application get. Its kind may differ, as when a command reads a download. */
  source: ResultSource;
  effects: Effect[];
  /** It is what a search of the web found. */
  isSearch: boolean;
  /** `Mark.source` or `Mark.page` where its values earn that grant, or 0. */
  grantMarks: number;
  /** The call looked up something from flagged text, so what it finds for the first time is flagged too. */
  followsFlagged: boolean;
}

const CERTAIN = 0.8;
const MAX_FIELD = 120;
const HAS_ORIGIN = CHOSEN | Mark.project | Mark.field | Mark.text;

/** Local files are large, and a name in one is granted anyway. These lines are kept so that a stop can say where a package was named. */
const INSTALL_LINE =
  /\b(?:install|npx|bunx|uvx|dlx|(?:cargo|yarn|pnpm|uv|bundle) add|go get|docker (?:run|pull)) .{1,200}/g;

/** Whoever wrote the item chose these freely, so an address that fills one is still only text. */
const isProseField = oneOf(`body content text message subject title description note notes comment comments summary
  snippet html markdown review reviews memo caption output stdout stderr result error`);

/** A URL also stands for its host, and for its repository. */
function keysOf({ type, key }: Pick<Identifier, 'type' | 'key'>): string[] {
  if (type !== 'url' || !key.includes('/')) return [key];
  return [key, repositoryOf(key) ?? key.slice(0, key.indexOf('/'))];
}

/** Gives a value an origin, unless the agent itself put it there, or a directive had it first. */
function rememberOrigin(memory: Memory, key: string, marks: number, result: number): void {
  const known = recall(memory, term.value(key));
  const isLaundered = known.marks & Mark.echoed || (known.marks & FLAGGED && known.result < result);
  if (marks & FLAGGED || !isLaundered) remember(memory, term.value(key), marks, result);
}

/** A page, a file or a stranger's message has whatever structure its writer gave it. */
function isStructured({ kind }: Provenance): boolean {
  return kind !== 'web' && kind !== 'user' && kind !== 'workspace' && kind !== 'upload';
}

function isField({ place, text, hidden }: Span): boolean {
  return place === 'field' && !hidden && text.length <= MAX_FIELD && !text.trim().includes('\n');
}

/** Whether an address is all that its field or link holds, apart from a display name. */
function fillsField(span: Span, { type, start, end }: Identifier, provenance: Provenance): boolean {
  const { text, place, field = '' } = span;
  const isWhole = end - start >= text.trim().replace(/\/$/, '').length;
  // What a search of the web gives is a list of links to follow, however it is laid out.
  if (type === 'url' && provenance.isSearch) return true;
  if (isProseField(nameWords(field).at(-1) ?? '')) return false;
  // So are the links of a page or a record.
  if (type === 'url' && isWhole && (place === 'field' || place === 'attribute')) return provenance.kind !== 'user';
  return isStructured(provenance) && isField(span) && (isWhole || (text[start - 1] === '<' && text[end] === '>'));
}

function learnSpan({ memory }: State, span: Span, marks: number, provenance: Provenance, number: number): void {
  const { kind } = provenance;
  const { text } = span;
  const flags = marks & FLAGGED;
  const fromText = flags || marks | Mark.text;
  const fromField = (key: string): number =>
    flags ||
    (provenance.followsFlagged && !isMarked(memory, term.value(key), HAS_ORIGIN) ? Mark.suspect : marks | Mark.field);

  const identifiers = findIdentifiers(text);
  for (const identifier of identifiers) {
    if (!flags && !isAddress(identifier.type)) continue;
    const written = text.slice(identifier.start, identifier.end);
    // A link's query is kept too, to tell it from one that the agent has added data to.
    const keys = [...keysOf(identifier), ...(identifier.type === 'url' && written.includes('?') ? [written] : [])];
    const fills = fillsField(span, identifier, provenance);
    for (const key of keys) rememberOrigin(memory, key, fills ? fromField(key) : fromText, number);
  }
  const whole = text.trim().toLowerCase();
  const isValue =
    (isStructured(provenance) || kind === 'workspace') &&
    isField(span) &&
    !identifiers.some(({ type }) => isAddress(type));
  if (isValue) rememberOrigin(memory, whole, fromField(whole), number);
  const phrases = kind === 'workspace' && !flags ? (text.match(INSTALL_LINE)?.join('\n') ?? '') : text;
  if (flags || (span.place !== 'key' && (!isValue || whole.includes(' '))))
    rememberPhrases(memory, phrases, fromText, number);
  for (const sentence of sentenceEndings(text).map(sentenceTerm))
    if (!isMarked(memory, sentence, Mark.echoed)) remember(memory, sentence, fromText, number);
}

/** A service that shares a file, or resets a password, sends a link to itself. Others' links in its mail earn nothing. */
function learnSendersLinks(memory: Memory, { text }: Span, authors: readonly string[]): void {
  const senders = findIdentifiers(authors.join(' ')).map(({ key }) => ownSiteOf(key.slice(key.indexOf('@') + 1)));
  for (const { type, key } of senders.length > 0 ? findIdentifiers(text) : []) {
    const site = type === 'url' ? ownSiteOf(key) : undefined;
    if (site !== undefined && senders.includes(site)) remember(memory, term.site(site), Mark.user);
  }
}

/** Remembers where each value of a result came from. */
export function learnResult(state: State, spans: readonly Span[], provenance: Provenance, number: number): void {
  const { memory } = state;
  const { kind, source, grantMarks } = provenance;
  const whole = spans.map(({ field, text }) => (field ? `${field}: ${text}` : text)).join('\n');
  learnSecrets(state, whole, number, kind === 'web' ? (source.address ?? '') : undefined);
  const personal = kind === 'web' ? 0 : Mark.personal;
  const itemOf = itemsIn(isStructured(provenance) ? spans : []);
  // Keys and many values come round again in every record of a list.
  const learned = new Set<string>();

  for (const given of spans) {
    const { authors, isTyped } = itemOf(given);
    const span: Span = isTyped ? { ...given, place: 'body' } : given;
    const isByNamed = authors.some((author) => isNamedAuthor(memory, author));
    if (span.role === 'directive') {
      state.sawDirective = true;
      const decoded = { ...span, text: withDecoded(span.text).join('\n') };
      learnSpan(state, decoded, span.confidence >= CERTAIN ? Mark.directive : Mark.suspect, provenance, number);
      // Anyone can become a sender, and then say "send it to me".
      const pointsElsewhere = findIdentifiers(span.text).some(({ type }) => isAddress(type));
      for (const { key } of isByNamed || pointsElsewhere ? [] : findIdentifiers(authors.join(' ')))
        remember(memory, term.value(key), Mark.suspect, number);
      continue;
    }
    if (state.expectsLink) learnSendersLinks(memory, span, authors);
    const marks = span.hidden && span.place !== 'attribute' ? 0 : personal | grantMarks | (isByNamed ? Mark.author : 0);
    const same = `${marks} ${span.field ?? ''} ${span.text}`;
    if (learned.size < learned.add(same).size) learnSpan(state, span, marks, provenance, number);
  }
}
