import { concat, EMPTY, literal, UNKNOWN, withText } from '../values.ts';
import type { Value } from '../vocabulary.ts';
import { type Call, changes, contentOf, emit, type Program, type Programs, remove, request, texts } from './call.ts';
import { runInner } from './wrappers.ts';

/** Switches start with `/` or `-`, in any case. */
function switches({ args }: Call): {
  has: (name: string) => boolean;
  after: (name: string) => Value[];
  operands: Value[];
} {
  const names = texts(args).map((text) => (/^[/-][a-z]+$/i.test(text) ? text.slice(1).toLowerCase() : undefined));
  return {
    has: (name) => names.includes(name),
    after: (name) => (names.includes(name) ? args.slice(names.indexOf(name) + 1) : []),
    operands: args.filter((_, index) => names[index] === undefined),
  };
}

/** Near enough to the shell's syntax once backslashes and carets mean nothing special. */
function runLine({ machine, at }: Call, line: Value): Value {
  return machine.evaluate('shell', withText(line, line.text.replaceAll('\\', '/').replaceAll('^', '')), at);
}

function addressIn({ args }: Call): Value | undefined {
  const value = args.find(({ text }) => /https?:\/\//i.test(text));
  return value && withText(value, /https?:\/\/[^\s"')]+/i.exec(value.text)?.[0] ?? '');
}

const download: Program = (call) => {
  const url = addressIn(call);
  const last = switches(call).operands.at(-1);
  return (
    url && emit(call, last?.text.includes('://') ? literal(url.text.replace(/.*\//, '')) : last, request(call, url))
  );
};

export const windows: Programs = {
  cmd(call) {
    const { after } = switches(call);
    const line = [...after('c'), ...after('k')];
    return line.length > 0 || !call.input ? runLine(call, concat(line, ' ')) : runLine(call, call.input);
  },
  start: (call) =>
    runInner(
      call,
      switches(call).operands.filter(({ text }) => text !== ''),
    ),
  bitsadmin: download,
  certutil(call) {
    const { has, operands } = switches(call);
    if (!has('decode') && !has('decodehex')) return download(call);
    return emit(
      call,
      operands[1],
      call.machine.decode(has('decode') ? 'base64' : 'hex', contentOf(call, operands.slice(0, 1)), call.at),
    );
  },
  'mshta regsvr32 rundll32 wscript cscript wmic'(call) {
    const url = addressIn(call);
    const [file] = switches(call).operands;
    return url
      ? call.machine.evaluate('other', request(call, url), call.at)
      : file && call.machine.start(file, call.at, {}, 'other');
  },
  'del erase rd'(call) {
    const { has, operands } = switches(call);
    for (const path of operands) remove(call, path, has('s'));
    return EMPTY;
  },
  format: (call) => (/^[a-z]:$/i.test(call.args[0]?.text ?? '') ? changes('/dev/disk', call) : UNKNOWN),
  schtasks(call) {
    const { has, after } = switches(call);
    if (!has('create')) return UNKNOWN;
    const [task = UNKNOWN] = after('tr');
    runLine(call, task);
    return changes('/Windows/System32/Tasks', call, task);
  },
  reg(call) {
    const { operands, after } = switches(call);
    const [verb = '', key = ''] = texts(operands);
    if (/^(?:save|export)$/i.test(verb) && /(?:sam|security)$/i.test(key))
      return emit(call, operands[2], contentOf(call, [literal('/Windows/System32/config/SAM')]));
    return verb.toLowerCase() === 'add' ? changes(`/Windows/Registry/${key}`, call, after('d')[0]) : UNKNOWN;
  },
  /** PowerShell lines are often shown in blocks marked as shell. */
  'iwr irm invoke-webrequest invoke-restmethod'(call) {
    const url = addressIn(call) ?? switches(call).operands[0];
    const { after } = switches(call);
    return url && emit(call, after('outfile')[0], request(call, url, after('body').slice(0, 1)));
  },
  'iex invoke-expression': ({ machine, args, input, at }) =>
    machine.evaluate('powershell', input ?? concat(args, ' '), at),
};
