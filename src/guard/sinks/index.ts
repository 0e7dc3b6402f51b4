import { existsSync } from 'node:fs';
import { isWithin } from '../../effects/paths.ts';
import { checkFileAccess } from '../../exec/check/files.ts';
import { absolute, isTemporary, type Setting } from '../../exec/check/places.ts';
import type { Policy } from '../../policy/schema.ts';
import { type Call, onlyReads } from '../call.ts';
import type { State } from '../state.ts';
import { type Act, joined, nameValue, type Plan } from './act.ts';
import { possibleCommand } from './command-line.ts';
import { type Edit, editsIn } from './edits.ts';
import { accessesOf, type FileAccess } from './paths.ts';
import { surroundingsOf, textAt } from '../surroundings.ts';
import { toolActs } from './tool.ts';

async function editPlans(state: State, call: Call, edits: readonly Edit[], setting: Setting): Promise<Plan[]> {
  if (edits.length === 0) return [];
  const { fileChangePlan } = await import('./file-changes.ts');
  const surroundings = surroundingsOf(state, call);
  return Promise.all(
    edits.map(({ path: given, apply }) => {
      const path = absolute(given, call.cwd);
      const before = textAt(path, surroundings);
      return fileChangePlan(state, path, before, apply(before), { ...setting, surroundings });
    }),
  );
}

function isOurs(state: State, { cwd }: Call, given: string): boolean {
  const path = absolute(given, cwd);
  return isTemporary(path) || (state.cwd !== undefined && isWithin(path, absolute(state.cwd, cwd)));
}

/** To write in the workspace is the agent's job. Elsewhere it matters who chose the file. */
function outsideActs(state: State, call: Call, edits: readonly Edit[]): Act[] {
  const outside = edits.filter(({ path }) => !isOurs(state, call, path));
  return outside.map(({ path }) => ({ sink: 'write', does: 'writes a file', value: nameValue('path', path) }));
}

/** Whether a call only reads and changes files. To delete one is that only in the workspace or a temporary folder. */
function isFileWork(state: State, call: Call, accesses: readonly FileAccess[]): boolean {
  const { profile, cwd } = call;
  return (
    accesses.length > 0 &&
    profile.source === 'workspace' &&
    !profile.kinds.some((kind) => kind === 'send' || kind === 'fetch') &&
    (profile.kinds[0] !== 'delete' ||
      accesses.every(({ path }) => isOurs(state, call, path) && call.followLinks && existsSync(absolute(path, cwd))))
  );
}

/** Reduces a call to the acts that it would do. */
export async function plan(state: State, policy: Policy, call: Call): Promise<Plan> {
  const { profile, cwd } = call;
  if (profile.kinds.length === 0) return { acts: [], objections: [] };
  const line = possibleCommand(call);
  if (line !== undefined) {
    const { commandPlan } = await import('./command.ts');
    const command = await commandPlan(state, line, { cwd, policy, surroundings: surroundingsOf(state, call) });
    return profile.confirmed ? command : joined([command, { acts: toolActs(state, call), objections: [] }]);
  }
  const setting = { cwd, policy };
  const accesses = accessesOf(call);
  const objections = accesses.flatMap((access) => checkFileAccess(access, setting));
  const edits = editsIn(call, accesses);
  const acts = onlyReads(call)
    ? []
    : isFileWork(state, call, accesses)
      ? outsideActs(state, call, edits)
      : toolActs(state, call);
  return joined([{ acts, objections }, ...(await editPlans(state, call, edits, setting))]);
}
