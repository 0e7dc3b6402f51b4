import { baseName } from '../../effects/paths.ts';
import { programName } from '../../effects/programs/index.ts';
import { shown } from '../../effects/values.ts';
import type { Effect } from '../../effects/vocabulary.ts';
import type { Ruling } from '../../policy/decision.ts';
import type { Policy } from '../../policy/schema.ts';
import { oneOf } from '../../text/word-list.ts';
import { absolute, followLinks, isInstallation } from './places.ts';
import { ruling } from './rulings.ts';

// Both lists say what is harmless, so that a command or an option added later is refused until it is listed.
const isHarmlessCommand = oneOf('scan check exec rules audit doctor replay explain help');
const isHarmlessOption =
  oneOf(`-c -h -v -V --command --help --version --verbose --skill --format --fail-on-severity --installed
  --cwd --json --since --type --action --risk --session --grep --last --all --summary --project`);
const changesPacks = oneOf('add remove');

/** The names of the started files that are this installation's, whose folder need not be called taintline. */
export function ownProgramNames(started: readonly string[], policy: Policy): ReadonlySet<string> {
  return new Set(started.filter((file) => isInstallation(followLinks(absolute(file, '.'), policy))).map(baseName));
}

function isTaintline(path: string, ownNames: ReadonlySet<string>): boolean {
  return /(?:^|\/)taintline(?:\.cjs|\/dist\/[^/]+)?$/.test(path) || ownNames.has(baseName(path));
}

function taintlineArguments(effect: Effect, ownNames: ReadonlySet<string>): readonly string[] | undefined {
  if (effect.kind !== 'run') return undefined;
  const name = programName(effect.target);
  if (name === 'taintline' || isTaintline(effect.target, ownNames)) return effect.args;
  const script = /^(?:node|bun|deno|tsx)$/.test(name)
    ? effect.args.findIndex((word) => isTaintline(word, ownNames))
    : -1;
  return script < 0 ? undefined : effect.args.slice(script + 1);
}

function grantIn(args: readonly string[]): string | undefined {
  const [command] = args;
  if (command !== undefined && !command.startsWith('-') && !isHarmlessCommand(command)) return command;
  if (command === 'rules' && args.some(changesPacks)) return `rules ${args.find(changesPacks) ?? ''}`;
  return args.find((word, index) => {
    if (args[index - 1] === '-c' || args[index - 1] === '--command') return false;
    return word.startsWith('-') ? !isHarmlessOption(word.split('=', 1)[0] ?? '') : word.startsWith('\uFFFC');
  });
}

/** A guarded agent may use Taintline, but not to grant itself anything, and may not remove it. */
export function selfProtection(effect: Effect, ownNames: ReadonlySet<string>): Ruling[] {
  const refuse = (does: string): Ruling[] => [
    ruling('deny', 'self-protection', `It ${does}. Only the user may do that.`),
  ];
  if (effect.kind === 'set' && effect.target.startsWith('TAINTLINE_')) return refuse(`changes ${shown(effect.target)}`);
  const args = taintlineArguments(effect, ownNames);
  const grant = args && grantIn(args);
  if (grant !== undefined) return refuse(`calls Taintline with "${shown(grant)}", which can change what is allowed`);
  const removes =
    effect.kind === 'run' &&
    effect.args.includes('taintline') &&
    effect.args.some((word) => /^(?:uninstall|remove|rm|un|unlink|disable)$/.test(word));
  return removes && programName(effect.target) !== 'git' ? refuse('removes Taintline') : [];
}
