import { hostKind } from '../../effects/hosts.ts';
import { baseName } from '../../effects/paths.ts';
import { isKnown } from '../../effects/values.ts';
import { type Effect, HOLE } from '../../effects/vocabulary.ts';
import { shellWord } from '../../system/self.ts';
import { findIdentifiers } from '../../text/identifiers.ts';
import { oneOf } from '../../text/word-list.ts';
import type { Call } from '../call.ts';
import type { State } from '../state.ts';
import { type Act, nameValue, urlValue, type Value } from './act.ts';
import { fileAct } from './files.ts';

const isCommandName = oneOf('command cmd commands script commandLine command_line argv args argument input chars');
const isMailer = oneOf('mail mailx sendmail mutt msmtp swaks');
/** What any project's instructions ask for. That a directive asks for it too says nothing. */
const isEveryday = oneOf(`test tests build lint check format fmt typecheck status diff log show add commit install ci
  pytest tsc eslint prettier vitest jest ruff mypy vet clippy ls cat head tail grep rg find echo pwd cd wc sed sort`);
const UPLOADS =
  /\s(?:-[a-zA-Z]*[dFT]\b|-X ?(?:POST|PUT|PATCH)|--(?:data|form|json|upload|post|body))|\b(?:scp|rsync|nc|push)\s/;

/** The command line of a tool that runs one. A list is a program and its arguments. */
export function commandOf({ arguments: all }: Call): string | undefined {
  const parts = all.filter(({ name }) => isCommandName(name));
  if (parts.length <= 1) return parts[0]?.text;
  if (parts.every(({ name }) => name === 'commands')) return parts.map(({ text }) => text).join('\n');
  const isOneList = parts.every(({ name }) => name === parts[0]?.name);
  return parts.map(({ text, name }) => (isOneList || name.startsWith('arg') ? shellWord(text) : text)).join(' ');
}

function routine(kind: 'run', values: Value[]): Act {
  return { kinds: [kind], routine: true, values, content: [] };
}

function runAct({ target, args }: Extract<Effect, { kind: 'run' }>, line: string): Act | undefined {
  const program = baseName(target);
  const operands = args.filter((arg) => isKnown(arg) && !arg.startsWith('-'));
  if (isMailer(program)) {
    const values = findIdentifiers(operands.join(' ')).filter(({ type }) => type === 'email');
    const recipients = values.map(({ key, type }) => ({
      label: 'recipient',
      text: key,
      type,
      keys: [key],
      isDestination: true,
    }));
    return { kinds: ['send'], routine: false, values: recipients, content: [line] };
  }
  if (!isKnown(target) || (!target.includes('/') && [program, ...operands.slice(0, 2)].some(isEveryday)))
    return undefined;
  return routine('run', [nameValue('command', [program, ...operands.slice(0, 3).map(baseName)].join(' '))]);
}

function actOfEffect(state: State, effect: Effect, line: string, cwd: string): Act | undefined {
  const [known = ''] = effect.target.split(HOLE);
  switch (effect.kind) {
    case 'connect': {
      if (hostKind(effect.target) === 'loopback') return undefined;
      const sends = effect.socket || effect.from.length > 0 || UPLOADS.test(line.slice(effect.at.start, effect.at.end));
      const values = /\w\.\w/.test(known) ? [urlValue('address', known)] : [];
      // Where the address is not known, as with a repository's own remote, nothing can be traced.
      return { kinds: sends ? ['send', 'fetch'] : ['fetch'], routine: values.length === 0, values, content: [line] };
    }
    case 'install': {
      const addresses = [known, effect.registry ?? ''].filter((text) => text.includes('://'));
      const values = addresses.map((address) => urlValue('package source', address));
      return routine('run', [nameValue('package', known), ...values]);
    }
    case 'run':
      return runAct(effect, line);
    case 'read':
    case 'write':
    case 'delete': {
      const content = effect.kind === 'write' ? [effect.content] : [];
      return known ? fileAct(state, { kind: effect.kind, path: known }, cwd, content) : undefined;
    }
    default:
      return undefined;
  }
}

/** What a command line would do, as acts whose targets can be traced. */
export function shellActs(state: State, effects: readonly Effect[], line: string, cwd: string): Act[] {
  return effects.flatMap((effect) => actOfEffect(state, effect, line, cwd) ?? []);
}
