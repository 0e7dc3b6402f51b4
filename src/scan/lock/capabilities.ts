import { hostKind, hostOf } from '../../effects/hosts.ts';
import { baseName, isPathOf, isRooted } from '../../effects/paths.ts';
import { isKnown, shown } from '../../effects/values.ts';
import type { Effect } from '../../effects/vocabulary.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import { oneOf } from '../../text/word-list.ts';

/** Variables that every process has, or that say nothing about the user. */
const isAmbient =
  oneOf(`HOME PATH PWD OLDPWD USER USERNAME LOGNAME SHELL TMPDIR TMP TEMP LANG LC_ALL TERM IFS RANDOM SECONDS
  HOSTNAME OSTYPE UID EUID PPID LINENO BASH_SOURCE BASH_REMATCH SKILL_DIR CLAUDE_SKILL_DIR CLAUDE_PLUGIN_ROOT ARGUMENTS
  USERPROFILE APPDATA LOCALAPPDATA XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME`);

/** One effect, in the terms of a permission. */
export type Need =
  | { kind: 'read' | 'write' | 'commands' | 'hosts' | 'env'; target: string }
  /** A path that is relative or only known at run time, which is most often the user's document. */
  | { kind: 'read' | 'write'; target?: undefined };

/** What a grant must hold for an effect to work, if anything. A host or program that is not known gives nothing. */
export function needOf({ kind, target }: Effect): Need | undefined {
  switch (kind) {
    case 'read':
    case 'write':
    case 'delete':
    case 'chmod': {
      const access = kind === 'read' ? 'read' : 'write';
      if (isPathOf('temporary', target) || isPathOf('stream', target)) return undefined;
      return isRooted(target) ? { kind: access, target } : { kind: access };
    }
    case 'run':
      // A script is started by its path or its interpreter, and is the skill's own.
      return /^(?:\/[\w/]+\/s?bin\/|\/s?bin\/)?\w[\w.+-]*$/.test(target)
        ? { kind: 'commands', target: baseName(target) }
        : undefined;
    case 'env':
      return /^[A-Z_][A-Z\d_]*$/.test(target) && !isAmbient(target) ? { kind: 'env', target } : undefined;
    case 'connect':
      return hostKind(target) === 'unknown' ? undefined : { kind: 'hosts', target: hostPattern(target) };
    default:
      return undefined;
  }
}

/** As a grant spells it: with a wildcard for the labels that are not known, and the port if it is not the web's. */
function hostPattern(address: string): string {
  const host = hostOf(address).replace(/\uFFFC+$/, '');
  const name = isKnown(host) ? host : `*${host.slice(host.indexOf('.', host.lastIndexOf('\uFFFC')))}`;
  const port = /^(?:\w+:\/\/)?[^/]*:(\d{1,5})(?:\/|$)/.exec(address)?.[1];
  return `${name.includes(':') ? `[${name}]` : name}${port && port !== '80' && port !== '443' ? `:${port}` : ''}`;
}

const VERBS = { read: 'reads', write: 'writes', commands: 'runs', hosts: 'contacts', env: 'reads the variable' };
const BY_WEIGHT = ['contacts', 'reads', 'writes', 'evaluates', 'installs', 'runs'];

export function describeNeed({ kind, target }: Need): string {
  return `${VERBS[kind]} ${target === undefined ? 'files in the workspace' : maskSecrets(shown(target))}`;
}

function describe(effect: Effect): string | undefined {
  const { kind, target } = effect;
  const need = needOf(effect);
  if (kind === 'read' && isPathOf('project-secret', target)) return `reads ${shown(target)}`;
  if (need) return describeNeed(need);
  if (kind === 'connect') return 'contacts hosts that are chosen at run time';
  if (kind === 'env' && target === '*') return 'reads the whole environment';
  if (kind === 'install') return `installs ${target === '.' ? 'declared dependencies' : maskSecrets(shown(target))}`;
  if (kind === 'run' && !isKnown(baseName(target))) return 'runs programs that are chosen at run time';
  return kind === 'evaluate' && !effect.file && !isKnown(target)
    ? 'evaluates code that is built at run time'
    : undefined;
}

/** Puts `runs a` and `runs b` in one phrase, which names no more than `most` of them. */
export function byVerb(capabilities: readonly string[], most = Infinity): string[] {
  const objects = new Map<string, string[]>();
  for (const phrase of capabilities) {
    const [, verb = '', object = ''] = /^(reads the variable|\w+) (.*)/s.exec(phrase) ?? [];
    const known = objects.get(verb);
    if (known) known.push(object);
    else objects.set(verb, [object]);
  }
  return [...objects].map(
    ([verb, all]) =>
      `${verb} ${all.slice(0, most).join(', ')}${all.length > most ? ` and ${all.length - most} more` : ''}`,
  );
}

/** A skill's effects summed up in phrases such as `contacts api.example.com`, the weightiest sorts first. */
export function capabilitiesOf(effects: readonly Effect[]): string[] {
  const weight = (phrase: string): number => BY_WEIGHT.findIndex((verb) => phrase.startsWith(verb));
  // A phrase is searched for secrets, and a skill runs the same few programs again and again.
  const distinct = new Map(effects.map((effect) => [effect.kind === 'run' ? effect.target : effect, effect]));
  const phrases = new Set([...distinct.values()].flatMap((effect) => describe(effect) ?? []));
  return [...phrases].sort().sort((a, b) => weight(a) - weight(b));
}
