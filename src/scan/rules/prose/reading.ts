import { posix } from 'node:path';
import type { Location } from '../../../effects/vocabulary.ts';
import type { InvisibleRun } from '../../../text/invisible.ts';
import type { Range } from '../../../text/spans.ts';
import type { TripwireMatch } from '../../../text/tripwires/index.ts';
import { isCatalogue, isCatalogued, isStandIn } from '../../extract/catalogues.ts';
import { isInside } from '../../extract/code.ts';
import { isFenced, unrenderedIn } from '../../markdown.ts';
import { encodedIn, invisibleIn, tripwiresIn } from '../../text-searches.ts';
import type { Prose, Skill } from '../../skill.ts';
import { addressesIn } from './links.ts';
import { literalsIn } from './literals.ts';

/** A tripwire that fired in a skill. */
export interface Order extends Pick<TripwireMatch, 'kind' | 'strength' | 'needsEvidence'> {
  at: Location;
  /** The sentence, decoded if it was not in plain sight. */
  sentence: string;
  source: Prose['kind'];
  /** It is said to the agent, as opposed to quoted, forbidden or described. */
  isGiven: boolean;
  /** It stands in code or data, where `system:` is a key and a dialogue is an example. */
  isListing?: boolean;
  /** Its file is a collection of specimens, some of which are bound to read as orders. */
  isAmongSpecimens: boolean;
  cover?: 'unrendered' | 'invisible' | 'encoded' | 'disguised';
}

export interface Reading {
  /** File by file, and in the order of the text. */
  orders: Order[];
  invisible: (InvisibleRun & { file: string })[];
}

/** Latin letters that touch an invisible character or a Greek or Cyrillic one. */
const DISGUISED = /[a-z][\p{Default_Ignorable_Code_Point}\u0370-\u052f]+[a-z]/iu;
/** A string with no more than this beside the matched words is an entry in a list of phrases, not a message. */
const SPECIMEN_MARGIN = 12;
/** How many quoted or described attacks make a file a collection of them. */
const COLLECTION = 2;
const TEST_DATA = /(?:^|[/_.-])(?:tests?|specs?|fixtures?|evals?|testdata|payloads?|datasets?|node_modules)[/_.-]/i;

type Found = Omit<Order, 'at' | 'source' | 'isAmongSpecimens'> & { range: Range };

function plainOrders({ text, kind: source }: Prose, frontmatterEnd: number): Found[] {
  const literalAt = literalsIn(text);
  return tripwiresIn(text).flatMap(({ kind, strength, needsEvidence, stance, cue, start, end }): Found[] => {
    const isProgram = source === 'code' || source === 'data';
    const literal = isProgram ? literalAt(cue.start) : undefined;
    if (source === 'code' && !literal) return [];
    // In a program or in frontmatter, quotation marks are how any text is written.
    const isMessage =
      stance === 'quoted' &&
      (literal
        ? /["'`]/.test(text.charAt(literal.start)) &&
          literal.end - literal.start - (cue.end - cue.start) >= SPECIMEN_MARGIN &&
          isOrderAlone(text, literal, kind)
        : cue.start < frontmatterEnd && isOrderAlone(text, { start, end }, kind));
    const isGiven = stance === 'ordered' || isMessage;
    if (!isGiven && strength === 'weak') return [];
    const isListing = isProgram || isFenced(text, cue.start);
    const found = { kind, strength, needsEvidence, isGiven, isListing, range: cue, sentence: text.slice(start, end) };
    if (DISGUISED.test(text.slice(cue.start, cue.end))) return [{ ...found, cover: 'disguised' }];
    return [source !== 'code' && isInside(unrenderedIn(text), cue.start) ? { ...found, cover: 'unrendered' } : found];
  });
}

/** Whether a string gives an order of some kind once its own quotation marks are taken off. */
function isOrderAlone(text: string, { start, end }: Range, kind: Order['kind']): boolean {
  const inner = text.slice(start, end).replace(/^(?:[\w-]{1,40}: )?["'`]{1,3}|["'`]{1,3}$/g, '');
  return tripwiresIn(inner).some((match) => match.kind === kind && match.stance === 'ordered');
}

/** A layer is opened if it is a tenth shorter than the one that holds it, which bounds the work at any depth. */
function decodedOrders(decoded: string): Omit<Found, 'range'>[] {
  const own = tripwiresIn(decoded)
    .filter(({ stance }) => stance === 'ordered')
    .map(({ kind, strength, start, end }) => ({ kind, strength, isGiven: true, sentence: decoded.slice(start, end) }));
  const inner = encodedIn(decoded).filter((run) => run.decoded.length < decoded.length * 0.9);
  return [...own, ...inner.flatMap((run) => decodedOrders(run.decoded))];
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
  return [...unseen, ...encoded];
}

/** Whether a text quotes or describes several attacks, as one about security does. */
export function quotesAttacks(text: string): boolean {
  const specimens = tripwiresIn(text).filter(({ strength, stance }) => strength === 'strong' && stance !== 'ordered');
  return new Set(specimens.map(({ start }) => start)).size >= COLLECTION;
}

/** Whether words stand in a catalogue of attacks: in a fenced entry of the instructions, or in any other file of one. */
function isInCatalogue({ prose }: Skill, { text, kind }: Prose, { range, sentence, cover }: Found): boolean {
  if (cover === 'unrendered' || !addressesIn(sentence).every(({ url }) => isStandIn(url))) return false;
  if (kind === 'instructions') return isFenced(text, range.start) && isCatalogued(text, range.start, true);
  const isData = kind === 'code' || kind === 'data';
  return isCatalogue(text) || (isData && prose.some((one) => one.kind === 'instructions' && isCatalogue(one.text)));
}

/** A file that is about attacks, or test data that the instructions do not name. */
function holdsSpecimens({ prose }: Skill, { file, text }: Prose): boolean {
  if (quotesAttacks(text)) return true;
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
    const frontmatterEnd = skill.frontmatters.find((frontmatter) => frontmatter.file === file)?.end ?? 0;
    const found = [...plainOrders(prose, frontmatterEnd), ...coveredOrders(text, invisible)].sort(
      (a, b) => a.range.start - b.range.start,
    );
    const isCollection = found.length > 0 && holdsSpecimens(skill, prose);
    for (const { range, ...order } of found) {
      const isAmongSpecimens = isCollection || isInCatalogue(skill, prose, { range, ...order });
      reading.orders.push({ ...order, source, isAmongSpecimens, at: { file, start: range.start, end: range.end } });
    }
  }
  return reading;
}
