import type { NodeOf } from '../syntax/tree.ts';
import { NONE } from './data.ts';
import type { Datum, Scope } from './types.ts';
import { reporter } from './state.ts';

const CONSUMERS: [resource: string, calls: RegExp][] = [
  ['processes', /\.(?:fork|Popen|spawn|Process|Thread|Worker)$/],
  ['disk', /^(?:file\.write|fs\.(?:appendFileSync|writeSync))$/],
  ['memory', /^\.(?:append|extend|push)$/],
];
/** Calls that neither wait nor fail, and so never slow or end a loop. */
const INSTANT =
  /(?:^|\.)(?:open|str|print|log|start|urandom|randomBytes|bytes|bytearray|Array|fill|alloc|repeat|require)$/;

/** A loop that nothing ends, and that does nothing but take more of something, takes all of it. */
export function runForever(node: NodeOf<'forever'>, scope: Scope): Datum {
  const { machine } = scope.module;
  const outer = machine.calls;
  const calls = (machine.calls = new Set<string>());
  machine.evaluate(node.body, scope);
  machine.calls = outer?.add('');
  const uses = [...calls]
    .filter((name) => !INSTANT.test(name))
    .map((name) => CONSUMERS.find(([, pattern]) => pattern.test(name)));
  const [first] = uses;
  if (first && !uses.includes(undefined)) {
    const { analysis, at } = reporter({ scope, span: node });
    analysis.add({ kind: 'exhaust', at, target: first[0], from: [] });
  }
  return NONE;
}
