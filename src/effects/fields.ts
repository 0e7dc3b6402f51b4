import { secretKind } from './credentials.ts';
import { isOwnEntry } from './hazards/secrets.ts';
import { isPathOf } from './paths.ts';
import { HOLE, type Analysis, type Effect, type Value } from './vocabulary.ts';

const MAX_NAME = 200;

/** Whether a value is what a file of settings with secrets in it holds, or a part of that. */
export function holdsSecretFile({ from }: Value): boolean {
  return from.some(isSecretFile);
}

function isSecretFile(effect: Effect): boolean {
  if (effect.kind !== 'read') return false;
  const kind = secretKind(effect);
  return kind === 'project' || (kind === 'store' && isOwnEntry(effect.target)) || isPathOf('session', effect.target);
}

/** One field of a parsed value. Where that came from a file of secrets, it is a read of that field and not of the file. */
export function fieldOf({ add }: Pick<Analysis, 'add'>, whole: Value, name: string): Value {
  const from = whole.from.map((origin) => {
    if (origin.kind !== 'read' || !isSecretFile(origin)) return origin;
    const field = origin.field === undefined ? name : `${origin.field}.${name}`;
    return field.length > MAX_NAME
      ? origin
      : add({ kind: 'read', at: origin.at, target: origin.target, from: [], field });
  });
  return { text: HOLE, from };
}
