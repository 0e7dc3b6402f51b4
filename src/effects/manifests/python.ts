import {
  commands,
  type Entry,
  installs,
  logicalLines,
  owns,
  pairsAt,
  type Reader,
  sets,
  stringsAt,
} from './entries.ts';
import { readIni, readToml, readYaml } from './formats.ts';

const OPTION = /^(--[\w-]+|-\w)[ \t=]*(\S*)/;

export const requirements: Reader = (text) =>
  logicalLines(text).flatMap((whole): Entry[] => {
    const line = (whole.split(/\s(?:#|--hash)/, 1)[0] ?? '').trim();
    const [, option, value = ''] = OPTION.exec(line) ?? [];
    if (option === undefined) return installs('pip', [line]);
    if (/^(?:-e|--editable)$/.test(option)) return installs('pip', [value]);
    if (/^(?:-r|--requirement)$/.test(option)) return [{ kind: 'include', path: value }];
    return /^(?:-[if]|--(?:(?:extra-)?index(?:-url)?|find-links))$/.test(option) ? sets('pip source', [value]) : [];
  });

/** A table of names, each with a version or a source, as Poetry, Pipenv and uv keep. */
function table(data: unknown, paths: string): Entry[] {
  return pairsAt(data, paths).flatMap(([name, details]) => {
    const sources = stringsAt(details, 'git url file');
    if (name === 'python' || stringsAt(details, 'path').length > 0) return [];
    return installs('pip', sources.length > 0 ? sources : [name]);
  });
}

function uvSettings(data: unknown, prefix: string): Entry[] {
  const keys = ['index.url', 'index-url', 'extra-index-url', 'find-links', 'pip.index-url', 'pip.extra-index-url'];
  return sets('pip source', stringsAt(data, keys.map((key) => prefix + key).join(' ')));
}

const LISTS = `dependencies project.dependencies project.optional-dependencies.* dependency-groups.* build-system.requires
  tool.uv.dev-dependencies tool.uv.override-dependencies tool.pdm.dev-dependencies.* tool.rye.dev-dependencies
  tool.hatch.envs.*.dependencies tool.hatch.envs.*.extra-dependencies`;
const TABLES = `tool.poetry.dependencies tool.poetry.dev-dependencies tool.poetry.group.*.dependencies
  tool.pixi.pypi-dependencies pypi-dependencies`;
const TASKS = `tool.pdm.scripts.* tool.pdm.scripts.*.cmd tool.pdm.scripts.*.shell tool.poe.tasks.* tool.poe.tasks.*.cmd
  tool.poe.tasks.*.shell tool.hatch.envs.*.scripts.* tool.taskipy.tasks.* tool.rye.scripts.* tool.pixi.tasks.* tasks.*`;

export const pyproject: Reader = (text) => {
  const data = readToml(text);
  return [
    ...owns('pip', stringsAt(data, 'project.name tool.poetry.name')[0]),
    ...installs('pip', stringsAt(data, `${LISTS} tool.uv.sources.*.git tool.uv.sources.*.url`)),
    ...table(data, TABLES),
    ...uvSettings(data, 'tool.uv.'),
    ...sets('pip source', stringsAt(data, 'tool.poetry.source.url tool.pdm.source.url tool.rye.sources.url')),
    ...sets('conda channels', stringsAt(data, 'workspace.channels project.channels tool.pixi.*.channels')),
    ...commands(stringsAt(data, TASKS)),
  ];
};

export const uvToml: Reader = (text) => uvSettings(readToml(text), '');

export const pipfile: Reader = (text) => {
  const data = readToml(text);
  return [
    ...table(data, 'packages dev-packages'),
    ...sets('pip source', stringsAt(data, 'source.url')),
    ...commands(stringsAt(data, 'scripts.*')),
  ];
};

/** The header in which a script names its own dependencies (PEP 723). */
export const scriptHeader: Reader = (text) => {
  const start = text.search(/^# \/\/\/ script$/m);
  const end = start < 0 ? -1 : text.indexOf('\n# ///', start + 1);
  return end < 0 ? [] : pyproject(text.slice(text.indexOf('\n', start), end).replace(/^# ?/gm, ''));
};

const QUOTED = /"([^"\n]*)"|'([^'\n]*)'/g;
const REQUIRED = /\b\w*require(?:s|ments)?["']?\s{0,9}[=:]\s{0,9}[[{(]|\bdependency_links\s{0,9}=\s{0,9}\[/gi;

/** Only lists that are written out are seen. */
export const setupPy: Reader = (text) => {
  const found: string[] = [];
  const token = new RegExp(`${QUOTED.source}|#.*|[[\\](){}]`, 'g');
  for (const { 0: opening, index } of text.matchAll(REQUIRED)) {
    if (index < token.lastIndex) continue;
    token.lastIndex = index + opening.length;
    const open = [opening.slice(-1)];
    for (let match; open.length > 0 && (match = token.exec(text));) {
      const string = match[1] ?? match[2];
      if ('[{('.includes(match[0])) open.push(match[0]);
      else if (']})'.includes(match[0])) open.pop();
      else if (string !== undefined && open.at(-1) === '[') found.push(string);
    }
    if (open.length > 0) break;
  }
  return [...owns('pip', /\bname ?= ?["']([\w.-]+)/.exec(text)?.[1]), ...installs('pip', found)];
};

/** `setup.cfg` and `tox.ini`. */
export const setupCfg: Reader = (text) =>
  readIni(text, true).flatMap(({ section, key, value }) => {
    if (section === 'metadata' && key === 'name') return owns('pip', value);
    if (/^commands(?:_pre|_post)?$/.test(key)) return commands([value]);
    const isList = section === 'options.extras_require' || /^(?:(?:install|setup|tests)_requires?|deps)$/.test(key);
    return isList ? requirements(value.replace(/^(?:file:.*|[\w{},!-]+: |\{.*)/gm, '')) : [];
  });

export const pipConf: Reader = (text) =>
  readIni(text, true)
    .filter(({ key }) => /^(?:(?:extra[-_])?index[-_]url|find[-_]links)$/.test(key))
    .flatMap(({ value }) => sets('pip source', [value]));

/** `environment.yml` and `.condarc`. */
export const condaEnvironment: Reader = (text) => {
  const data = readYaml(text);
  return [
    ...sets('conda channels', stringsAt(data, 'channels default_channels channel_alias')),
    ...installs('conda', stringsAt(data, 'dependencies')),
    ...requirements(stringsAt(data, 'dependencies.pip').join('\n')),
  ];
};
