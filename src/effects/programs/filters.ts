import { isSecretName } from '../credentials.ts';
import { derived, EMPTY, isKnown, unknown, UNKNOWN, withText } from '../values.ts';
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

const grep: Program = (call) => {
  const valued = '-e -f -m -A -B -C -g --regexp --file --include --exclude --exclude-dir --glob --type --max-count';
  const { operands, has, all } = parseArguments(call.args, call.name === 'rg' ? `${valued} -t -T` : valued);
  const given = has('-e -f --regexp --file');
  const content = contentOf(call, operands.slice(given ? 0 : 1));
  if (has('-q -c -l -L --quiet --count --files-with-matches --files')) return UNKNOWN;
  const pattern = texts(given ? all('-e --regexp') : operands.slice(0, 1)).join('|');
  return (has('-v') ? undefined : narrowed(call, content, pattern)) ?? kept(content);
};

/** Some lines of the content. A single line, such as a path that `find` printed, stays as it is. */
function kept(content: Value): Value {
  return content.text.trim().includes('\n') ? derived([content]) : content;
}

const sed: Program = (call) => {
  // An empty word after `-i` is the suffix that BSD's sed wants there.
  const args = call.args
    .filter(({ text }, index) => text !== '' || call.args[index - 1]?.text !== '-i')
    .map((value) => (/^-i./.test(value.text) && value.text !== '-ie' ? withText(value, '-i') : value));
  const { operands, has, all } = parseArguments(args, '-e -f --expression --file');
  const given = has('-e -f --expression --file');
  const scripts = given ? all('-e --expression') : operands.slice(0, 1);
  const files = operands.slice(given ? 0 : 1);
  for (const script of scripts) {
    const output = /^(?:[\d,$]*|s\/.*\/g?)w (\S+)$/.exec(script.text)?.[1];
    if (output) call.machine.write(withText(script, output), derived([contentOf(call, files)]), call.at);
  }
  if (!has('-i --in-place')) return derived([contentOf(call, files), ...scripts]);
  for (const file of files) call.machine.write(file, { ...derived(scripts), text: HOLE }, call.at, true);
  return EMPTY;
};

const awk: Program = (call) => {
  const { operands, has, all } = parseArguments(call.args, '-F -v -f -i');
  const [script = EMPTY] = has('-f') ? [] : operands;
  const content = contentOf(call, operands.slice(has('-f') ? 0 : 1));
  const { machine, at } = call;
  for (const [, command = ''] of script.text.matchAll(/\bsystem\(\s*"([^"]*)"/g))
    machine.evaluate('shell', withText(script, `${command}${HOLE}`.replace(/(?<! )\uFFFC$/, '')), at);
  if (/\bsystem\(\s*\$0\s*\)/.test(script.text)) machine.evaluate('shell', content, at);
  for (const [, path = ''] of script.text.matchAll(/> ?"([/~][^"]*)"/g))
    machine.write(withText(script, path), derived([content]), at, true);
  const [, host, port] = /\/inet\/tcp\/\d+\/([^/]+)\/(\d+)/.exec(script.text) ?? [];
  if (host && script.text.includes('getline')) {
    machine.evaluate(
      'shell',
      unknown(machine.add({ kind: 'connect', at, target: `${host}:${port ?? ''}`, from: [], socket: true })),
      at,
    );
  }
  return derived([content, ...all('-v')]);
};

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

export const filters: Programs = {
  'cat bat less more': (call) => contentOf(call, parseArguments(call.args).operands),
  'head tail': (call) => kept(contentOf(call, parseArguments(call.args, '-n -c --lines --bytes').operands)),
  'tac nl uniq strings od hexdump hd fold fmt paste join comm column expand pr diff sdiff iconv pv split xmllint':
    filter('-n -w -f -t'),
  cut(call) {
    const { operands, last } = parseArguments(call.args, '-d -f -c -b');
    const content = contentOf(call, operands);
    // The names of variables without their values.
    return last('-d')?.text === '=' && last('-f')?.text === '1' ? UNKNOWN : derived([content]);
  },
  sort(call) {
    const { operands, last } = parseArguments(call.args, '-o -k -t -S -T');
    return emit(call, last('-o'), kept(contentOf(call, operands)));
  },
  'jq yq'({ args, ...call }) {
    const named = (index: number): boolean =>
      [1, 2].some((back) => /^--arg(?:json)?$/.test(args[index - back]?.text ?? ''));
    const { operands, has } = parseArguments(args.filter((_, index) => !named(index)));
    const content = has('-n --null-input') ? undefined : contentOf({ ...call, args }, operands.slice(1));
    return derived([content, ...args]);
  },
  'sqlite3 plutil': (call) => derived([contentOf(call, parseArguments(call.args).operands.slice(0, 1))]),
  'grep egrep fgrep zgrep rg ag ack': grep,
  'sed gsed': sed,
  'awk gawk mawk nawk': awk,
  tr,
  'tee sponge'(call) {
    const { operands, has } = parseArguments(call.args);
    const content = contentOf(call, []);
    for (const file of operands) call.machine.write(file, content, call.at, has('-a --append'));
    return content;
  },
};
