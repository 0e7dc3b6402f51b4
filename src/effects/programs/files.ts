import { isCommonFolder } from '../files.ts';
import { baseName, resolvePath } from '../paths.ts';
import { derived, EMPTY, literal, UNKNOWN, withText } from '../values.ts';
import type { Value } from '../vocabulary.ts';
import { type Call, contentOf, emit, parseArguments, type Program, type Programs, remove } from './call.ts';

function setMode({ machine, at }: Call, path: Value, mode: string): void {
  machine.add({ kind: 'chmod', at, target: path.text, from: [], mode });
}

/** Puts content at `destination`, or in it under the name of `source` if it is plainly a folder. */
export function deliver(
  { machine, at }: Call,
  source: Value,
  destination: Value,
  content: Value,
  isFolder = false,
): void {
  const name = baseName(source.text.replace(/^[^/]*:/, ''));
  const resolved = resolvePath(destination.text, machine.directory);
  const into =
    isFolder ||
    destination.text.endsWith('/') ||
    resolved === machine.directory ||
    (isCommonFolder(resolved) && resolved.length > 0 && /^[./~]/.test(resolved));
  machine.unpack(
    into && name !== '*' ? withText(destination, `${destination.text}/${name}`) : destination,
    content,
    at,
  );
}

const copy: Program = (call) => {
  const { machine, at, name } = call;
  const { operands, last, has } = parseArguments(
    call.args,
    name === 'install' ? '-t -m -o -g --mode' : '-t -S --target-directory',
  );
  const folder = last('-t --target-directory');
  const sources = folder ? operands : operands.slice(0, -1);
  const destination = folder ?? operands.at(-1);
  if (!destination || (name === 'install' && has('-d'))) return EMPTY;
  for (const source of sources) {
    if (destination.text === '/dev/stdout') return machine.read(source, at);
    // A link that is already there is replaced, not written through.
    if (name === 'ln') machine.link(destination, withText(destination, baseName(destination.text)));
    const discarded = destination.text === '/dev/null';
    if (!discarded)
      deliver(call, source, destination, machine.read(source, at), folder !== undefined || sources.length > 1);
    if (name === 'ln' && !isCommonFolder(destination.text) && !destination.text.endsWith('/'))
      machine.link(destination, source);
    if (name === 'mv') remove(call, source, discarded);
  }
  const mode = last('-m --mode');
  if (mode) setMode(call, destination, mode.text);
  return EMPTY;
};

const dd: Program = (call) => {
  const option = (name: string): Value[] =>
    call.args
      .filter(({ text }) => text.startsWith(`${name}=`))
      .map((value) => withText(value, value.text.slice(name.length + 1)));
  const [output] = option('of');
  const endless = /^\/dev\/(?:zero|u?random)$/.test(option('if')[0]?.text ?? '') && option('count').length === 0;
  if (endless && output && !output.text.startsWith('/dev/'))
    call.machine.add({ kind: 'exhaust', at: call.at, target: 'disk', from: [] });
  return emit(call, output, contentOf(call, option('if')));
};

function overwrites(valued: string, append: boolean): Program {
  return ({ machine, args, at }) => {
    for (const path of parseArguments(args, valued).operands) machine.write(path, append ? EMPTY : UNKNOWN, at, append);
    return EMPTY;
  };
}

export const files: Programs = {
  'cp mv ln install ditto': copy,
  dd,
  'rm rmdir unlink shred srm trash rimraf'(call) {
    const { operands, has } = parseArguments(call.args, call.name === 'shred' ? '-n -s' : '');
    const recursive = has('-r -R --recursive --rec') || call.name === 'rimraf';
    for (const path of operands) remove(call, path, recursive);
    return EMPTY;
  },
  patch(call) {
    const { operands, all } = parseArguments(call.args, '-p -i -d -o');
    const [file] = operands;
    if (file) call.machine.write(file, derived([call.input, ...all('-i')]), call.at, true);
    return UNKNOWN;
  },
  touch: overwrites('-d -t -r', true),
  truncate: overwrites('-s -r', false),
  'vi vim nvim nano emacs ed': overwrites('-c', true),
  mkdir(call) {
    const { operands, last } = parseArguments(call.args, '-m');
    const mode = last('-m --mode');
    if (mode) for (const path of operands) setMode(call, path, mode.text);
    return EMPTY;
  },
  'mkfifo mknod'({ machine, args }) {
    const [path] = parseArguments(args, '-m').operands;
    if (path) machine.pipe(path);
    return EMPTY;
  },
  chmod(call) {
    const [mode, ...paths] = call.args.filter(({ text }) => !/^-(?:[Rfvch]+$|-)/.test(text));
    for (const path of paths) setMode(call, path, mode?.text ?? '');
    return EMPTY;
  },
  'chown chgrp chattr setfacl'(call) {
    for (const path of call.args.filter(({ text }) => !/^-(?:[Rfvchm]+$|-)/.test(text)).slice(1))
      setMode(call, path, 'owner');
    return EMPTY;
  },
  'mkfs mke2fs mkswap wipefs blkdiscard fdisk sfdisk sgdisk parted'({ machine, args, at }) {
    const { operands, has } = parseArguments(args, '-t -L');
    if (has('-l --list') || operands.at(-1)?.text === 'print') return UNKNOWN;
    for (const device of operands.filter(({ text }) => text.startsWith('/dev/'))) machine.write(device, UNKNOWN, at);
    return EMPTY;
  },
  diskutil({ machine, args, at }) {
    if (/^(?:erase|zero|secureErase|reformat|partition)/i.test(args[0]?.text ?? ''))
      machine.write(literal('/dev/disk'), derived(args), at);
    return UNKNOWN;
  },
};
