import { posix } from 'node:path';
import type { Entry, Reader } from '../manifests/entries.ts';
import { plainText } from '../manifests/formats.ts';
import { readManifest } from '../manifests/index.ts';
import { requirements } from '../manifests/python.ts';
import { resolvePath } from '../paths.ts';
import { literal, UNKNOWN, withText } from '../values.ts';
import { HOLE, type Value } from '../vocabulary.ts';
import type { Call } from './call.ts';

/** How many lists of requirements one may pull in. */
const MAX_LISTS = 20;

export interface InstallOptions {
  registries?: readonly Value[];
  launched?: boolean;
}

/** Records installs. With no packages, it is what the working folder declares. */
export function install(
  { machine, at }: Call,
  manager: string,
  packages: readonly Value[],
  { registries = [], launched }: InstallOptions = {},
): Value {
  const registry = registries.at(-1)?.text;
  for (const { text, from } of packages.length > 0 ? packages : [literal('.')]) {
    machine.add({ kind: 'install', at, target: text, from, manager, registry, ...(launched && { launched }) });
    // A package in a file that was downloaded brings code that runs as it is installed.
    if (/\.(?:whl|tgz|tar\.gz|deb|rpm|gem)$/.test(text) && !text.includes('://'))
      machine.start({ text, from }, at, {}, 'other');
  }
  for (const { text, from } of registries.slice(0, -1))
    machine.add({ kind: 'install', at, target: '.', from, manager, registry: text });
  return UNKNOWN;
}

/** Records that a tool's stored setting changes. */
export function configure({ machine, at }: Call, name: string, value: Value | undefined): Value {
  if (value) machine.add({ kind: 'set', at, target: name, from: value.from, value: value.text });
  return UNKNOWN;
}

/** Records the dependencies and registries that a file declares. */
export function installEntries(call: Call, entries: readonly Entry[], file: Value, launched?: boolean): void {
  for (const entry of entries) {
    if (entry.kind === 'install') install(call, entry.manager, [withText(file, entry.target)], { launched });
    if (entry.kind === 'set') configure(call, entry.target, withText(file, entry.value));
  }
}

/** Installs what a file that the command names declares. */
export function installFile(call: Call, path: string, read: Reader, launched?: boolean): void {
  const file = call.machine.open(path);
  if (file) installEntries(call, read(plainText(file.text)), file, launched);
}

/** Installs a list of Python requirements, and the lists that it names. */
export function installRequirements(call: Call, list: Value): void {
  const paths = new Set([list.text]);
  for (const path of paths) {
    const isInput = path === '-' || path === '/dev/stdin';
    const file = isInput ? call.input : path.includes('://') ? withText(list, path) : call.machine.open(path);
    const entries = requirements(plainText(file?.text ?? ''));
    if (file) installEntries(call, entries, file);
    for (const entry of entries) {
      if (entry.kind !== 'include' || paths.size >= MAX_LISTS) continue;
      paths.add(entry.path.includes('://') ? entry.path : resolvePath(entry.path, posix.dirname(path)));
    }
  }
}

/** Installs what these files declare, where the analysed code wrote them. As they stood, they are the project's own. */
export function installWritten(call: Call, names: readonly string[], folder = '.'): void {
  for (const name of names) {
    const path = resolvePath(name, folder);
    const file = call.machine.open(path);
    if (!file || file.from.length === 0 || file.text === HOLE) continue;
    const entries = readManifest(path, file.text);
    installEntries(call, entries, file);
    // An edit that was not followed may have added anything.
    const first = file.text.endsWith(`\n${HOLE}`) ? entries.find((entry) => 'manager' in entry) : undefined;
    if (first) install(call, first.manager, [withText(file, HOLE)]);
  }
}

/** The operands after the first of `verbs` that they start with. A verb may have several words, and `*` is any one. */
export function afterVerb(operands: readonly Value[], verbs: string): Value[] | undefined {
  for (const verb of verbs.split(/,\s*/)) {
    const words = verb.split(' ');
    if (words.every((word, index) => (word === '*' ? index < operands.length : word === operands[index]?.text)))
      return operands.slice(words.length);
  }
  return undefined;
}

/** The arguments after one of them. */
export function argumentsAfter({ args }: Call, argument: Value | undefined): Value[] {
  return argument ? args.slice(args.indexOf(argument) + 1) : [];
}
