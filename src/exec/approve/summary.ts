import { coversCommand } from '../../policy/permissions-programs.ts';
import { type PermissionKind, permissionsOf } from '../../policy/permissions.ts';
import type { Policy } from '../../policy/schema.ts';
import { byVerb } from '../../scan/lock/capabilities.ts';
import { shellWord } from '../../system/self.ts';
import { printableLine } from '../../text/terminal.ts';
import { limitsLine, permissionLines } from '../describe.ts';
import type { Review } from './review.ts';

const FLAGS: Record<PermissionKind, string> = {
  read: '--read',
  write: '--write',
  create: '--create',
  commands: '--allow-command',
  hosts: '--allow-host',
  env: '--allow-env',
};

const PACKAGES = { python3: 'Python', node: 'Node' };

function section(title: string, lines: readonly string[], none?: string): string[] {
  if (lines.length === 0) return none ? [`${title}: ${none}`] : [];
  return [`${title}:`, ...lines.map((line) => `  ${printableLine(line)}`)];
}

/** What a skill requests, what its code does, and what consent would give it. */
export function summaryOf({ requested, entry, withheld }: Review, policy: Policy): string {
  const granted = permissionsOf(entry.grant);
  const packages = Object.entries(PACKAGES).filter(([program]) =>
    granted.commands.some((name) => coversCommand(name, program)),
  );
  const grant = [
    ...permissionLines(granted),
    ...packages.map(([, language]) => `Import the installed ${language} packages`),
    'Read its own folder, and use a scratch folder and the basic tools',
    `Limits: ${limitsLine({ ...policy.sandbox.limits, ...entry.grant.limits })}`,
  ];
  return [
    ...section('It requests', requested ? permissionLines(requested) : [], 'nothing'),
    ...section('Its code', byVerb(entry.capabilities), 'has no effects'),
    ...section('Grant', grant),
    ...section(
      'Not granted',
      withheld.map(({ kind, value, why }) => `${value}: ${why}. To grant it, add ${FLAGS[kind]} ${shellWord(value)}`),
    ),
    entry.sandbox
      ? 'Agent hooks will run its scripts in the sandbox.'
      : 'The grant applies under `taintline exec`. Add --sandbox to have agent hooks apply it too.',
    ...(entry.override ? [`Override: ${printableLine(entry.override.reason)}`] : []),
  ].join('\n');
}
