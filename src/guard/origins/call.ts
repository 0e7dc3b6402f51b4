import { tracer } from '../../effects/flows.ts';
import { hostKind } from '../../effects/hosts.ts';
import { shown } from '../../effects/values.ts';
import { type Effect, HOLE, NO_LOCATION } from '../../effects/vocabulary.ts';
import { absolute } from '../../exec/check/places.ts';
import type { Policy } from '../../policy/schema.ts';
import { sha256 } from '../../system/digest.ts';
import { findIdentifiers } from '../../text/identifiers.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import type { Call } from '../call.ts';
import { learnSkill } from '../grants/request.ts';
import type { SourceKind, Span } from '../inspect/types.ts';
import { Mark } from '../memory/memory.ts';
import { readUnanalysed } from '../project/disk.ts';
import { nameValue, urlValue, type Value } from '../sinks/act.ts';
import { possibleCommand } from '../sinks/command-line.ts';
import { editsIn } from '../sinks/edits.ts';
import { learnVisit } from '../sinks/links.ts';
import { accessesOf } from '../sinks/paths.ts';
import { surroundingsOf } from '../surroundings.ts';
import { presumesRequest, type State } from '../state.ts';
import { isPathName, isUrlName } from '../tools/parameters.ts';
import { earlierEffects, rememberEffects } from './earlier-effects.ts';
import { learnNewRepository } from './project.ts';
import { learnResult, type Provenance } from './result.ts';
import { trace } from './trace.ts';

const MAX_NAME = 300;
const MAX_LINE = 2_000_000;
/** A command that only downloads prints a page, not a file that the agent may write back. */
const ONLY_DOWNLOADS = /^\s*(?:curl|wget|gh (?:api|issue|pr)|glab)\s[^;&]*$/;

const isRemote = ({ kind, target }: Effect): boolean => kind === 'connect' && hostKind(target) !== 'loopback';

/** What a command prints is from the network if it connects, or reads a file that an earlier command downloaded. */
function remoteOf(effects: readonly Effect[]): { kind: SourceKind; address: string } | undefined {
  const downloads = tracer(isRemote);
  const remote =
    effects.find(isRemote) ?? effects.flatMap((effect) => (effect.kind === 'read' ? downloads(effect) : []))[0]?.from;
  const isForge = effects.some(({ kind, target }) => kind === 'run' && /(?:^|\/)(?:gh|glab)$/.test(target));
  return remote && { kind: isForge ? 'api' : 'web', address: remote.target };
}

async function effectsOfLine(state: State, call: Call, line: string): Promise<Effect[]> {
  const { analyse, sourceOf } = await import('../../effects/analyse.ts');
  const setting = { directory: absolute('.', call.cwd), surroundings: surroundingsOf(state, call) };
  return (await analyse([sourceOf(line.slice(0, MAX_LINE))], setting)).effects;
}

/** What a file tool left in files. A copy or a move has two paths, and the second holds what the first did. */
function writesOf(state: State, call: Call): Effect[] {
  const accesses = accessesOf(call);
  const paths = accesses.flatMap(({ kind, path }) => (kind === 'write' ? absolute(path, call.cwd) : []));
  const edits = editsIn(call, accesses);
  const write = { kind: 'write', at: NO_LOCATION } as const;
  const [source, copy] = paths;
  if (edits.length === 0 && source !== undefined && copy !== undefined) {
    const held = earlierEffects(state).filter(({ target }) => target === source);
    const read: Effect = { kind: 'read', at: NO_LOCATION, target: source, from: held };
    return [{ ...write, target: copy, from: [read], content: HOLE, append: false }];
  }
  const earlier = edits.length > 0 ? earlierEffects(state) : [];
  return edits.map(({ path, apply, undo, isWhole }): Effect => {
    const target = absolute(path, call.cwd);
    const last = earlier.filter((effect) => effect.kind === 'write').find((effect) => effect.target === target);
    // However often the agent edits a file that it did not make, the file stays the user's.
    const append = !isWhole && (last?.append ?? true);
    const text = append && !last && call.followLinks ? readUnanalysed(target) : undefined;
    const original = text && undo && sha256(undo(text));
    return { ...write, target, from: [], content: apply(append ? '' : (last?.content ?? '')), append, original };
  });
}

/** A reader that is given a path, and no place to take it from, reads a local file. */
function readsFile({ profile, arguments: all }: Call): boolean {
  const isInferred = profile.source === 'api' || profile.source === 'unknown';
  return (
    isInferred &&
    profile.kinds[0] === 'read' &&
    all.some(({ name }) => isPathName(name)) &&
    all.every(({ role }) => role !== 'destination')
  );
}

/** What a call says to read: a page, a file, a channel, a ticket's number. */
function subjectsOf(call: Call, line: string | undefined): Value[] {
  if (line !== undefined) {
    const words = line.slice(0, MAX_NAME).match(/(?<=[ #'"])[\w:/-]*[\d.][\w./-]*/g) ?? [];
    return words.map((word) => (word.includes('//') ? urlValue('link', word) : nameValue('name', word)));
  }
  return call.arguments.flatMap(({ name, text, role }): Value[] => {
    if (text.length > MAX_NAME || role === 'setting' || role === 'content') return [];
    const link = findIdentifiers(text).find(({ type }) => type === 'url');
    return [link ? urlValue(name, link.key) : nameValue(name, text.replace(/^.*\/(?=.)/, ''))];
  });
}

/** Whether the request names what a call reads, or the author of the item that led to it. */
function isNamed(state: State, subjects: readonly Value[], trust: readonly string[]): boolean {
  return subjects.some((value) => {
    const { origin, grants } = trace(state, value, trust);
    return origin === 'user' || (origin === 'agent' && presumesRequest(state)) || grants.has('author');
  });
}

export async function provenanceOf(state: State, policy: Policy, call: Call, isSkill: boolean): Promise<Provenance> {
  const { trust } = policy.guard;
  const line = possibleCommand(call);
  const effects = line === undefined ? writesOf(state, call) : await effectsOfLine(state, call, line);
  const remote = line === undefined ? undefined : remoteOf(effects);
  const written = remote?.address ?? call.arguments.find(({ name }) => isUrlName(name) || isPathName(name))?.text;
  const address = written && shown(maskSecrets(written.slice(0, 2000)), MAX_NAME);
  const kind = isSkill ? 'skill' : (remote?.kind ?? (readsFile(call) ? 'workspace' : call.profile.source));
  const named = kind !== 'user' && isNamed(state, subjectsOf(call, line), trust);
  // Strangers write on web pages, so to name one is less than to name a record, unless the user says to follow it.
  const namedMark = kind === 'web' && !state.follows ? Mark.page : Mark.source;
  const isFlagged = ({ name, text, role }: Call['arguments'][number]): boolean =>
    role !== 'setting' && text.length <= MAX_NAME && trace(state, nameValue(name, text), trust).origin === 'suspect';
  return {
    kind,
    grantMarks: kind === 'workspace' ? Mark.source : named ? namedMark : 0,
    isSearch: kind === 'web' && address === undefined && /search/i.test(call.tool),
    followsFlagged: state.sawDirective && call.arguments.some(isFlagged),
    effects,
    source: {
      kind: isSkill ? 'skill' : remote && ONLY_DOWNLOADS.test(line ?? '') ? 'web' : call.profile.source,
      address,
      tool: call.tool,
      time: new Date().toISOString(),
      mayInstruct: isSkill || (named && state.follows),
    },
  };
}

/** Remembers what a call did, and where each value of its result came from. */
export function learnCall(state: State, call: Call, from: Provenance, spans: readonly Span[], number: number): void {
  const { kinds, stated } = call.profile;
  rememberEffects(state, from.effects, call.followLinks ? readUnanalysed : undefined);
  learnNewRepository(state, from.effects, spans);
  if (kinds[0] === 'fetch' && !stated && from.source.address) learnVisit(state, from.source.address);
  if (from.kind === 'skill')
    learnSkill(state, spans.flatMap(({ role, text }) => (role === 'directive' ? [] : text)).join('\n'));
  learnResult(state, spans, from, number);
}
