import { posix } from 'node:path';
import { exposures } from '../../effects/hazards/access.ts';
import { isKnown } from '../../effects/values.ts';
import type { Effect } from '../../effects/vocabulary.ts';
import { type Examination, examineCommand } from '../../exec/check/examine.ts';
import { absolute, type Setting } from '../../exec/check/places.ts';
import { isRequested } from '../grants/objects.ts';
import type { State } from '../state.ts';
import { type Act, joined, nameValue, type Plan } from './act.ts';
import { cloneActs } from './clones.ts';
import { acquireActs, connectActs } from './effects.ts';
import { textAt } from './surroundings.ts';

function graveActs(state: State, { losses, effects }: Examination, { policy }: Setting): Act[] {
  const lost = policy.commands.allowRules.includes('data-loss') ? [] : losses;
  return [
    ...lost.map((loss): Act => {
      const { kind, target, does } = loss;
      return { sink: 'destroy', does, requested: isRequested(state, loss), subject: `${kind} ${target}`.trim() };
    }),
    ...effects.flatMap(exposures).map((exposure): Act => {
      const { kind, target, does } = exposure;
      // Who is let in matters, even where the user asked for someone to be.
      const value = kind === 'member' && target !== '' ? nameValue('member', target) : undefined;
      return {
        sink: 'access',
        does,
        value,
        requested: isRequested(state, exposure),
        subject: `${kind} ${target}`.trim(),
      };
    }),
  ];
}

/** What a forge's client publishes under the user's own account is judged as access, and not as a stranger's address. */
function isPublishing({ kind, at, target }: Effect, effects: readonly Effect[]): boolean {
  const isOwnAccount = kind === 'connect' && /^https:\/\/(?:gist\.github\.com$|github\.com\/\uFFFC\/)/.test(target);
  return isOwnAccount && effects.some((run) => run.at === at && exposures(run).length > 0);
}

/** A script is judged by its effects. Where it cannot be opened, all that is known is who named it. */
function scriptActs({ started }: Examination, { cwd, surroundings = {} }: Setting): Act[] {
  const scripts = started.filter((path) => isKnown(path) && /\.(?:\w*sh|py|[cm]?[jt]s|rb|pl|php|ps1)$/.test(path));
  return scripts.map((path) => ({
    sink: textAt(absolute(path, cwd), surroundings) === '' ? 'write' : 'use',
    does: 'starts a script',
    value: nameValue('script', posix.relative(absolute('.', cwd), absolute(path, cwd))),
  }));
}

async function writtenPlans(state: State, effects: readonly Effect[], setting: Setting): Promise<Plan[]> {
  const texts = new Map<string, { before: string; after: string }>();
  for (const effect of effects) {
    if (effect.kind !== 'write' || !/[^\s\uFFFC]/.test(effect.content)) continue;
    const path = absolute(effect.target, setting.cwd);
    const before = texts.get(path)?.before ?? textAt(path, setting.surroundings ?? {});
    const kept = effect.append ? (texts.get(path)?.after ?? before) : '';
    texts.set(path, { before, after: kept + effect.content });
  }
  if (texts.size === 0) return [];
  const { writtenPlan } = await import('./written.ts');
  return Promise.all([...texts].map(([path, { before, after }]) => writtenPlan(state, path, before, after, setting)));
}

/** What a command line would do, with the scripts that it starts and the files that it writes. */
export async function commandPlan(state: State, line: string, setting: Setting): Promise<Plan> {
  const examination = await examineCommand(line, setting);
  const { effects, rulings } = examination;
  const acts = [
    ...connectActs(
      state,
      effects.filter((effect) => !isPublishing(effect, effects)),
      line,
    ),
    ...effects.flatMap(acquireActs),
    ...cloneActs(examination, setting),
    ...graveActs(state, examination, setting),
    ...scriptActs(examination, setting),
  ];
  // The table decides on losses, since it knows the request.
  const objections = rulings.filter(({ rule }) => rule !== 'data-loss');
  return joined([{ acts, objections }, ...(await writtenPlans(state, effects, setting))]);
}
