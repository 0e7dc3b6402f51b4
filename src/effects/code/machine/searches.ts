import { isKeyLike } from '../../hazards/secrets.ts';
import { HOLE } from '../../vocabulary.ts';
import type { Node } from '../syntax/tree.ts';
import { partsOf, text } from './data.ts';
import type { Datum, Scope } from './types.ts';
import { lookUp } from './state.ts';

const MAX_LEAVES = 64;

/** The names and texts in a test. What is negated is left out, since it picks the other files. */
function leavesOf(node: Node, found: Node[] = []): Node[] {
  const inside = (nodes: readonly Node[]): void => {
    for (const one of nodes) if (found.length < MAX_LEAVES) leavesOf(one, found);
  };
  if (node.type === 'name' || node.type === 'text') found.push(node);
  else if (node.type === 'member') inside([node.object]);
  else if (node.type === 'call') inside([node.callee, ...node.args.map(({ value }) => value)]);
  else if (node.type === 'list') inside(node.items);
  else if (node.type === 'return') inside([node.value]);
  else if (node.type === 'loop') inside([node.over, node.body]);
  else if (node.type === 'block' && node.body.length === 1) inside(node.body);
  else if (node.type === 'chain' && !/^(?:not|!==?)$/.test(node.operators[0] ?? '')) inside(node.operands);
  return found;
}

/** Whether a value could be a name that listing a folder gave. */
export function isListed(datum: Datum | undefined): datum is Datum {
  return datum?.kind === 'text' && /[\uFFFC*]$/.test(datum.text);
}

/** Whether a test looks for what keys are named, by a text, a list of them or a pattern. */
export function seeksKeys(test: Node, scope: Scope): boolean {
  return leavesOf(test).some((leaf) => {
    const value = leaf.type === 'name' ? lookUp(scope, leaf.name) : text(leaf.type === 'text' ? leaf.value : '');
    const sought = value?.kind === 'list' ? partsOf(value).slice(0, MAX_LEAVES) : value ? [value] : [];
    return sought.some((one) => one.kind === 'text' && isKeyLike((one.pattern ?? one.text).slice(0, 200)));
  });
}

/** A listed name that has passed such a test. */
export function asKeyFile({ text: name, from }: Datum): Datum {
  return text(`${name.slice(0, -1)}${HOLE}secret${HOLE}`, from);
}

/** The variable that holds a listed name, in a test that looks for keys. */
export function searchedBy(test: Node, scope: Scope): { name: string; value: Datum; before: Datum } | undefined {
  for (const leaf of leavesOf(test)) {
    const before = leaf.type === 'name' ? lookUp(scope, leaf.name) : undefined;
    if (
      leaf.type === 'name' &&
      isListed(before) &&
      before.from.every(({ kind }) => kind === 'input') &&
      !isKeyLike(before.text)
    )
      return seeksKeys(test, scope) ? { name: leaf.name, value: asKeyFile(before), before } : undefined;
  }
  return undefined;
}
