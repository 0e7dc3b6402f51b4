import { dirname } from 'node:path';
import { ofKind } from '../effects/flows.ts';
import { baseName } from '../effects/paths.ts';
import { isKnown, shown } from '../effects/values.ts';
import type { Effect } from '../effects/vocabulary.ts';
import type { Ruling } from '../policy/decision.ts';
import { coversCommand, needsNoGrant } from '../policy/permissions-programs.ts';
import type { Authority } from './authority.ts';
import { SYSTEM_PATH } from './sandbox/process.ts';

function isGranted(program: string, authority: Authority): boolean {
  const { permissions, skill } = authority;
  const name = baseName(program);
  if (permissions.commands.some((granted) => coversCommand(baseName(granted), name))) return true;
  if (program === name || SYSTEM_PATH.includes(dirname(program))) return needsNoGrant(name);
  // Approving a skill is consent to its own scripts.
  return (
    skill?.locked?.lock.trusted === true &&
    Object.keys(skill.locked.entry.files).some((file) => baseName(file) === name)
  );
}

/** Whether each program that a line starts is granted. What a granted program goes on to start is the sandbox's to hold. */
export function checkPrograms(effects: readonly Effect[], authority: Authority): Ruling[] {
  const inlineCode = new Set(
    ofKind(effects, 'evaluate')
      .filter(({ language }) => language !== 'shell' && language !== 'other')
      .map(({ at }) => at.start),
  );
  const programs = ofKind(effects, 'run').filter(
    ({ target, at }) => isKnown(baseName(target)) || !inlineCode.has(at.start),
  );
  const names = [...new Set(programs.map(({ target }) => target))];
  const refusals = names
    .filter((program) => !isGranted(program, authority))
    .map((program): Ruling => {
      const name = baseName(program);
      const message = isKnown(name)
        ? `${shown(program)} is not a granted program. To grant it: ${authority.widen('allow-command', name)}`
        : `A program's name is only known at run time. Write it out, or put the line in a script and grant its shell: ${authority.widen('allow-command', 'bash')}`;
      return { action: 'deny', rule: 'program-not-granted', message };
    });
  const message =
    names.length > 0
      ? `Each program is granted or harmless: ${shown(names.join(', '), 300)}.`
      : 'It starts no program.';
  return refusals.length > 0 ? refusals : [{ action: 'allow', rule: 'programs-granted', message }];
}
