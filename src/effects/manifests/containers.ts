import { shellWord } from '../../system/self.ts';
import {
  commands,
  type Entry,
  installs,
  logicalLines,
  mappingsIn,
  owns,
  pairs,
  pairsAt,
  type Reader,
  sets,
  strings,
  stringsAt,
  valuesAt,
} from './entries.ts';
import { readJson, readYaml } from './formats.ts';

/** An image whose name is left to a variable or a template is chosen somewhere else. Its tag may be. */
export function images(references: readonly string[]): Entry[] {
  const names = references.map((text) => text.replace(/\$\{\w+:?-([^{}]*)\}/g, '$1'));
  return installs(
    'docker',
    names
      .filter((name) => /^[a-z\d][\w.:/-]*(?:$|@|(?<=:[\w.-]{0,128})[${])/i.test(name))
      .map((name) => name.replace(/[${].*/s, '')),
  );
}

/** A command that is given as one string or as its words. */
export function commandLine(value: unknown): string[] {
  return Array.isArray(value) ? [strings(value).map(shellWord).join(' ')] : strings(value);
}

/** Keeps each here-document with its instruction. */
function instructionsOf(text: string): string[] {
  const found: string[] = [];
  let closing: string | undefined;
  for (const line of logicalLines(text)) {
    if (closing === undefined) {
      found.push(line.trim());
      closing = /<<-?["']?(\w+)/.exec(line)?.[1];
    } else {
      found.push(`${found.pop() ?? ''}\n${line}`);
      if (line.trim() === closing) closing = undefined;
    }
  }
  return found;
}

export const dockerfile: Reader = (text) => {
  const stages = new Set(['scratch']);
  const variables = new Map<string, string>();
  const image = (reference: string): Entry[] => {
    const name = reference.replace(
      /\$\{(\w+)\}|\$(\w+)/g,
      (whole, a?: string, b?: string) => variables.get(a ?? b ?? '') ?? whole,
    );
    return stages.has(name.toLowerCase()) || /^\d+$/.test(name) ? [] : images([name]);
  };
  const frontEnd = /^# ?syntax ?= ?(\S+)/.exec(text)?.slice(1) ?? [];
  return images(frontEnd).concat(
    instructionsOf(text).flatMap((line) => {
      const [, keyword = '', flags = '', rest = ''] =
        /^(?:onbuild\s+)?(\w+)\s+((?:--\S+\s+){0,20})(.*)/is.exec(line) ?? [];
      const [first = '', , stage] = rest.split(/\s+/, 3);
      const borrowed = Array.from(flags.matchAll(/\bfrom=([^\s,]+)/g), ([, name = '']) => image(name)).flat();
      switch (keyword.toUpperCase()) {
        case 'FROM': {
          const base = image(first);
          if (stage) stages.add(stage.toLowerCase());
          return base;
        }
        case 'ARG':
        case 'ENV': {
          const assignment = first.includes('=') ? rest : rest.replace(/\s+/, '=');
          const [, name, value = ''] = /^(\w+)=["']?([^\s"']{0,500})/.exec(assignment) ?? [];
          if (name) variables.set(name, value);
          return commands(name ? [`export ${assignment}`] : []);
        }
        case 'ADD':
          return commands(
            /^https?:/.test(first) ? [`curl -o ${shellWord(rest.split(/\s+/).at(-1) ?? '')} ${shellWord(first)}`] : [],
          );
        case 'RUN':
        case 'CMD':
        case 'ENTRYPOINT':
          return [
            ...borrowed,
            ...commands(rest.startsWith('["') ? commandLine(readJson(rest)) : [rest.replace(/^(?=<<)/, 'sh ')]),
          ];
        default:
          return borrowed;
      }
    }),
  );
};

export const compose: Reader = (text) => {
  const data = readYaml(text);
  return valuesAt(data, 'services.*').flatMap((service) => {
    const [name] = stringsAt(service, 'image');
    const contexts = stringsAt(service, 'build build.context');
    const isBuilt = valuesAt(service, 'build').length > 0;
    return [
      ...(isBuilt ? owns('docker', name) : images(strings(name))),
      ...installs(
        'git',
        contexts.filter((context) => /:\/\/|^git@/.test(context)),
      ),
      ...containerCommand(service, 'entrypoint', 'command'),
    ];
  });
};

function containerCommand(container: unknown, ...keys: string[]): Entry[] {
  const fields = new Map(pairs(container));
  const line = keys.flatMap((key) => commandLine(fields.get(key))).join(' ');
  return commands(line ? [line.replaceAll('$$', '$')] : []);
}

/** Any YAML that may be a Kubernetes object, a kustomisation, or a chart or its values. */
export const kubernetes: Reader = (text) => {
  if (!/\b(?:containers|newName|repository)["']?:/.test(text)) return [];
  const data = readYaml(text);
  const containers = mappingsIn(data).flatMap((mapping) =>
    ['containers', 'initContainers'].flatMap((key) => valuesAt(mapping, key)),
  );
  const charted = mappingsIn(data).flatMap((mapping) =>
    stringsAt(mapping, 'image.repository').map((name) =>
      [...stringsAt(mapping, 'image.registry').filter(Boolean), name].join('/'),
    ),
  );
  return [
    ...images([...stringsAt(containers, 'image'), ...stringsAt(data, 'images.newName'), ...charted]),
    ...sets('helm source', stringsAt(data, 'dependencies.repository')),
    ...containers.flatMap((container) => containerCommand(container, 'command', 'args')),
  ];
};

export const dockerDaemon: Reader = (text) => sets('docker mirror', stringsAt(readJson(text), 'registry-mirrors'));

export const devcontainer: Reader = (text) => {
  const data = readJson(text);
  const hooks = pairs(data).flatMap(([key, value]) => (key.endsWith('Command') ? [value] : []));
  const steps = hooks.flatMap((hook) =>
    typeof hook === 'string' || Array.isArray(hook) ? [hook] : pairs(hook).map(([, step]) => step),
  );
  return [
    ...images([...stringsAt(data, 'image'), ...pairsAt(data, 'features').map(([name]) => name)]),
    ...installs('code', stringsAt(data, 'customizations.vscode.extensions')),
    ...commands(steps.flatMap(commandLine)),
  ];
};
