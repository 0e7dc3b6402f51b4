import type { Policy } from '../policy/schema.ts';
import type { State } from './state.ts';
import { type Argument, readArguments } from './tools/arguments.ts';
import { classify, type Profile, withTraits } from './tools/classify.ts';
import type { CompletedCall } from './types.ts';

/** A call, with its tool classified and its arguments laid flat. */
export interface Call {
  tool: string;
  profile: Profile;
  arguments: Argument[];
  /** False when the arguments were too large to read to the end. */
  complete: boolean;
  cwd: string;
  /** False when it runs on another machine, so that this one's files and symbolic links say nothing of its paths. */
  followLinks: boolean;
}

/** In a pattern, `*` matches any text. Case is ignored. */
export function matchesTool(pattern: string, tool: string): boolean {
  const name = tool.toLowerCase();
  const [first = '', ...rest] = pattern.toLowerCase().split('*');
  const last = rest.pop();
  if (last === undefined) return name === first;
  let at = name.startsWith(first) ? first.length : -1;
  for (const part of rest) if (at >= 0) at = name.includes(part, at) ? name.indexOf(part, at) + part.length : -1;
  return at >= 0 && name.length - last.length >= at && name.endsWith(last);
}

/** The tool's name, for a report about a call that may be anything at all. */
export function toolOf(given: unknown): string {
  const { tool } = Object(given) as { tool?: unknown };
  return typeof tool === 'string' ? tool : 'unknown';
}

export function onlyReads({ profile }: Call): boolean {
  return profile.confirmed && profile.kinds.every((kind) => kind === 'read');
}

export function readCall(state: State, policy: Policy, given: Omit<CompletedCall, 'result'>): Call {
  const { tool, args, kind, source } = given;
  if (typeof tool !== 'string') throw new TypeError('the call has no tool name');
  const overrides = Object.entries(policy.guard.tools).filter(([pattern]) => matchesTool(pattern, tool));
  const known = state.tools.get(tool);
  const stated = overrides.findLast(([, traits]) => traits.destinations)?.[1].destinations;
  const { all, complete } = readArguments(args, stated ?? known?.destinations);
  const names = known ? [] : [...new Set(all.map(({ name }) => name))];
  const own = withTraits(known ?? classify({ name: tool, kind }, names), { kind, source });
  const profile = overrides.reduce((last, [, traits]) => withTraits(last, traits), own);
  return {
    tool,
    profile,
    arguments: all,
    complete,
    cwd: given.cwd ?? state.cwd ?? process.cwd(),
    followLinks: policy.commands.followLinks,
  };
}
