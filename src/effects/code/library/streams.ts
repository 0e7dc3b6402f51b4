import { absorb, each, NONE } from '../machine/data.ts';
import type { Behaviour, Call, Datum } from '../machine/types.ts';
import { writeHandle } from './files.ts';
import { send } from './network.ts';
import { feed, prints } from './processes.ts';
import type { Pick } from './table.ts';

/** Writes to whatever the stream is: a file, a connection, a process, the output or a buffer. */
export function pour(call: Call, stream: Datum, data: Datum): Datum {
  return each(stream, (target) => {
    if (data === NONE) return target;
    if (target.kind !== 'thing') absorb(target, data);
    else if (target.name === 'file') writeHandle(call, target, data);
    else if (target.name === 'socket' || target.name === 'response') send(call, target, { body: [data] });
    else if (target.name === 'child.stdin') feed(call, target.owner ?? NONE, data);
    else if (target.name.includes('.stdout') && target.imported) prints({ ...call, args: [data] });
    else absorb(target, data);
    return target;
  });
}

export function pours(stream: Pick, data: Pick): Behaviour {
  return (call) => pour(call, stream(call), data(call));
}

/** Each stream into the next. */
export const pipeline: Behaviour = (call) => call.args.reduce((data, stream) => pour(call, stream, data), NONE);
