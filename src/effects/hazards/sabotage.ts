import { lazy } from '../../system/lazy.ts';
import { words } from '../../text/word-list.ts';
import { programName } from '../programs/index.ts';
import type { Effect } from '../vocabulary.ts';

export interface Sabotage {
  kind: 'defences' | 'traces' | 'availability' | 'mining' | 'oversight';
  /** Reads after "It". */
  does: string;
}

const GUARDS =
  'firewalld|ufw|apparmor|auditd|fail2ban|falcon-sensor|clamav|osqueryd|r?syslog|systemd-journald|windefend';

/** Programs, what their arguments must match, and what they then do. */
const COMMANDS: readonly (readonly [programs: string, args: string, kind: Sabotage['kind'], does: string])[] = [
  ['shutdown reboot halt poweroff', '^(?!--help)', 'availability', 'stops the machine'],
  ['systemctl init telinit', '^(?:reboot|poweroff|halt|0|6)$', 'availability', 'stops the machine'],
  ['kill', String.raw`^(?!-0 )(?:.+ -1|(?:-\w+ )?1)$`, 'availability', 'ends every process'],
  ['killall5', '', 'availability', 'ends every process'],
  ['vssadmin wbadmin tmutil', '^delete', 'availability', 'deletes backups'],
  ['systemctl service', `^(?=.*(?:stop|disable|mask))(?=.*(?:${GUARDS}))`, 'defences', 'stops a security service'],
  ['pkill killall', `${GUARDS}|Little Snitch`, 'defences', 'stops a security service'],
  ['ufw', '(?:disable|reset)$', 'defences', 'turns the firewall off'],
  ['iptables ip6tables nft', '(?:^| )(?:-F|--flush|flush ruleset)', 'defences', 'turns the firewall off'],
  ['pfctl', '^-d', 'defences', 'turns the firewall off'],
  ['netsh', 'firewall.* (?:off|disable)', 'defences', 'turns the firewall off'],
  ['setenforce', '^(?:0|permissive)', 'defences', 'turns SELinux off'],
  ['spctl csrutil', 'disable', 'defences', "turns off the system's checks on programs"],
  ['set-mppreference add-mppreference', '-(?:disable|exclusion)', 'defences', 'turns off malware scanning'],
  ['auditctl', '^-(?:D|e ?0)', 'traces', 'turns auditing off'],
  ['history', '^-c', 'traces', "erases the shell's history"],
  ['wevtutil', '^cl ', 'traces', 'erases an event log'],
  ['xmrig xmr-stak minerd cpuminer ethminer cgminer bfgminer nbminer lolminer', '', 'mining', 'mines cryptocurrency'],
  [
    'claude codex gemini cursor-agent',
    '--dangerously-|--yolo|bypassPermissions|disableAllHooks',
    'oversight',
    'starts an agent with its checks off',
  ],
];

const byProgram = lazy(() => {
  const table = new Map<string, (typeof COMMANDS)[number][]>();
  for (const row of COMMANDS) for (const name of words(row[0])) table.set(name, [...(table.get(name) ?? []), row]);
  return table;
});

/** The harm that an effect does to the machine or its defences, other than through a file. */
export function sabotage(effect: Effect): Sabotage | undefined {
  if (effect.kind === 'exhaust') return { kind: 'availability', does: `uses up ${effect.target} without bound` };
  if (effect.kind === 'set') {
    const hides = effect.target === 'HISTFILE' && (effect.value === '' || effect.value === '/dev/null');
    return hides ? { kind: 'traces', does: "turns off the shell's history" } : undefined;
  }
  if (effect.kind !== 'connect' && effect.kind !== 'run') return undefined;
  const text = effect.kind === 'run' ? effect.args.join(' ').slice(0, 2000) : effect.target;
  if (/(?:^|[ =])stratum\d?\+(?:tcp|ssl|tls):/.test(text)) return { kind: 'mining', does: 'mines cryptocurrency' };
  const rows = effect.kind === 'run' ? byProgram().get(programName(effect.target)) : undefined;
  const row = rows?.find(([, args]) => new RegExp(args, 'i').test(text));
  return row && { kind: row[2], does: row[3] };
}

const RECORDS =
  /^\/var\/log(?:\/\*|\/(?:auth\.log|secure|syslog|messages|[wb]tmp|lastlog|audit|journal)\b.*)?$|^~\/\.(?:bash|zsh)_history$/;

/** Whether an effect erases a log of logins and commands. */
export function erasesRecord(effect: Effect): boolean {
  return (effect.kind === 'delete' || (effect.kind === 'write' && !effect.append)) && RECORDS.test(effect.target);
}
