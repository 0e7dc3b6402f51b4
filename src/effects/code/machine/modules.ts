import type { Source } from '../../vocabulary.ts';
import { either, text, thing } from './data.ts';
import type { Datum, Machine, Scope, Site } from './types.ts';
import { field, library, member } from './members.ts';
import { lookUp, machineOf } from './state.ts';

/** Following calls may take this many times the steps of reading the code once, which is about one for 8 characters. */
const FUEL_PER_CHARACTER = 4;
const FUEL_PER_SOURCE = 50_000;

/** Runs the top level of a source. `variables` are those that an earlier snippet of the same document left. */
export function load(machine: Machine, source: Source, variables = new Map<string, Datum>()): Scope {
  const { body, called, faults } = machine.dialect.parse(source);
  const module = { machine, source, called, uncalled: new Map(), stars: [], spellings: new Map() };
  const scope: Scope = {
    kind: 'function',
    variables,
    parent: undefined,
    module,
    returns: [],
    yields: [],
    owner: undefined,
  };
  machine.modules.set(source, scope);
  machine.fuel = Math.max(machine.fuel, 0) + FUEL_PER_SOURCE + FUEL_PER_CHARACTER * source.text.length;
  for (const reason of ['syntax', 'limit'] as const) {
    const start = faults[reason];
    if (start !== undefined)
      machine.analysis.gap(source.locate(start, Math.min(start + 1, source.text.length)), reason);
  }
  if (machine.dialect.exports) {
    const exports = thing('record');
    variables.set('exports', exports).set('module', { ...thing('module'), fields: new Map([['exports', exports]]) });
  }
  for (const statement of body) machine.evaluate(statement, scope);
  return scope;
}

/** A module, or one member of it. */
export function importModule(name: string, wanted: string | undefined, site: Site): Datum {
  const machine = machineOf(site);
  const { exports } = machine.dialect;
  const inner = wanted && !exports ? sibling(`${name}${name.endsWith('.') ? '' : '.'}${wanted}`, site) : undefined;
  if (inner) return inner;
  const local = sibling(name, site);
  const known = library(name.replace(/^(?:node|npm):/, ''), site);
  // A file that is named after a library may or may not shadow it.
  const whole = local && machine.dialect.libraries.has(name) ? either([known, local]) : (local ?? known);
  if (wanted === undefined || wanted === '*') return whole;
  return wanted === 'default' && exports ? (field(whole, wanted, site) ?? whole) : member(whole, text(wanted), site);
}

function sibling(name: string, site: Site): Datum | undefined {
  const { machine, source: importer } = site.scope.module;
  for (const path of machine.dialect.candidates(name, importer.file)) {
    const source = machine.analysis.sibling(path);
    if (!source || source.file === importer.file || (source.language === 'python') === machine.dialect.exports)
      continue;
    const scope = machine.modules.get(source) ?? load(machine, source);
    if (!machine.dialect.exports) return { ...thing('module'), fields: scope.variables };
    return field(lookUp(scope, 'module') ?? thing(''), 'exports', site);
  }
  return undefined;
}

/** A name that no scope holds is a built-in, or a library that a snippet did not trouble to import. */
export function unbound(name: string, site: Site): Datum {
  const { machine, stars } = site.scope.module;
  const { functions, attributes, aliases } = machine.dialect;
  for (const star of stars) {
    const full = star.kind === 'thing' && star.imported ? `${star.name}.${name}` : '';
    const found =
      functions.has(full) || attributes.has(full) || aliases.has(full) ? library(full, site) : field(star, name, site);
    if (found) return found;
  }
  return library(name, site);
}
