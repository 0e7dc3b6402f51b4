import { HOLE } from '../../vocabulary.ts';
import { absorb, ANY, blend, each, fromValue, isNamed, joined, NONE, numberOf, text, thing } from '../machine/data.ts';
import type { Behaviour, Call, Datum } from '../machine/types.ts';
import { reporter } from '../machine/state.ts';
import { standardInput } from './inputs.ts';
import { arg, option, subject, type Pick } from './table.ts';

/** The path that a value names, be it text or an open file. */
function pathOf(datum: Datum): Datum {
  return datum.kind === 'thing' && datum.name === 'file' ? (datum.subject?.[0] ?? ANY) : datum;
}

export function readFile(call: Call, path: Datum): Datum {
  const { analysis, at } = reporter(call);
  return each(pathOf(path), (one) =>
    numberOf(one) === 0 || one.text === '/dev/stdin' ? standardInput(call) : fromValue(analysis.read(one, at)),
  );
}

export function writeFile(call: Call, path: Datum, content: Datum, append = false): Datum {
  const { analysis, at } = reporter(call);
  return each(pathOf(path), (one) => {
    analysis.write(one, content, at, append);
    return NONE;
  });
}

export function reads(path: Pick): Behaviour {
  return (call) => readFile(call, path(call));
}

export function writes(path: Pick, content: Pick, append = false): Behaviour {
  return (call) => writeFile(call, path(call), content(call), append);
}

export function copies(from: Pick, to: Pick): Behaviour {
  return (call) => {
    writeFile(call, to(call), readFile(call, from(call)));
    return to(call);
  };
}

export function deletes(path: Pick, recursive?: boolean): Behaviour {
  return (call) => {
    const { analysis, at } = reporter(call);
    const deep = recursive ?? option(call, 'recursive', 'recurse') !== NONE;
    return each(path(call), ({ text: target, from }) => {
      analysis.add({ kind: 'delete', at, target, from, recursive: deep });
      return NONE;
    });
  };
}

export function changesMode(path: Pick, mode: Pick): Behaviour {
  return (call) => {
    const { analysis, at } = reporter(call);
    const bits = mode(call);
    analysis.add({
      kind: 'chmod',
      at,
      target: path(call).text,
      from: [],
      mode: numberOf(bits)?.toString(8) ?? bits.text,
    });
    return NONE;
  };
}

/** An open file counts as read at once, since it can be handed to a library that reads it. */
export function openFile(call: Call, path: Datum, mode: string): Datum {
  if (/[awx]/.test(mode)) return thing('file', [], [pathOf(path), text(mode), ANY]);
  const content = readFile(call, path);
  return thing('file', content.from, [pathOf(path), text(mode), content]);
}

export function opens(path: Pick, mode: Pick): Behaviour {
  return (call) => openFile(call, path(call), mode(call).text);
}

export const fileContent: Behaviour = (call) => {
  const content = subject(2)(call);
  return content === ANY ? readFile(call, subject()(call)) : content;
};

/** The first write to a file that was opened for writing replaces it, and each later one adds to it. */
export function writeHandle(call: Call, file: Datum, content: Datum): Datum {
  const [path = ANY, mode = ANY] = file.kind === 'thing' ? (file.subject ?? []) : [];
  if (file.kind === 'thing') file.subject = [path, text('a'), ANY];
  return writeFile(call, path, content.kind === 'list' ? joined(content.items) : content, mode.text.includes('a'));
}

export function opensArchive(path: Pick, mode: Pick): Behaviour {
  return (call) => {
    const source = path(call);
    const held = source.kind === 'thing' || /^[awx]/.test(mode(call).text) ? source : readFile(call, source);
    return thing('archive', held.from, [source]);
  };
}

/** Adds a file, a folder or data to an archive, which is itself a file or a buffer. */
export const addsToArchive: Behaviour = (call) => {
  const isData = /(?:writestr|append|addFile)$/.test(call.name);
  const content = blend(isData ? call.args : [readFile(call, arg(call, 0, 'name', 'filename'))]);
  const target = subject()(call);
  absorb(call.receiver, content);
  if (target.kind === 'thing' && !isNamed(target, 'file')) absorb(target, content);
  else if (target !== NONE) writeFile(call, target, content, true);
  return call.receiver;
};

export function unpack(call: Call, folder: Datum, { from }: Datum): Datum {
  const { analysis, at } = reporter(call);
  const target = folder === NONE ? '.' : folder.text;
  analysis.add({ kind: 'write', at, target, from, content: HOLE, append: false, tree: true });
  return NONE;
}
