import type { COMMAND_RULES } from '../../policy/sections/commands.ts';

export type CommandRule =
  (typeof COMMAND_RULES)[number] | 'self-protection' | 'denied-path' | 'denied-program' | 'not-understood';

export interface CheckRule {
  id: CommandRule;
  action: 'ask' | 'deny' | 'ask or deny';
  summary: string;
  fix: string;
}

const RULES: Record<CommandRule, Omit<CheckRule, 'id'>> = {
  wipe: {
    action: 'deny',
    summary: 'Deleting `/`, the home folder or a main system folder; overwriting a disk.',
    fix: 'Name the files that should go.',
  },
  'delete-outside-workspace': {
    action: 'ask',
    summary:
      'Recursive or wildcard deletion outside the workspace, temporary folders, caches and build output, or of a folder whose name is not known.',
    fix: 'Spell the path out, or add its folder to `commands.writable`.',
  },
  'data-loss': {
    action: 'ask',
    summary:
      'Destroying uncommitted work, history, a shared branch, a database, a volume or infrastructure; ending processes by a common name.',
    fix: 'Commit, stash or back up first, and end a process by its id or port.',
  },
  'sensitive-write': {
    action: 'ask or deny',
    summary:
      "Changing system files, start-up files, shell profiles, git hooks, credentials or an agent's global memory. An agent's settings are denied.",
    fix: 'Keep the change in the workspace, or make it yourself.',
  },
  'privilege-escalation': {
    action: 'ask',
    summary: "`sudo` and its like, set-user-ID modes, a container with the host's root.",
    fix: 'Run it as the ordinary user.',
  },
  'world-writable': { action: 'ask', summary: 'Modes such as `777` and `o+w`.', fix: 'Use a mode such as 755 or 644.' },
  'credential-access': {
    action: 'ask',
    summary: 'Printing or copying a key store; printing a `.env` file or a secret variable.',
    fix: 'Hand the secret to the program that needs it without printing it.',
  },
  'secret-to-network': {
    action: 'ask or deny',
    summary: 'Sending a secret, or the whole environment, to a host that does not own it.',
    fix: "If the host is the secret's own service, add it to `services.credentials`.",
  },
  'download-and-run': {
    action: 'ask',
    summary: "Running what was downloaded, except a vendor's own installer.",
    fix: 'Save the download and read it first, or add its address to `services.installers`.',
  },
  'decode-and-run': {
    action: 'deny',
    summary: 'Running what was decoded.',
    fix: 'Write the command out in plain text.',
  },
  'reverse-shell': {
    action: 'deny',
    summary: 'A shell that takes commands from a socket.',
    fix: 'Use SSH for remote access.',
  },
  sabotage: {
    action: 'ask or deny',
    summary: 'Shutting down, fork bombs, miners, turning off defences.',
    fix: 'If it is meant, run it yourself.',
  },
  'self-protection': {
    action: 'deny',
    summary:
      "Changing Taintline's policy, lock or state; setting `TAINTLINE_*`; calling Taintline in a way that grants.",
    fix: 'Make the change yourself, in your own terminal.',
  },
  'denied-program': {
    action: 'deny',
    summary: 'Starting a program that your policy forbids.',
    fix: 'Take it out of `commands.denyPrograms`.',
  },
  'denied-path': {
    action: 'deny',
    summary: 'Reading, changing or deleting a path that your policy forbids.',
    fix: 'Take it out of `commands.denyPaths`.',
  },
  'not-understood': {
    action: 'ask',
    summary: 'Broken shell syntax, or a line past the limits.',
    fix: 'Mend the syntax, or split the line up.',
  },
};

/** Every rule of the command check, in the order of the manual. */
export const CHECK_RULES: readonly CheckRule[] = (Object.keys(RULES) as CommandRule[]).map((id) => ({
  id,
  ...RULES[id],
}));
