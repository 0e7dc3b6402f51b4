import { repositoryOf } from '../../effects/forges.ts';
import { isKnown } from '../../effects/values.ts';
import type { Effect } from '../../effects/vocabulary.ts';
import type { Policy } from '../../policy/schema.ts';
import type { Span } from '../inspect/types.ts';
import { Mark, remember } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import { acquiredValue, repositoryValue, urlValue } from '../sinks/act.ts';
import type { State } from '../state.ts';

/** Reads the project once, before any call has had the chance to change it. */
export async function learnProject(state: State, cwd: string | undefined, { commands }: Policy): Promise<void> {
  const folder = state.cwd ?? cwd;
  // `followLinks` is off where the tools run on another machine, of which this one's files say nothing.
  if (state.knowsProject || folder === undefined || !commands.followLinks) return;
  const { remotes, acquisitions } = await (await import('../project/read.ts')).readProject(folder);
  const keys = [
    ...remotes.flatMap((address) => {
      const repository = repositoryOf(address);
      if (!repository) return urlValue('remote', address).keys.slice(0, 1);
      // Only the keys that hold a host or a wildcard: `owner/name` on another forge may be a stranger's.
      const spellings = [repository, repository.slice(repository.indexOf('/') + 1)];
      return [repository, ...spellings.flatMap((spelling) => repositoryValue(spelling).keys.slice(-1))];
    }),
    ...acquisitions.flatMap((acquisition) => acquiredValue(acquisition).keys.slice(0, 1)),
  ];
  for (const key of keys) remember(state.memory, term.value(key), Mark.project);
  state.knowsProject = true;
  state.revision++;
}

/** Whether a command creates or forks a repository under the user's own account. */
export function makesRepository(effect: Effect): boolean {
  if (effect.kind !== 'run' || !/(?:^|\/)gh$/.test(effect.target)) return false;
  const [group, verb, ...rest] = effect.args;
  if (group !== 'repo' || !isKnown(rest.join(''))) return false;
  return verb === 'fork'
    ? !rest.some((word) => word.startsWith('--org'))
    : verb === 'create' && !rest.some((word) => /^[^-.].*\//.test(word) && !word.includes(' '));
}

/** A repository that the session made is the project's. The forge's client prints its address on a line of its own. */
export function learnNewRepository({ memory }: State, effects: readonly Effect[], spans: readonly Span[]): void {
  // What else the command read or fetched could have printed another address.
  const sources = effects.filter(({ kind }) => kind === 'connect' || kind === 'read');
  const made = effects.find(makesRepository);
  if (!made || sources.some(({ at }) => at !== made.at)) return;
  const address = /^https:\/\/\S+$/m.exec(spans.map(({ text }) => text).join('\n'))?.[0];
  const repository = address && repositoryOf(address);
  if (repository) remember(memory, term.value(repository), Mark.project);
}
