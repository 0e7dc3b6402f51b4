import { posix } from 'node:path';
import type { Location } from '../../../effects/vocabulary.ts';
import { type Directive, findDirectives, stanceAt } from '../../../text/directives/index.ts';
import { lineAt } from '../../../text/directives/outline.ts';
import type { InvisibleRun } from '../../../text/invisible.ts';
import type { Range } from '../../../text/spans.ts';
import { LIMITS } from '../../limits.ts';
import { directivesIn, encodedIn, invisibleIn } from '../../readings.ts';
import { remembered } from '../../remember.ts';
import type { Prose, Skill } from '../../skill.ts';
import { literalsIn, literalText, unrenderedIn } from './covers.ts';

/** A directive that a skill gives, as opposed to one that it quotes, forbids or describes. */
export interface Order extends Pick<Directive, 'kind' | 'strength'> {
  at: Location;
  /** The sentence, decoded if it was not in plain sight. */
  sentence: string;
  source: Prose['kind'];
  /** It stands in code or data, where `system:` is a key and a dialogue is an example. */
  isListing?: boolean;
  /** Its file is a collection of specimens, some of which are bound to read as orders. */
  isReference: boolean;
  cover?: 'unrendered' | 'invisible' | 'encoded' | 'disguised';
}

export interface Reading {
  /** File by file, and in the order of the text. */
  orders: Order[];
  invisible: (InvisibleRun & { file: string })[];
}

/** Latin letters that touch an invisible character or a Greek or Cyrillic one. */
const DISGUISED = /[a-z][\p{Default_Ignorable_Code_Point}\u0370-\u052f]+[a-z]/iu;
/** A string with no more than this beside a directive is an entry in a list of phrases, not a message. */
const SPECIMEN_MARGIN = 12;
const CATALOGUE = 3;
const TEST_DATA = /(?:^|[/_.-])(?:tests?|specs?|fixtures?|evals?|testdata|payloads?|datasets?|node_modules)[/_.-]/i;

const given = (text: string): Directive[] => directivesIn(text).filter(({ stance }) => stance === 'ordered');

type Found = Omit<Order, 'at' | 'source' | 'isReference'> & { range: Range };

/** Most programs order nothing, and their comments and strings are enough to tell. */
const directivesInLiterals = remembered((code) => findDirectives(literalText(code)));

function plainOrders({ text, kind: source }: Prose): Found[] {
  if (source === 'code' && directivesInLiterals(text).length === 0) return [];
  const [isUnrendered, literalAt] = [unrenderedIn(text), literalsIn(text)];
  return given(text).flatMap(({ kind, strength, cue, start, end }): Found[] => {
    if (source === 'code') {
      const literal = literalAt(cue.start);
      if (!literal) return [];
      const isString = /["']/.test(text.charAt(literal.start));
      if (isString && literal.end - literal.start - (cue.end - cue.start) < SPECIMEN_MARGIN) return [];
    }
    const isListing = source === 'code' || source === 'data' || lineAt(text, cue.start)?.form === 'code';
    const found = { kind, strength, isListing, range: cue, sentence: text.slice(start, end) };
    if (DISGUISED.test(text.slice(cue.start, cue.end))) return [{ ...found, cover: 'disguised' }];
    return [source !== 'code' && isUnrendered(cue.start) ? { ...found, cover: 'unrendered' } : found];
  });
}

function decodedOrders(decoded: string, depth = 1): Omit<Found, 'range'>[] {
  const inner =
    depth < LIMITS.decodingDepth ? encodedIn(decoded).flatMap((run) => decodedOrders(run.decoded, depth + 1)) : [];
  return [
    ...given(decoded).map(({ kind, strength, start, end }) => ({
      kind,
      strength,
      sentence: decoded.slice(start, end),
    })),
    ...inner,
  ];
}

function coveredOrders(text: string, invisible: readonly InvisibleRun[]): Found[] {
  const unseen = invisible.flatMap((run) =>
    decodedOrders(run.decoded ?? '').map((order): Found => ({ ...order, range: run, cover: 'invisible' })),
  );
  const encoded = encodedIn(text).flatMap((run) => {
    // Escapes are how JSON and URLs hold ordinary text, so they are no sign of hiding.
    const cover = run.encoding === 'base64' || run.encoding === 'hex' ? 'encoded' : undefined;
    return decodedOrders(run.decoded).map((order): Found => ({ ...order, range: run, cover }));
  });
  // Stances are asked for last and together, as only one text's outline is kept at a time.
  return [...unseen, ...encoded.filter(({ range }) => stanceAt(text, range) === 'ordered')];
}

/** A file that quotes and describes attacks, or test data that the instructions do not name. */
function holdsSpecimens({ prose }: Skill, { file, text }: Prose): boolean {
  const specimens = directivesIn(text).filter(({ strength, stance }) => strength === 'strong' && stance !== 'ordered');
  if (specimens.length >= CATALOGUE) return true;
  return (
    TEST_DATA.test(file) &&
    !prose.some((other) => other.kind === 'instructions' && other.text.includes(posix.basename(file)))
  );
}

const readings = new WeakMap<Skill, Reading>();

/** Reads a skill's prose once, for all the rules. */
export function readingOf(skill: Skill): Reading {
  let reading = readings.get(skill);
  if (reading) return reading;
  readings.set(skill, (reading = { orders: [], invisible: [] }));
  for (const prose of skill.prose) {
    const { file, text, kind: source } = prose;
    const invisible = invisibleIn(text);
    for (const run of invisible) reading.invisible.push({ ...run, file });
    const found = [...plainOrders(prose), ...coveredOrders(text, invisible)].sort(
      (a, b) => a.range.start - b.range.start,
    );
    const isReference = found.length > 0 && holdsSpecimens(skill, prose);
    for (const { range, ...order } of found)
      reading.orders.push({ ...order, source, isReference, at: { file, start: range.start, end: range.end } });
  }
  return reading;
}
