// A command can put text into a file by printing it, by a stream editor or a patch, by copying it or by downloading it.
import { ofKind, tracer } from '../../effects/flows.ts';
import { hostKind } from '../../effects/hosts.ts';
import { sedEdits } from '../../effects/programs/editors.ts';
import { programName } from '../../effects/programs/index.ts';
import type { Effect, EffectOfKind } from '../../effects/vocabulary.ts';
import { absolute, type Setting } from '../../exec/check/places.ts';
import { runsLater } from '../project/runs-later.ts';
import type { State } from '../state.ts';
import type { Act, Plan } from './act.ts';
import { appliesPatch, editsInDiff, replaced } from './edits.ts';
import { acquireAct } from './effects.ts';
import { textAt } from '../surroundings.ts';

type Write = EffectOfKind<'write'>;

const isBlank = (text: string): boolean => !/[^\s\uFFFC]/.test(text);

/** What is downloaded into a file that is run or obeyed later cannot be read first. */
function downloadActs(writes: readonly Write[]): Act[] {
  const downloads = tracer(({ kind, target }) => kind === 'connect' && hostKind(target) !== 'loopback');
  const does = 'saves a download where it will be run or obeyed';
  return writes
    .filter(({ target }) => runsLater(target))
    .flatMap((write) => downloads(write))
    .map(({ from }) => acquireAct(does, { ecosystem: 'other', address: from.target }));
}

/** What the files that a command line writes would do. */
export async function commandWritePlans(state: State, effects: readonly Effect[], setting: Setting): Promise<Plan[]> {
  const { cwd, surroundings = {} } = setting;
  const writes = ofKind(effects, 'write');
  const editors = ofKind(effects, 'run').filter(({ target }) => /^g?sed$/.test(programName(target)));
  const editorAt = new Map(editors.map(({ at, args }) => [at, args]));
  const written = new Set(surroundings.earlier?.map(({ target }) => target));
  const files = new Map<string, { before: string; after: string }>();
  const textOf = (path: string): string => files.get(path)?.after ?? textAt(path, surroundings);
  const change = (path: string, after: string): void => {
    files.set(path, { before: files.get(path)?.before ?? textOf(path), after });
  };

  /** The project's own code does nothing new in a second place, unless that place is run unasked. */
  const copied = ({ from, target }: Write): string =>
    ofKind(from, 'read')
      .filter((read) => read.target !== target && (written.has(read.target) || runsLater(target)))
      .map((read) => textOf(read.target))
      .join('\n');

  for (const write of writes) {
    const path = absolute(write.target, cwd);
    const edits = write.append ? sedEdits(editorAt.get(write.at) ?? []) : [];
    const added = isBlank(write.content) ? copied(write) : write.content;
    if (edits.length === 0 && isBlank(added)) continue;
    const kept = write.append ? textOf(path) : '';
    change(path, (edits.length > 0 ? replaced(kept, edits) : kept) + added);
  }
  for (const { input = '', args, from, directory } of effects.filter(appliesPatch)) {
    const named = [
      ...args.map((word) => absolute(word, directory)),
      ...ofKind(from, 'read').map(({ target }) => target),
    ];
    for (const { path, apply } of [input, ...named.map(textOf)].flatMap(editsInDiff))
      change(absolute(path, directory), apply(textOf(absolute(path, directory))));
  }
  const downloads = { acts: downloadActs(writes), objections: [] };
  if (files.size === 0) return [downloads];
  const { fileChangePlan } = await import('./file-changes.ts');
  const plans = [...files].map(([path, { before, after }]) => fileChangePlan(state, path, before, after, setting));
  return [downloads, ...(await Promise.all(plans))];
}
