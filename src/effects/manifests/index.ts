import { lazy } from '../../system/lazy.ts';
import { compose, devcontainer, dockerDaemon, dockerfile, kubernetes } from './containers.ts';
import type { Entry, Reader } from './entries.ts';
import { plainText, readToml } from './formats.ts';
import { bunfig, denoJson, npmrc, packageJson, pnpmWorkspace, yarnrc, yarnrcYaml } from './javascript.ts';
import * as languages from './languages.ts';
import { lockFile } from './locks.ts';
import { gitModules, jenkinsfile, launchers, pipeline, preCommit, workflow } from './pipelines.ts';
import * as python from './python.ts';
import { everyTask, justfile, makefile, miseToml, taskfile } from './tasks.ts';

/** What runs a file's commands with nobody naming the file. */
export type Runner = 'CI' | 'git hooks' | 'package scripts';

type Format = readonly [path: string, read: Reader, runner?: Runner];

/** The first row whose pattern matches the end of a path, from a slash on, is its format. */
const FORMATS: readonly Format[] = [
  [String.raw`package\.json`, packageJson, 'package scripts'],
  [String.raw`pnpm-workspace\.yaml`, pnpmWorkspace],
  [String.raw`deno\.jsonc?|import_map\.json`, denoJson, 'package scripts'],
  [String.raw`\.?npmrc`, npmrc],
  [String.raw`\.yarnrc`, yarnrc],
  [String.raw`\.yarnrc\.yml`, yarnrcYaml],
  [String.raw`\.?bunfig\.toml`, bunfig],
  [String.raw`(?:package-lock|npm-shrinkwrap)\.json|(?:yarn|bun)\.lock|pnpm-lock\.yaml`, lockFile('npm')],
  [String.raw`(?:uv|poetry|pdm|pipfile)\.lock`, lockFile('pip')],
  [String.raw`cargo\.lock`, lockFile('cargo')],
  [String.raw`gemfile\.lock`, lockFile('gem')],
  [
    String.raw`(?:[\w.-]*[_.-])?(?:requirements|constraints)(?:[_.-][\w.-]*|/[\w.-]+)?\.(?:txt|in)`,
    python.requirements,
  ],
  [String.raw`(?:pyproject|pixi)\.toml`, python.pyproject, 'package scripts'],
  [String.raw`uv\.toml`, python.uvToml],
  ['pipfile', python.pipfile, 'package scripts'],
  [String.raw`setup\.py`, python.setupPy, 'package scripts'],
  [String.raw`setup\.cfg|tox\.ini`, python.setupCfg, 'package scripts'],
  [String.raw`pip\.(?:conf|ini)`, python.pipConf],
  [String.raw`(?:environment|conda)[\w.-]*\.ya?ml|\.condarc`, python.condaEnvironment],
  [String.raw`cargo\.toml`, languages.cargoToml],
  [String.raw`\.cargo/config(?:\.toml)?`, languages.cargoConfig],
  [String.raw`go\.(?:mod|work)`, languages.goMod],
  [String.raw`gemfile|gems\.rb|[^/]+\.gemspec`, languages.gemfile],
  [String.raw`\.?brewfile`, languages.brewfile],
  [String.raw`composer\.json`, languages.composerJson, 'package scripts'],
  [String.raw`[^/]+\.(?:cs|fs|vb)proj|directory\.\w+\.props`, languages.dotnetProject],
  [String.raw`nuget\.config`, languages.nugetConfig],
  [String.raw`pom\.xml|\.m2/settings\.xml`, languages.maven],
  [String.raw`[^/]+\.(?:gradle(?:\.kts)?|versions\.toml)`, languages.gradle],
  [String.raw`pubspec(?:_overrides)?\.yaml`, languages.pubspec],
  [String.raw`mix\.exs`, languages.mixExs],
  [String.raw`package\.swift`, languages.swiftPackage],
  [String.raw`apt/sources\.list(?:\.d/[^/]+)?|yum\.repos\.d/[^/]+|apk/repositories`, languages.systemSources],
  [String.raw`(?:docker|container)file(?:[.-](?![cm]?[jt]sx?$|py$|go$|rs$|md$)[\w.-]+)?|[^/]+\.dockerfile`, dockerfile],
  [String.raw`(?:docker-|podman-)?compose[\w.-]*\.ya?ml`, compose],
  [String.raw`\.?docker/daemon\.json`, dockerDaemon],
  [String.raw`\.?devcontainer\.json`, devcontainer, 'package scripts'],
  [String.raw`\.(?:github|gitea|forgejo)/workflows/[^/]+\.ya?ml|action\.ya?ml`, workflow, 'CI'],
  [
    String.raw`(?:[^/]*\.gitlab-ci|\.(?:gitlab|circleci|buildkite|woodpecker|semaphore|azure-pipelines)/.+|\.(?:travis|drone|cirrus|woodpecker)|\.?(?:(?:azure|bitbucket)-pipelines|appveyor|cloudbuild|buildspec|codemagic)[\w.-]*)\.ya?ml`,
    pipeline,
    'CI',
  ],
  [String.raw`jenkinsfile(?:\.[\w-]+)?`, jenkinsfile, 'CI'],
  [String.raw`\.pre-commit-config\.ya?ml`, preCommit, 'git hooks'],
  [String.raw`\.?lefthook(?:-local)?\.ya?ml`, pipeline, 'git hooks'],
  [String.raw`\.gitmodules`, gitModules],
  [String.raw`(?:gnu)?makefile|[^/]+\.mk`, (text) => everyTask(makefile(text)), 'package scripts'],
  [String.raw`\.?justfile|[^/]+\.just`, (text) => everyTask(justfile(text)), 'package scripts'],
  [String.raw`taskfile(?:\.dist)?\.ya?ml`, (text) => everyTask(taskfile(text)), 'package scripts'],
  [String.raw`\.?mise(?:\.\w+|/config)?\.toml`, miseToml, 'package scripts'],
  [
    String.raw`\.(?:vscode|zed)/tasks\.json|\.?mcp(?:_config)?\.json|claude_desktop_config\.json|opencode\.jsonc?`,
    launchers(),
    'package scripts',
  ],
  [String.raw`\.(?:claude|gemini|cursor|codex)/(?:settings[\w.]*|hooks)\.json`, launchers(), 'package scripts'],
  [String.raw`\.codex/config\.toml`, launchers(readToml), 'package scripts'],
  [String.raw`[^/]+\.ya?ml`, kubernetes],
];

const patterns = new Map<Format, RegExp>();
/** No format's name is longer. */
const LONGEST_TAIL = 300;

/** Few paths are of any format, and one pattern tells that sooner than fifty do. */
const anyFormat = lazy(() => new RegExp(`(?:^|/)(?:${FORMATS.map(([path]) => path).join('|')})$`, 'i'));

/** One path is asked about several times running, and V8 compiles a pattern anew on its second use. */
let latest: { tail: string; format: Format | undefined } | undefined;

function formatOf(path: string): Format | undefined {
  const tail = path.slice(-LONGEST_TAIL).replaceAll('\\', '/');
  if (latest?.tail === tail) return latest.format;
  const candidates = anyFormat().test(tail) ? FORMATS : [];
  const found = candidates.find((format) => {
    const pattern = patterns.get(format) ?? new RegExp(`(?:^|/)(?:${format[0]})$`, 'i');
    patterns.set(format, pattern);
    return pattern.test(tail);
  });
  latest = { tail, format: found };
  return found;
}

export function isManifest(path: string): boolean {
  return formatOf(path) !== undefined;
}

export function runnerOf(path: string): Runner | undefined {
  return formatOf(path)?.[2];
}

/** What a manifest, a tool's settings, a pipeline or a file of tasks says. Of any other file, nothing. */
export function readManifest(path: string, text: string): Entry[] {
  return formatOf(path)?.[1](plainText(text)) ?? [];
}
