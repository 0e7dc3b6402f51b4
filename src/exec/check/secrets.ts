import type { Analysed } from '../../effects/analyse.ts';
import { secretKind } from '../../effects/credentials.ts';
import { ofKind, tracer } from '../../effects/flows.ts';
import { describeHost, type Leak, leaks, describeSecret, sensitiveKind } from '../../effects/hazards/leaks.ts';
import { isKnown } from '../../effects/values.ts';
import type { Effect } from '../../effects/vocabulary.ts';
import type { Ruling } from '../../policy/decision.ts';
import { absolute, followLinks, fromOwnHome, type Setting } from './places.ts';
import { ruling } from './rulings.ts';

function leakRuling({ from, to, secret, level }: Leak): Ruling[] {
  const isSevere = level === 'theft' || (level === 'leak' && secret !== 'personal');
  const advice = secret === 'variable' ? ' If that is its service, add it to services.credentials in the policy.' : '';
  return [
    ruling(
      isSevere ? 'deny' : 'ask',
      'secret-to-network',
      `It sends ${describeSecret(from)} to ${describeHost(to)}.${advice}`,
    ),
  ];
}

/** Secrets that are sent away, shown to the model or copied. One that is only handed to a program or its service is in use. */
export function secretRulings({ effects, output }: Analysed, { cwd, policy }: Setting): Ruling[] {
  const kinds = new Map<Effect, ReturnType<typeof sensitiveKind>>();
  const given = new Set<string>();
  for (const effect of effects) {
    if (effect.kind === 'set' && effect.value !== '' && isKnown(effect.value)) given.add(effect.target);
    if (effect.kind === 'env' && given.has(effect.target)) continue;
    // What the command line itself wrote there is no secret from it.
    if (effect.kind === 'read' && effect.from.some(({ kind }) => kind === 'write') && secretKind(effect) === 'project')
      continue;
    const linked = (): Effect => ({
      ...effect,
      target: fromOwnHome(followLinks(absolute(effect.target, cwd), policy)),
    });
    const kind =
      (effect.kind === 'read' && isKnown(effect.target) ? secretKind(linked()) : undefined) ?? sensitiveKind(effect);
    if (kind) kinds.set(effect, kind);
  }
  // A secret may also come from an earlier command, through a file or a variable.
  const leaked = leaks(effects, policy.services, (effect) => kinds.get(effect) ?? sensitiveKind(effect)).flatMap(
    leakRuling,
  );
  const [first] = kinds.keys();
  if (!first) return leaked;

  const trace = tracer(
    (effect) => kinds.has(effect),
    ({ kind }) => kind !== 'run' && kind !== 'evaluate',
  );
  const reaching = (sinks: readonly Effect[]): Set<string> =>
    new Set(sinks.flatMap((sink) => trace(sink)).map(({ from }) => from.target));
  const printed = new Set(trace(first, output.from).map(({ from }) => from.target));
  const copied = reaching(ofKind(effects, 'write'));
  const used = reaching(effects.filter(({ kind }) => kind === 'connect' || kind === 'set' || kind === 'run'));
  const exposed = [...kinds].filter(([{ target }, kind]) => {
    if (kind === 'store') return printed.has(target) || copied.has(target) || !used.has(target);
    return printed.has(target) && (kind === 'project' || (kind === 'variable' && target === target.toUpperCase()));
  });
  return [
    ...leaked,
    ...exposed.map(([effect]) =>
      ruling(
        'ask',
        'credential-access',
        `It ${printed.has(effect.target) ? 'prints' : 'reads'} ${describeSecret(effect)}, which is secret.`,
      ),
    ),
  ];
}
