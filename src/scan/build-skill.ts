import { basename, resolve } from 'node:path';
import type { Policy } from '../policy/schema.ts';
import { isRecord } from '../system/schema.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import { BARE_MANIFEST, PLUGIN_HOOKS, PLUGIN_MANIFESTS } from './agents/plugins.ts';
import { analyseCode } from './analyse-code.ts';
import { specimenTest } from './extract/is-specimen.ts';
import { promptsIn } from './extract/prompts.ts';
import { indexSnippets } from './extract/snippet-index.ts';
import { snippetsIn } from './extract/snippets.ts';
import { isCallable, isFolderKind } from './kinds.ts';
import { readFrontmatter, TOO_LARGE } from './load/frontmatter.ts';
import { readJson } from './load/json.ts';
import { isInstructionFile, isSkillFile } from './load/layout.ts';
import { markLoaded } from './load/loaded.ts';
import { claimedType } from './load/typing.ts';
import { filesByPath } from './places.ts';
import { markHooked } from './settings/hooked.ts';
import type { Bundle, FileType, Frontmatter, Prose, Skill, SkillFile } from './skill.ts';

const LONGEST_NAME = 100;

const PROSE_KIND: Partial<Record<FileType, Prose['kind']>> = {
  script: 'code',
  code: 'code',
  data: 'data',
  markup: 'data',
};

export async function buildSkill(bundle: Bundle, policy: Policy): Promise<Skill> {
  const { path, kind, files } = bundle;
  const main = mainFile(bundle);
  markLoaded(bundle);
  const frontmatters = new Map(
    files.flatMap((file) => {
      const isLoaded =
        isInstructionFile(file.path) ||
        (file === main && kind !== 'plugin' && kind !== 'extension') ||
        file.loadedAs === 'instructions' ||
        isCallable(file.loadedAs);
      return isLoaded && file.text !== undefined ? [[file.path, readFrontmatter(file.path, file.text)] as const] : [];
    }),
  );
  const frontmatter = frontmatters.get(main?.path ?? '') ?? manifestOf(main);
  const { snippets, effects, printed, gaps } = await analyseCode(
    files,
    files.flatMap((file) => snippetsIn(file, frontmatters.get(file.path), isFolderKind(kind))),
  );
  const prose = files.flatMap((file) => proseIn(file, frontmatters.has(file.path)));
  const snippetAt = indexSnippets(snippets);
  markHooked(files, snippets, effects, snippetAt);
  const isSpecimen = specimenTest(files, snippets, effects, snippetAt);
  const specimens = new Set(effects.filter(({ at }) => isSpecimen(at)));
  const { description } = frontmatter.data;
  const declared = frontmatter.data.name;
  const fallbackName = basename(resolve(path)).replace(/^.*!|\.(?:md|toml)$/gi, '');
  const name = maskSecrets(typeof declared === 'string' && declared.trim() ? declared.trim() : fallbackName);
  return {
    ...{ path, kind, files, frontmatter, prose, snippets, printed, policy, snippetAt, isSpecimen },
    effects: effects.filter((effect) => !specimens.has(effect)),
    specimens: [...specimens],
    gaps: [
      ...gaps,
      ...[...frontmatters.values()].flatMap(({ file, problem }) =>
        problem === TOO_LARGE ? [{ file, reason: problem }] : [],
      ),
    ],
    name: isFolderKind(kind) || isCallable(kind) ? name.slice(0, LONGEST_NAME) : (main?.path ?? name),
    description: typeof description === 'string' ? description : '',
    frontmatters: [...frontmatters.values()],
    file: (wanted) => filesByPath(files).get(wanted),
  };
}

function proseIn(file: SkillFile, isLoaded: boolean): Prose[] {
  const { path, text, loadedAs } = file;
  if (!text) return [];
  const whole = { file: path, start: 0, text };
  if (loadedAs !== 'settings' && loadedAs !== 'marketplace')
    return [{ ...whole, kind: isLoaded ? 'instructions' : proseKind(file) }];
  const prompts = promptsIn(file);
  return [{ ...whole, kind: 'data' }, ...(prompts ? [{ ...whole, text: prompts, kind: 'instructions' as const }] : [])];
}

function proseKind({ path, type, text = '' }: SkillFile): Prose['kind'] {
  // One line of code in a README must not turn the rest of it into a program, of which only the comments are read.
  const isGuessed = type === 'script' && claimedType(path) !== 'script' && !text.startsWith('#!');
  return isGuessed ? 'document' : (PROSE_KIND[type] ?? 'document');
}

function mainFile({ kind, files, main = '' }: Bundle): SkillFile | undefined {
  const byPath = filesByPath(files);
  if (kind === 'plugin')
    return [...PLUGIN_MANIFESTS, BARE_MANIFEST.name, PLUGIN_HOOKS]
      .map((manifest) => byPath.get(manifest))
      .find(Boolean);
  if (kind === 'skill') return byPath.get('SKILL.md') ?? files.find((file) => isSkillFile(file.path));
  return byPath.get(main);
}

/** A plugin's manifest stands in for frontmatter. */
function manifestOf(file: SkillFile | undefined): Frontmatter {
  const data = readJson(file?.text ?? '');
  return { file: file?.path ?? 'SKILL.md', data: isRecord(data) ? data : {}, keys: {}, end: 0 };
}
