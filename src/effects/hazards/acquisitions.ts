import { words } from '../../text/word-list.ts';
import { addressOf, condaChannel, type Ecosystem, SPECIFIERS } from '../specifiers.ts';
import { ECOSYSTEMS, LAUNCHED_FROM, REGISTRY_SETTINGS } from '../tables/packages.ts';
import { type Effect, type EffectOfKind, HOLE } from '../vocabulary.ts';

/** Outside code that is brought in, or a place that it will be brought from. Either may have holes. */
export type Acquisition = { ecosystem: string; launched?: boolean } & (
  | /** Normalised, with no version. An image keeps its registry, unless that is Docker Hub. */
    { name: string }
    /** A registry, tap, repository or archive. */
  | { address: string }
);

/** What an `install` brings in, and the registries that an `install` or a `set` turns to. */
export function acquisitions(effect: Effect): Acquisition[] {
  if (effect.kind === 'install') return installed(effect);
  if (effect.kind !== 'set') return [];
  const ecosystem = REGISTRY_SETTINGS.find(([name]) => name.test(effect.target))?.[1];
  return ecosystem ? registries(ecosystem, effect.value) : [];
}

function installed({ manager, target, registry, launched }: EffectOfKind<'install'>): Acquisition[] {
  const ecosystem = ECOSYSTEMS.find(([managers]) => words(managers).includes(manager))?.[1] ?? 'other';
  const specified = SPECIFIERS[ecosystem](target.trim());
  const sources = registry === undefined ? [] : registries(ecosystem, registry);
  if (!specified) return sources;
  if (!launched) return [{ ecosystem, ...specified }, ...sources];
  const name = LAUNCHED_FROM.get(`${ecosystem} ${target}`);
  return [{ ecosystem, ...(name === undefined ? specified : { name }), launched }, ...sources];
}

/** A setting may list several. A bare word there is a keyword, or names a registry that another setting defines. */
function registries(ecosystem: Ecosystem, value: string): Acquisition[] {
  return value.split(/[\s,|]+/).flatMap((part) => {
    const text = part.replace(/^[\w-]+=/, '').replace(/^["'[]+|(?<!["'\]])["'\]]+$/g, '');
    const isBareHost = text.startsWith(HOLE) || /^[\w-]+(?:\.[\w-]+)+(?:[:/]|$)/.test(text);
    const address = addressOf(
      ecosystem === 'conda' && text !== '' ? condaChannel(text) : isBareHost ? `https://${text}` : text,
    );
    return address === undefined ? [] : [{ ecosystem, address }];
  });
}
