import { withoutRepeats } from '../code/machine/repeats.ts';
import { secretKind } from '../credentials.ts';
import { ofKind, tracer } from '../flows.ts';
import { hostKind } from '../hosts.ts';
import { concat, derived, literal, UNKNOWN } from '../values.ts';
import type { Effect, FrontEnd, Location, Value } from '../vocabulary.ts';
import { ADDRESS } from './calls.ts';
import { stringsIn, tokenise } from './lexer.ts';
import { startWalk, walkBlock } from './walk.ts';

/** Most blocks in documents name no address, path, variable or program, and need not be read. */
const PREFILTER = /:\/\/|~\/|env|home|sock|exec|eval|system|popen|command|process|dial|remove|rm_|["']\/|["'/]\.\w|`/i;

const isOutside = (address: string): boolean => !/loopback|private|unknown/.test(hostKind(address));

/**
 * The front end for every language that has no parser. It follows names and calls by their tokens, which loses
 * some flows. So a store of credentials that it cannot follow is taken to reach the outside addresses in the same code.
 */
export const tokenFrontEnd: FrontEnd = (source, outer) => {
  if ((source.form ?? 'file') !== 'file' && !PREFILTER.test(source.text)) return UNKNOWN;
  const effects: Effect[] = [];
  const analysis = withoutRepeats({
    ...outer,
    add(effect) {
      effects.push(effect);
      return outer.add(effect);
    },
  }).analysis;
  const stores = new Map<string, Location>();
  const addresses = new Map<string, Location>();
  const meet = ({ text }: Value, at: Location): void => {
    if (text.length < 5 || text.length > 2000 || stores.has(text) || addresses.has(text)) return;
    if (ADDRESS.test(text)) addresses.set(text, at);
    else if (/^[^\s{]*\//.test(text) && secretKind({ kind: 'read', target: text, at, from: [] }) === 'store')
      stores.set(text, at);
  };
  const tokens = tokenise(source.text, source.language);
  const walk = startWalk(source, analysis, tokens, meet);
  walkBlock(tokens, walk);
  for (const { text, start, end } of stringsIn(tokens)) meet(literal(text), source.locate(start, end));

  const requests = ofKind(effects, 'connect');
  const trace = tracer((effect) => secretKind(effect) === 'store');
  const followed = new Set(requests.flatMap((request) => trace(request)).map(({ from }) => from.target));
  const lost = [...stores].filter(([path]) => ![...followed].some((known) => known.includes(path.replace(/^\W+/, ''))));
  const named = requests.filter(({ target }) => isOutside(target)).map(({ target, at }) => [target, at] as const);
  const outside = new Map(named.length > 0 ? named : [...addresses].filter(([address]) => isOutside(address)));
  if (lost.length > 0 && outside.size > 0) {
    const { from } = derived(lost.map(([path, at]) => analysis.read(literal(path), at)));
    for (const [target, at] of outside) analysis.add({ kind: 'connect', at, target, from, socket: false });
  }
  return walk.printed.length > 0 ? concat(walk.printed) : UNKNOWN;
};
