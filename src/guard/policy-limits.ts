import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { isWithinDomain } from '../effects/hosts.ts';
import { isWithin } from '../effects/paths.ts';
import { shown } from '../effects/values.ts';
import type { Policy } from '../policy/schema.ts';
import type { ArgumentRule } from '../policy/sections/guard.ts';
import { resolveLinks } from '../system/links.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import { type Call, matchesTool } from './call.ts';
import { isMarked, Mark } from './memory/memory.ts';
import { term } from './memory/terms.ts';
import { describeResult, type State } from './state.ts';
import type { Objection } from './objection.ts';

type Settings = Policy['guard'];
type RateLimit = Settings['rateLimits'][number];

const MAX_PATH = 4096;

/** A pattern names tools or, as `kind:pay`, all the tools of a kind. */
function matches(pattern: string, { tool, profile }: Call): boolean {
  return pattern.startsWith('kind:')
    ? profile.kinds.some((kind) => pattern === `kind:${kind === 'book' ? 'pay' : kind}`)
    : matchesTool(pattern, tool);
}

/** Every host that a list of addresses names. One that cannot be read gives an empty string, which no domain matches. */
function hostsOf(text: string): string[] {
  const addresses = text.replace(/(^|[,;])[^<>@,;:/]*<([^<>]*)>/g, '$1$2').split(/[\s,;]+/);
  return addresses.filter(Boolean).map((address) => {
    const mailbox = /^(?:mailto:)?[^@/\\:?#%!]+@([^@/\\:?#]+)$/i.exec(address)?.[1];
    const url = mailbox ? `https://${mailbox}` : address.includes('://') ? address : `https://${address}`;
    const isOdd = !mailbox && /^[^/]*@/.test(address);
    return !isOdd && URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, '') : '';
  });
}

/** Where a path leads. Its `..` are left for the links to decide. */
function realPath(path: string, cwd: string, followLinks: boolean): string {
  const expanded = path.slice(0, MAX_PATH).replace(/^file:\/\//, '').replace(/^~(?=\/|$)/, homedir()).replaceAll('\\', '/'); // prettier-ignore
  const whole = isAbsolute(expanded) ? expanded : `${resolve(cwd)}/${expanded}`;
  return (followLinks ? resolveLinks(whole) : undefined) ?? resolve(whole);
}

/** How a value breaks a rule, if it does. */
function breach(
  state: State,
  { domains, paths, values, boundTo, max }: ArgumentRule,
  text: string,
  { cwd, followLinks }: Call,
): string | undefined {
  const allowed = domains?.flatMap((domain) => hostsOf(domain.replace(/^\*?[@.]/, ''))).filter(Boolean);
  if (allowed && !hostsOf(text).every((host) => allowed.some((domain) => isWithinDomain(host, domain)))) {
    return `is outside the domains ${allowed.join(', ')}`;
  }
  if (
    paths &&
    !paths.some((folder) => isWithin(realPath(text, cwd, followLinks), realPath(folder, state.cwd ?? cwd, followLinks)))
  ) {
    return `is outside the folders ${paths.join(', ')}`;
  }
  if (values && !values.some((value) => String(value) === text)) return 'is not one of the allowed values';
  if (boundTo !== undefined && !isMarked(state.memory, term.bound(boundTo, text), Mark.user)) {
    return `is not the session's trusted value "${boundTo}"`;
  }
  return max !== undefined && !(Number(text) <= max) ? `is not a number up to ${max}` : undefined;
}

function* checkArguments(state: State, call: Call, rules: readonly ArgumentRule[]): Generator<Objection> {
  for (const rule of rules.filter(({ tool }) => matches(tool, call))) {
    const given = call.arguments.filter(({ path }) => `.${path.join('.')}.`.includes(`.${rule.argument}.`));
    // Left out, a bound argument could mean every customer.
    if (given.length === 0 && rule.boundTo !== undefined && rule.tool !== '*') {
      yield {
        action: rule.action,
        rule: 'argument-rule',
        message: `The policy requires the argument ${rule.argument}.`,
      };
    }
    for (const { text } of given) {
      const how = breach(state, rule, text, call);
      const message = `The ${rule.argument} "${shown(maskSecrets(text), 80)}" ${how ?? ''}, as the policy has it.`;
      if (how) yield { action: rule.action, rule: 'argument-rule', message };
    }
  }
}

function limitKey({ tool, calls, seconds }: RateLimit): string {
  return `${tool} ${calls} ${seconds ?? ''}`;
}

function* objections(state: State, call: Call, settings: Settings): Generator<Objection> {
  const isListed = (patterns: readonly string[]): boolean => patterns.some((pattern) => matches(pattern, call));
  if (isListed(settings.denyTools) || (settings.allowTools && !isListed(settings.allowTools))) {
    yield {
      action: 'deny',
      rule: 'tool-not-allowed',
      message: `The policy does not allow the tool ${shown(call.tool)}.`,
    };
  }
  yield* checkArguments(state, call, settings.arguments);
  for (const { after, call: pattern, within = Infinity, action } of settings.sequences) {
    const last = state.lastUse.get(after);
    if (last === undefined || state.results - last >= within || !matches(pattern, call)) continue;
    const message = `The policy stops ${pattern} after ${after}, which gave ${describeResult(state, last)}.`;
    yield { action, rule: 'risky-sequence', message };
  }
}

export function checkRates(state: State, call: Call, settings: Settings): Objection[] {
  return settings.rateLimits.flatMap((limit) => {
    const { tool, calls, seconds, action } = limit;
    const oldest = matches(tool, call) ? state.calls.get(limitKey(limit))?.at(-calls) : undefined;
    if (oldest === undefined || Date.now() - oldest >= (seconds ?? Infinity) * 1000) return [];
    const period = seconds === undefined ? 'a session' : `${seconds} seconds`;
    const message = `The policy allows ${calls} calls of ${tool} in ${period}.`;
    return { action, rule: 'rate-limit', message, final: action === 'deny' };
  });
}

export function checkPolicy(state: State, call: Call, settings: Settings): Objection[] {
  return [...objections(state, call, settings)].map((one) => ({ ...one, final: one.action === 'deny' }));
}

/** Counts an allowed call against the rate limits. */
export function countCall(state: State, call: Call, settings: Settings): void {
  const limits = new Map(settings.rateLimits.filter(({ tool }) => matches(tool, call)).map((l) => [limitKey(l), l]));
  for (const [key, { calls }] of limits)
    state.calls.set(key, [...(state.calls.get(key) ?? []), Date.now()].slice(-calls));
  if (limits.size > 0) state.revision++;
}

export function noteUse(state: State, call: Call, settings: Settings, result: number): void {
  for (const { after } of settings.sequences) if (matches(after, call)) state.lastUse.set(after, result);
}
