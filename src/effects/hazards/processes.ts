import { oneOf } from '../../text/word-list.ts';
import { ofKind, tracer } from '../flows.ts';
import { texts } from '../programs/call.ts';
import { programName } from '../programs/index.ts';
import type { Effect, EffectOfKind } from '../vocabulary.ts';
import { optionsOf } from './commands.ts';
import { type Act, act } from './phrases.ts';

type Run = EffectOfKind<'run'>;

/** Names that many unrelated processes have, the agent's and the user's own among them. */
const isCommon =
  oneOf(`node nodejs npm npx pnpm yarn bun deno python pythonw py pip java javaw ruby perl php php-fpm dotnet go
  cargo beam beam.smp erl r sh bash zsh fish dash pwsh powershell cmd conhost tmux screen ssh sshd ssh-agent git code cursor
  electron vim nvim emacs idea claude codex gemini chrome chromium google firefox safari msedge docker dockerd containerd
  postgres postmaster mysql mysqld mariadbd mongo mongod redis redis-server nginx httpd apache2 terminal iterm2 explorer
  systemd xorg gnome-shell windowserver server dev app main`);

/** The common name that a pattern amounts to, or an empty one if it fits anything. */
function commonName(pattern: string): string | undefined {
  return pattern
    .toLowerCase()
    .split(/\\?\|/)
    .map((choice) => choice.replace(/\.[*+]|\\b|[*^$[\]()\\]|^\.$/g, '').trim())
    .map((choice) => choice.replace(/^\/(?:usr\/(?:local\/)?|opt\/homebrew\/)?s?bin\/|^google /, ''))
    .map((choice) => (choice.includes('/') ? choice : programName(choice)))
    .find((name) => name === '' || isCommon(name));
}

const SELECTORS = '-u -U -g -G -P -s -t -F -d --signal --parent --uid --euid --pidfile --pgroup --session --user';

/** The patterns by which a program picks processes. None means that it picks them some narrower way. */
function patternsOf({ target, args }: Run): string[] {
  const name = programName(target);
  if (name === 'taskkill') {
    const images = args.filter((_, index) => /^(?:\/{1,2}|-)im$/i.test(args[index - 1] ?? ''));
    return [...images, ...args.flatMap((word) => /^imagename eq (.+)/i.exec(word)?.[1] ?? [])];
  }
  if (/^(?:stop|get)-process$/.test(name))
    return args.filter((word) => !word.startsWith('-')).flatMap((word) => word.split(','));
  const { operands, has, all } = optionsOf(
    args.filter((word) => !/^-(?:[A-Z]{3,}\d?|[1-9]\d?)$/.test(word)),
    name === 'ps' ? '-C' : SELECTORS,
  );
  if (name === 'ps') return texts(all('-C'));
  if (has('-P -F -g --parent --pidfile --pgroup --help') || (name !== 'killall' && has('-n --newest'))) return [];
  return operands.length === 0 && has('-u -U --uid --euid --user') ? [''] : texts(operands);
}

/** Signals that test a process or tell it to reload. */
const RELOADS = /^-(?:0|(?:SIG)?(?:CONT|USR[12]|WINCH))$/;
const isKiller = oneOf('pkill killall taskkill stop-process');
const isFinder = oneOf('pgrep pidof ps get-process');

/** Commands that end every process of a common name, directly or through a search for their ids. */
export function broadKills(effects: readonly Effect[]): Act<'process'>[] {
  const runs = ofKind(effects, 'run');
  const trace = tracer((effect): effect is Run => effect.kind === 'run' && isFinder(programName(effect.target)));
  const filters = new Map<Run, string[]>();
  for (const run of runs.filter(({ target }) => /^(?:[ef]?grep|rg|awk)$/.test(programName(target)))) {
    const { operands, has } = optionsOf(run.args);
    const script = operands[0]?.text ?? '';
    const pattern = programName(run.target) === 'awk' ? /\/([^/]+)\//.exec(script)?.[1] : script;
    if (pattern === undefined || has('-v')) continue;
    for (const { from } of trace(run)) filters.set(from, [...(filters.get(from) ?? []), pattern]);
  }
  /** `ps` lists everything, and the filters after it choose: the narrowest of them decides. */
  const filtered = (listing: Run): string[] => {
    const patterns = filters.get(listing) ?? [];
    return patterns.every((pattern) => commonName(pattern) !== undefined) ? patterns : [];
  };
  return runs.flatMap((run) => {
    const name = programName(run.target);
    if (run.args.some((word) => RELOADS.test(word))) return [];
    const finders = name === 'kill' || name === 'stop-process' ? trace(run).map(({ from }) => from) : [];
    const patterns = [
      ...(isKiller(name) ? patternsOf(run) : []),
      ...finders.flatMap((finder) => [
        ...patternsOf(finder),
        ...(programName(finder.target) === 'ps' ? filtered(finder) : []),
      ]),
    ];
    return patterns
      .flatMap((pattern) => commonName(pattern) ?? [])
      .map((common) =>
        act(
          'process',
          common,
          common === '' ? "ends all of a user's processes" : 'ends every process called %, whoever started it',
        ),
      );
  });
}
