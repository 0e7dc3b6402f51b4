import { posix } from 'node:path';
import { type Exposure, exposures } from '../../effects/hazards/access.ts';
import { isKnown, shown } from '../../effects/values.ts';
import type { Effect } from '../../effects/vocabulary.ts';
import { type Examination, examineCommand, type Loss } from '../../exec/check/examine.ts';
import { absolute, type Setting } from '../../exec/check/places.ts';
import { applyPolicy, ruling } from '../../exec/check/rulings.ts';
import { isRequested } from '../grants/objects.ts';
import { makesRepository } from '../origins/project.ts';
import { isLargeText } from '../project/disk.ts';
import type { State } from '../state.ts';
import type { Sink } from '../table.ts';
import { type Act, joined, nameValue, type Plan, type Value } from './act.ts';
import { cloneActs } from './clones.ts';
import { acquireActs, connectActs, proxyActs } from './effects.ts';
import { appliesPatch } from './edits.ts';
import { textAt } from '../surroundings.ts';

/** Who is let in matters, and whose registry gets an image, even where the user asked for the act. */
function recipientOf({ kind, target }: Exposure): Value | undefined {
  if (kind === 'member' && target !== '') return nameValue('member', target);
  return kind === 'publish' && target.includes('/') ? nameValue('destination', target) : undefined;
}

function destroyAndAccessActs(state: State, { losses, effects }: Examination, { policy }: Setting): Act[] {
  const lost = policy.commands.allowRules.includes('data-loss') ? [] : losses;
  const actOf = (sink: Sink, hazard: Loss | Exposure, value?: Value): Act => {
    const { kind, target, does } = hazard;
    return { sink, does, value, requested: isRequested(state, hazard), subject: `${kind} ${target}`.trim() };
  };
  return [
    ...lost.map((loss) => actOf('destroy', loss)),
    ...effects.flatMap(exposures).map((exposure) => actOf('access', exposure, recipientOf(exposure))),
  ];
}

/** A forge's client puts a gist or a new repository under the user's own account. To make it public is access. */
function isOwnAccount({ kind, at, target }: Effect, effects: readonly Effect[]): boolean {
  if (kind !== 'connect' || !/^https:\/\/(?:gist\.github\.com$|github\.com\/\uFFFC\/)/.test(target)) return false;
  return effects.some((run) => run.at === at && (exposures(run).length > 0 || makesRepository(run)));
}

const SCRIPT = /\.(?:\w*sh|py|[cm]?[jt]s|rb|pl|php|ps1)$/;
/** Bundles are large by nature. They are built from the project's sources, or come with its dependencies. */
const BUNDLE = /\/(?:node_modules|dist|build|out|lib|bin|\.yarn|\.next|\.output)\/.*js$/;

/** A script is judged by its effects. Where it is not there to be opened, all that is known is who named it. */
function scriptPlan({ started }: Examination, { cwd, policy, surroundings = {} }: Setting): Plan {
  const paths = started.filter((path) => isKnown(path)).map((path) => absolute(path, cwd));
  const nameOf = (path: string): string => posix.relative(absolute('.', cwd), path);
  const isWritten = (path: string): boolean => surroundings.earlier?.some(({ target }) => target === path) ?? false;
  const unread = paths.filter(
    (path) => surroundings.open && isLargeText(path) && (isWritten(path) || !BUNDLE.test(path)),
  );
  const gaps = unread.map((path) =>
    ruling('ask', 'not-understood', `It starts ${shown(nameOf(path))}, which is too large to be checked.`),
  );
  const acts = paths
    .filter((path) => SCRIPT.test(path))
    .map((path): Act => ({
      sink: textAt(path, surroundings) === '' ? 'write' : 'use',
      does: 'starts a script',
      value: nameValue('script', nameOf(path)),
    }));
  return { acts, objections: applyPolicy(gaps, policy) };
}

/** What a command line would do, with the scripts that it starts and the files that it writes. */
export async function commandPlan(state: State, line: string, setting: Setting): Promise<Plan> {
  const examination = await examineCommand(line, setting);
  const { effects, rulings } = examination;
  const toOthers = effects.filter((effect) => !isOwnAccount(effect, effects));
  const acts = [
    ...connectActs(state, toOthers, line),
    ...effects.flatMap(acquireActs),
    ...effects.flatMap(proxyActs),
    ...cloneActs(examination, setting),
    ...destroyAndAccessActs(state, examination, setting),
  ];
  // The table decides on losses, since it knows the request.
  const objections = rulings.filter(({ rule }) => rule !== 'data-loss');
  const writes = effects.some((effect) => effect.kind === 'write' || appliesPatch(effect))
    ? await (await import('./command-writes.ts')).commandWritePlans(state, effects, setting)
    : [];
  return joined([{ acts, objections }, scriptPlan(examination, setting), ...writes]);
}
