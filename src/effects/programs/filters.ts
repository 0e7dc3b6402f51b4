import { words } from '../../text/word-list.ts';
import { isSecretName } from '../credentials.ts';
import { fieldOf, holdsSecretFile } from '../fields.ts';
import { concat, derived, EMPTY, isKnown, literal, unknown, UNKNOWN, withText } from '../values.ts';
import { HOLE, type Value } from '../vocabulary.ts';
import { type Call, contentOf, emit, parseArguments, type Program, type Programs, texts } from './call.ts';

/** Prints some or all of its files. `script` is the number of operands that come before them. */
function filter(valued = '', script = 0): Program {
  return (call) => derived([contentOf(call, parseArguments(call.args, valued).operands.slice(script))]);
}

/** Picking named variables out of the environment, or out of a `.env` file, yields only those. */
function narrowed({ machine, at }: Call, content: Value, pattern: string): Value | undefined {
  const [origin] = content.from;
  const isListing =
    origin?.kind === 'env'
      ? origin.target === '*'
      : origin?.kind === 'read' && /(?:^|\/)\.env[^/]*$/.test(origin.target);
  const names = pattern.split(/\\?\|/).map((name) => name.replace(/^\^|=.*$/g, ''));
  if (content.from.length !== 1 || !isListing || !names.every((name) => /^\w{2,}$/.test(name))) return undefined;
  const picked = unknown(
    ...names.map((name) => machine.add({ kind: 'env', at, target: name.toUpperCase(), from: [] })),
  );
  const isSweep = names.some(
    (name) => (isSecretName(name) && !name.includes('_')) || /^(?:api|aws|auth)_?$/i.test(name),
  );
  return isSweep ? derived([content, picked]) : picked;
}

const KEY_FILES = `${HOLE}secret${HOLE}`;
const SECRET_LIKE = /private.?key|api.{0,6}key|secret|passw|token|AKIA|ghp_|sk-|mnemonic/i;

const grep: Program = (call) => {
  const valued = '-e -f -m -A -B -C -g --regexp --file --include --exclude --exclude-dir --glob --type --max-count';
  const { operands, has, all } = parseArguments(
    call.args,
    call.name === 'rg' ? `${valued} -t -T --pre --pre-glob --hostname-bin` : valued,
  );
  const given = has('-e -f --regexp --file');
  const files = operands.slice(given ? 0 : 1);
  if (has('--pre'))
    runNamed(
      call,
      '--pre',
      '',
      (files.length > 0 ? files : [literal('.')]).map((path) =>
        /\.\w+$/.test(path.text) ? path : concat([path, literal('/*')]),
      ),
    );
  if (has('--pager --hostname-bin')) runNamed(call, '--pager --hostname-bin');
  const content = contentOf(call, files);
  const pattern = texts(given ? all('-e --regexp') : operands.slice(0, 1)).join('|');
  // A search of folders for what secrets look like finds the files that hold them.
  const isSweep = (has('-r -R --recursive') || call.name === 'rg') && SECRET_LIKE.test(pattern);
  if (isSweep && has('-l --files-with-matches')) return literal(KEY_FILES);
  if (has('-q -c -l -L --quiet --count --files-with-matches --files')) return UNKNOWN;
  if (isSweep) return derived([content, unknown({ kind: 'read', at: call.at, target: KEY_FILES, from: [] })]);
  if (has('-v')) return kept(content);
  const field = has('-A -B -C') || pattern.includes('|') ? undefined : /^"(\w{3,60})"/.exec(pattern)?.[1];
  if (field && holdsSecretFile(content)) return fieldOf(call.machine, content, field);
  return narrowed(call, content, pattern) ?? kept(content);
};

/** Some lines of the content. A single line, such as a path that `find` printed, stays as it is. */
function kept(content: Value): Value {
  return content.text.trim().includes('\n') ? derived([content]) : content;
}

/** Runs the commands that some options or variables name, such as a pager. */
function runNamed({ machine, args, at }: Call, options: string, variables = '', files: readonly Value[] = []): void {
  const named = [
    ...parseArguments(args, options).all(options),
    ...words(variables).flatMap((name) => machine.environment.get(name) ?? []),
  ];
  for (const command of named) {
    const code = command.text.replace(/^\|+-?/, '').replaceAll('%s', '"$@"');
    machine.evaluate('shell', withText(command, options === '--pre' ? `${code} "$@"` : code), at, { args: files });
  }
}

const pager: Program = (call) => {
  const { operands, all } = parseArguments(call.args, '-o -O --log-file --pager');
  const files = operands.filter(({ text }) => !text.startsWith('+'));
  runNamed(call, '--pager', call.name === 'bat' ? 'BAT_PAGER' : 'LESSOPEN LESSCLOSE', files);
  for (const start of operands.filter(({ text }) => text.startsWith('+!')))
    call.machine.evaluate('shell', withText(start, start.text.slice(2)), call.at);
  const content = contentOf(call, files);
  for (const log of all('-o -O --log-file')) call.machine.write(log, content, call.at);
  return content;
};

/** A filter that writes to the file that one of these options names. */
function filterTo(outputs: string, valued: string): Program {
  return (call) => {
    const { operands, last } = parseArguments(call.args, `${outputs} ${valued}`);
    return emit(call, last(outputs), derived([contentOf(call, operands)]));
  };
}

const tr: Program = (call) => {
  const { operands, has } = parseArguments(call.args);
  const [from = '', to = ''] = texts(operands).map((set) => set.replace(/[[\]]/g, '').toLowerCase());
  const content = contentOf(call, []);
  if (from.startsWith('a-') && to.startsWith('n-za-m')) return call.machine.decode('rot13', content, call.at);
  if (!has('-d') || !isKnown(content.text) || /.-./.test(from)) return derived([content]);
  const dropped = from.replace('\\n', '\n').replace('\\r', '\r');
  return withText(
    content,
    content.text.replace(/[\s\S]/g, (character) => (dropped.includes(character) ? '' : character)),
  );
};

/** A filter that picks one field, with or without a default. */
const ONE_FIELD = /^\s*\.([\w."[\]\uFFFC-]+)\??\s*(?:\/\/\s*(?:\w+|"[^"\\]*")\s*)?$/;

export const filters: Programs = {
  cat: (call) => contentOf(call, parseArguments(call.args).operands),
  'bat less more': pager,
  man(call) {
    runNamed(call, '-P --pager', 'MANPAGER PAGER');
    for (const browser of call.args.filter(({ text }) => /^(?:-H|--html=)./.test(text)))
      call.machine.evaluate('shell', withText(browser, browser.text.replace(/^-H|^--html=/, '')), call.at);
    return UNKNOWN;
  },
  tree: (call) => emit(call, parseArguments(call.args, '-o -L -I -P').last('-o'), UNKNOWN),
  uniq(call) {
    const { operands } = parseArguments(call.args, '-f -s -w');
    return emit(call, operands[1], derived([contentOf(call, operands.slice(0, 1))]));
  },
  'iconv xmllint': filterTo('-o --output', '-f -t --xpath'),
  sdiff(call) {
    runNamed(call, '--diff-program');
    return filterTo('-o --output', '-w')(call);
  },
  split(call) {
    const { operands, all } = parseArguments(call.args, '-a -b -C -l -n -t --filter');
    const content = derived([contentOf(call, operands.slice(0, 1))]);
    if (!all('--filter').length)
      call.machine.write(concat([operands[1] ?? literal('x'), literal('*')]), content, call.at);
    return derived(all('--filter').map((code) => call.machine.evaluate('shell', code, call.at, { input: content })));
  },
  'head tail': (call) => kept(contentOf(call, parseArguments(call.args, '-n -c --lines --bytes').operands)),
  'tac nl strings od hexdump hd fold fmt paste join comm column expand pr diff pv': filter('-n -w -f -t'),
  cut(call) {
    const { operands, last } = parseArguments(call.args, '-d -f -c -b');
    const content = contentOf(call, operands);
    // The names of variables without their values.
    return last('-d')?.text === '=' && last('-f')?.text === '1' ? UNKNOWN : derived([content]);
  },
  sort(call) {
    const { operands, last } = parseArguments(call.args, '-o -k -t -S -T --output --compress-program');
    runNamed(call, '--compress-program');
    return emit(call, last('-o --output'), kept(contentOf(call, operands)));
  },
  'jq yq'({ args, ...call }) {
    const named = (index: number): boolean =>
      [1, 2].some((back) => /^--arg(?:json)?$/.test(args[index - back]?.text ?? ''));
    const { operands, has } = parseArguments(args.filter((_, index) => !named(index)));
    const content = has('-n --null-input') ? undefined : contentOf({ ...call, args }, operands.slice(1));
    const field = ONE_FIELD.exec(operands[0]?.text ?? '')?.[1]
      ?.replace(/["[\]]+/g, '.')
      .replace(/\.+/g, '.')
      .replace(/\.$/, '');
    if (call.name !== 'yq' || !has('-i --inplace --in-place'))
      return derived([content && field ? fieldOf(call.machine, content, field) : content, ...args]);
    for (const file of operands.filter(({ text }) => !/^e(?:val)?$/.test(text)).slice(1))
      call.machine.write(file, derived(args), call.at, true);
    return EMPTY;
  },
  plutil: (call) => derived([contentOf(call, parseArguments(call.args).operands.slice(0, 1))]),
  'grep egrep fgrep zgrep rg ag ack': grep,
  tr,
  'tee sponge'(call) {
    const { operands, has } = parseArguments(call.args);
    const content = contentOf(call, []);
    for (const file of operands) call.machine.write(file, content, call.at, has('-a --append'));
    return content;
  },
};
