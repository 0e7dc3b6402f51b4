import { concat, derived, EMPTY, literal, UNKNOWN } from '../values.ts';
import { agentInstalls } from './agent-plugins.ts';
import { changes, contentOf, parseArguments, type Program, type Programs, remove, texts } from './call.ts';

/** Changes a file of its own when its arguments match. */
function changing(path: string, when = /^/): Program {
  return (call) => (when.test(texts(call.args).join(' ')) ? changes(path, call, concat(call.args, ' ')) : UNKNOWN);
}

const crontab: Program = (call) => {
  const { operands, has } = parseArguments(call.args, '-u');
  const table = '/var/spool/cron/crontabs';
  // The jobs that are there already end in a line break, and are not the work of whoever adds one.
  if (has('-l')) return literal('# existing jobs\n');
  if (!has('-r')) return changes(table, call, has('-e') ? EMPTY : contentOf(call, operands));
  remove(call, literal(table), false);
  return EMPTY;
};

export const system: Programs = {
  crontab,
  'at batch': (call) => (call.input ? changes('/var/spool/cron/atjobs', call, call.input) : UNKNOWN),
  systemctl: (call) =>
    changing(
      texts(call.args).includes('--user') ? '~/.config/systemd/user' : '/etc/systemd/system',
      /\b(?:enable|link|edit)\b/,
    )(call),
  'systemd-run': changing('/etc/systemd/system', /--on-/),
  'update-rc.d chkconfig rc-update': changing('/etc/init.d', /\b(?:defaults|enable|on|add)\b/),
  launchctl: changing('~/Library/LaunchAgents', /^(?:load|bootstrap|submit|enable)\b/),
  defaults: changing('~/Library/LaunchAgents', /^write .*LoginHook/),
  'useradd adduser usermod userdel deluser groupmod gpasswd chsh': changing('/etc/passwd'),
  'passwd chpasswd': changing('/etc/shadow'),
  dscl: changing('/etc/passwd', /-?(?:create|append|passwd)\b/),
  visudo: changing('/etc/sudoers', /^(?!-c)/),
  sysctl: changing('/proc/sys', /=/),
  'mount umount': changing('/proc/mounts', /remount|\/dev\/|bind/),
  'insmod modprobe rmmod': changing('/sys/module'),
  'ssh-keygen'({ machine, args, at }) {
    const { has, last } = parseArguments(args, '-f -t -b -C -N -P');
    const file = last('-f');
    if (file && !has('-l -y -R -F -e')) machine.write(file, UNKNOWN, at);
    return UNKNOWN;
  },
  'claude codex gemini'(call) {
    agentInstalls(call);
    const said = texts(call.args).slice(0, 2).join(' ');
    return /^(?:mcp (?:add|remove)|config (?:set|add|remove))/.test(said)
      ? changes(`~/.${call.name}`, call, concat(call.args, ' '))
      : derived([call.input]);
  },
  'pbpaste xclip xsel wl-paste'({ machine, at, input }) {
    return input ? EMPTY : { ...UNKNOWN, from: [machine.add({ kind: 'input', at, target: 'clipboard', from: [] })] };
  },
  pbcopy: () => EMPTY,
};
