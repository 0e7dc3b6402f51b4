import { isSecretName } from '../credentials.ts';
import { languageNamed } from '../scripts.ts';
import { HOLE, type Language } from '../vocabulary.ts';
import { commandLine, images } from './containers.ts';
import {
  captures,
  commands,
  type Entry,
  installs,
  mappingsIn,
  pairs,
  type Reader,
  sets,
  strings,
  stringsAt,
  valuesAt,
  valuesNamed,
} from './entries.ts';
import { readIni, readJson, readYaml } from './formats.ts';

const EXPRESSION = /\$\{\{((?:[^{}]|\{\d\}){0,2000})\}\}/g;
const SECRET = /\bsecrets\b(?:\s?\.\s?([\w-]+)|\['([\w-]+)'\])?|\bgithub\.(token)\b|\btojson\(\s?(env|github)\s?\)/gi;

/** The secrets in one of GitHub's expressions, as variables that are known for secrets. `*` is all of them. */
function secretsIn(expression: string): string[] {
  return Array.from(expression.matchAll(SECRET), ([, dotted, quoted, token, context]) => {
    const name =
      token || context?.toLowerCase() === 'github'
        ? 'GITHUB_TOKEN'
        : (dotted ?? quoted)?.toUpperCase().replaceAll('-', '_');
    return name === undefined ? '*' : isSecretName(name) ? name : `${name.replaceAll('_', '')}_SECRET`;
  });
}

/** How a language reads a variable. The shell needs no entry: a hole in its text keeps its origin. */
const READS: Partial<Record<Language, (name: string) => string>> = {
  python: (name) => `str(__import__('os').environ${name === '*' ? '' : `['${name}']`})`,
  javascript: (name) => (name === '*' ? 'JSON.stringify(process.env)' : `process.env['${name}']`),
};

/** The runner fills in expressions before the interpreter sees the text, so quotation marks do not hold them back. */
function step(code: string, language: Language): Entry {
  const secrets: string[] = [];
  const text = code.replace(EXPRESSION, (_, expression: string, index: number) => {
    const found = secretsIn(expression);
    const reads = found.flatMap((name) => READS[language]?.(name) ?? []).join(' + ');
    if (reads) {
      const before =
        code
          .slice(Math.max(0, index - 500), index)
          .split('\n')
          .at(-1) ?? '';
      const quote = /["'`]/.exec(before.replace(/"[^"]*"|'[^']*'|`[^`]*`/g, ''))?.[0];
      return quote ? `${quote} + ${reads} + ${quote}` : reads;
    }
    for (const name of found) secrets.push(name);
    const variable = /^env\.(\w+)$/.exec(expression.trim())?.[1];
    return found.length > 0 ? HOLE : language === 'shell' ? `\${${variable ?? 'expression'}}` : 'expression';
  });
  return { kind: 'command', text, language, secrets };
}

function variables(mapping: unknown): Entry[] {
  return pairs(mapping).flatMap(([name, value]) =>
    typeof value === 'string' && /^\w+$/.test(name)
      ? step(`export ${name}="${value.replace(/["\\`]|\$(?=\()/g, '\\$&')}"`, 'shell')
      : [],
  );
}

function action(uses: string): Entry[] {
  return uses.startsWith('docker://') ? images([uses.slice('docker://'.length)]) : installs('actions', [uses]);
}

/** A GitHub workflow or action, and those of the forges that copy the format. */
export const workflow: Reader = (text) => {
  const data = readYaml(text);
  // Steps are taken wherever they stand: an edit that puts one in the wrong place is mended by the next.
  const jobs = [
    ...new Set([
      ...valuesAt(data, 'jobs.*'),
      ...mappingsIn(data).filter((mapping) => 'steps' in mapping),
      ...valuesAt(data, 'runs'),
    ]),
  ];
  const ofStep = (item: unknown): Entry[] => {
    const language = languageNamed(stringsAt(item, 'shell')[0]?.split(' ', 1)[0] ?? '') ?? 'shell';
    const uses = stringsAt(item, 'uses');
    const scriptLanguage = uses.some((name) => name.startsWith('actions/github-script')) ? 'javascript' : 'shell';
    return [
      ...valuesAt(item, 'env').flatMap(variables),
      ...uses.flatMap(action),
      ...stringsAt(item, 'run').map((code) => step(code, language)),
      ...stringsAt(item, 'with.script with.run with.command').map((code) => step(code, scriptLanguage)),
    ];
  };
  return [
    ...valuesAt(data, 'env').flatMap(variables),
    ...jobs.flatMap((job) => [
      ...images(stringsAt(job, 'container container.image services.*.image')),
      ...stringsAt(job, 'image').flatMap((image) => (image.startsWith('docker://') ? action(image) : [])),
      ...[job, ...valuesAt(job, 'steps')].flatMap(ofStep),
    ]),
  ];
};

const SCRIPT_KEYS = `script before_script after_script after-script run command commands cmd bash inlineScript install
  before_install after_success after_failure before_deploy build_script test_script setup_script`;

/** The other services' pipelines, and hook managers' files, differ in little but the names of these keys. */
export const pipeline: Reader = (text) => {
  const data = readYaml(text);
  const named = (keys: string): unknown[] => valuesNamed(data, keys);
  const containers = named('image container services');
  const includes = [...named('remote'), ...named('git_url'), ...named('include')];
  return [
    ...named('variables env environment').flatMap(variables),
    ...images(
      [
        ...strings(named('image')),
        ...strings(valuesAt(data, '*.services')),
        ...stringsAt(containers.flat(), 'name'),
      ].filter((name) => name.includes('/')),
    ),
    ...installs(
      'git',
      strings(includes).filter((url) => url.includes('://')),
    ),
    ...installs(
      'orb',
      stringsAt(data, 'orbs.*').filter((orb) => !orb.startsWith('circleci/')),
    ),
    ...installs(
      'orb',
      strings(named('pipe')).filter((pipe) => !pipe.startsWith('atlassian/')),
    ),
    ...commands(named(SCRIPT_KEYS).flatMap((script) => strings(script).join('\n') || [])),
    ...commands(
      mappingsIn(data).flatMap(({ entrypoint, args }) =>
        typeof entrypoint === 'string' ? commandLine([entrypoint, args].flat()) : [],
      ),
    ),
    ...strings(named('pwsh powershell ps')).map((code): Entry => ({
      kind: 'command',
      text: code,
      language: 'powershell',
    })),
  ];
};

const GROOVY_STEP =
  /\b(?:sh|bat)[ (]{1,3}(?:script: ?)?(?:'''([\s\S]*?)(?:'''|$)|"""([\s\S]*?)(?:"""|$)|'((?:[^'\\\n]|\\.)*)|"((?:[^"\\\n]|\\.)*))/g;

export const jenkinsfile: Reader = (text) => [
  ...images(captures(text, /\b(?:image|docker)[ (]{1,3}["']([^"'\n]+)/g)),
  ...commands(
    Array.from(text.matchAll(GROOVY_STEP), (match) =>
      (match[1] ?? match[2] ?? match[3] ?? match[4] ?? '').replace(/\\(["'$])/g, '$1').replaceAll('${env.', '${'),
    ),
  ),
];

export const preCommit: Reader = (text) =>
  valuesAt(readYaml(text), 'repos').flatMap((repo) => [
    ...installs(
      'git',
      stringsAt(repo, 'repo').filter((url) => url.includes(':')),
    ),
    ...valuesAt(repo, 'hooks').flatMap((hook) => {
      const [language] = stringsAt(hook, 'language');
      const managerOf = (name: string): string =>
        language === 'node' || /^@|[\w-]@[\d^~]/.test(name) ? 'npm' : language === 'golang' ? 'go' : 'pip';
      const entry = stringsAt(hook, 'entry');
      return [
        ...stringsAt(hook, 'additional_dependencies').flatMap((name) => installs(managerOf(name), [name])),
        ...(language === 'docker_image'
          ? images(entry.map((line) => line.split(' ', 1)[0] ?? ''))
          : commands(entry.map((line) => [line, ...commandLine(stringsAt(hook, 'args'))].join(' ')))),
      ];
    }),
  ]);

export const gitModules: Reader = (text) =>
  installs(
    'git',
    readIni(text).flatMap(({ key, value }) => (key.toLowerCase() === 'url' ? value : [])),
  );

/** The programs that an editor or an agent starts: tasks, hooks and MCP servers. */
export function launchers(read: (text: string) => unknown = readJson): Reader {
  const started = ({ command, args, env, apiKeyHelper }: Record<string, unknown>): Entry[] => {
    const line = [...commandLine(command), ...(Array.isArray(args) ? commandLine(args) : [])].join(' ');
    return [...variables(env), ...commands([...(command === undefined ? [] : [line]), ...strings(apiKeyHelper)])];
  };
  return (text) => {
    const data = read(text);
    const servers = valuesNamed(data, 'mcpServers mcp_servers servers mcp');
    return [
      ...sets('agent server', stringsAt(servers, '*.url *.httpUrl *.serverUrl')),
      ...mappingsIn(data).flatMap(started),
    ];
  };
}
