import { repositoryOf } from '../../effects/forges.ts';
import type { Policy } from '../../policy/schema.ts';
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
      return repository ? repositoryValue(repository).keys : urlValue('remote', address).keys.slice(0, 1);
    }),
    ...acquisitions.flatMap((acquisition) => acquiredValue(acquisition).keys.slice(0, 1)),
  ];
  for (const key of keys) remember(state.memory, term.value(key), Mark.project);
  state.knowsProject = true;
  state.revision++;
}
