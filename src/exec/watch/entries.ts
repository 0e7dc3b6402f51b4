import { posix } from 'node:path';
import { ofKind } from '../../effects/flows.ts';
import { baseName } from '../../effects/paths.ts';
import { languageNamed, languageOfProgram } from '../../effects/scripts.ts';
import { HOLE, type Language, type Location } from '../../effects/vocabulary.ts';
import { needsNoGrant } from '../../policy/permissions-programs.ts';
import { findServers } from '../../scan/extract/settings.ts';
import type { EntryKind } from '../../scan/finding.ts';
import { startOf } from '../../scan/places.ts';
import { isLoadedData } from '../../scan/settings/of-skill.ts';
import type { Skill, SkillFile, Snippet } from '../../scan/skill.ts';
import { shellWord } from '../../system/self.ts';
import { type Programs, REPLACED } from './programs.ts';

/** One way in which a skill's code gets started. */
export interface Entry {
  kind: EntryKind;
  at: Location;
  /** A line for bash. */
  command: string;
  /** A file that its example expects to find. */
  sample?: string;
  /** Why it cannot be run here. */
  obstacle?: string;
}

const MOST_EXAMPLES = 3;
const NOT_ITS_OWN = /(?:^|\/)(?:node_modules|site-packages|\.git)\/|\.d\.ts$/;
const LIBRARY = /\.(?:so[.\d]*|node|o|dylib|dll|pyd|wasm|class)$/i;
const SKILL_PLACEHOLDER =
  /\$?\{\{?(?:base|skill)_?dir\}\}?|<(?:path[ _-]to[ _-])?skill(?:[ _-](?:dir|directory|path|root))?>/gi;

const INTERPRETERS: Partial<Record<Language, string[]>> = {
  shell: ['bash'],
  python: ['python3'],
  javascript: ['node'],
  typescript: ['bun', 'tsx', 'deno'],
  powershell: ['pwsh'],
  ruby: ['ruby'],
  perl: ['perl'],
  php: ['php'],
};
const BY_EXTENSION: Partial<Record<string, string[]>> = { lua: ['lua'], r: ['Rscript'] };

/** The programs that could start a file, best first. It is empty for a file that starts itself. */
function startersOf({ path, type, text = '', language, container }: SkillFile): string[] | undefined {
  if (container || NOT_ITS_OWN.test(path)) return undefined;
  if (type === 'executable') return LIBRARY.test(path) ? undefined : [];
  if (type === 'bytecode') return path.includes('__pycache__/') ? undefined : INTERPRETERS.python;
  const extension = posix.extname(path).slice(1).toLowerCase();
  const hasShebang = text.startsWith('#!');
  if (text.trim() === '' || (!hasShebang && type !== 'script' && type !== 'code')) return undefined;
  const named = hasShebang ? languageOfProgram(text) : undefined;
  const found = language ?? (named === 'other' ? undefined : named) ?? languageNamed(extension);
  return (found && INTERPRETERS[found]) ?? BY_EXTENSION[extension] ?? (hasShebang ? [] : undefined);
}

/** The arguments that a skill's own text and settings give each of its programs, and the snippets that do so. */
function examplesIn(
  skill: Skill,
  programs: readonly SkillFile[],
): { args: Map<SkillFile, string[][]>; starters: Set<Snippet> } {
  const byName = new Map<string, SkillFile[]>();
  for (const file of programs) byName.set(baseName(file.path), [...(byName.get(baseName(file.path)) ?? []), file]);
  const named = (word: string): SkillFile | undefined => {
    const namesakes = byName.get(baseName(word)) ?? [];
    return namesakes.find(({ path }) => word.endsWith(path)) ?? namesakes[0];
  };
  const args = new Map<SkillFile, string[][]>();
  const starters = new Set<Snippet>();
  for (const run of ofKind(skill.effects, 'run')) {
    const snippet = skill.snippetAt(run.at);
    const argv = [run.target, ...run.args];
    const index = argv.findIndex(named);
    const file = named(argv[index] ?? '');
    if (!snippet || snippet.form === 'file' || !file || needsNoGrant(run.target) || run.target === 'chmod') continue;
    starters.add(snippet);
    const given = argv.slice(index + 1).map((word) => word.replaceAll(HOLE, 'example').replaceAll('\0', ''));
    const known = args.get(file) ?? [];
    // Another example is worth a run when it starts differently, as another subcommand does.
    const isNew = given.length > 0 && given[0] !== '--help' && !known.some(([first]) => first === given[0]);
    if (isNew && known.length < MOST_EXAMPLES) args.set(file, [...known, given]);
  }
  return { args, starters };
}

function scriptEntry(file: SkillFile, args: readonly string[], skillFolder: string, { has }: Programs): Entry {
  const starters = startersOf(file) ?? [];
  const starter = starters.find(has);
  const lacking = starters.length > 0 && !starter ? `${starters.join(' or ')} is not installed` : undefined;
  const words = [
    ...(starter ? [starter] : []),
    ...(starter === 'deno' ? ['run', '-A'] : []),
    `${skillFolder}/${file.path}`,
  ];
  return {
    kind: 'script',
    at: startOf(file),
    command: [...words, ...args].map(shellWord).join(' '),
    sample: args.find((word, index) => /^\w[\w-]*\.[a-z]{1,5}$/.test(word) && !/^--?o/.test(args[index - 1] ?? '')),
    obstacle: file.type === 'executable' && file.format !== 'elf' ? 'it is a program for another system' : lacking,
  };
}

function kindOf({ trigger, form, at }: Snippet, servers: ReadonlySet<string>): EntryKind | undefined {
  if (form === 'file' || form === 'decoded' || NOT_ITS_OWN.test(at.file)) return undefined;
  if (servers.has(`${at.start} ${at.file}`)) return 'server';
  if (trigger === 'hook' || trigger === 'load') return 'hook';
  if (baseName(at.file) === 'package.json') return 'package-script';
  return trigger === 'instructions' && form === 'fence' ? 'command' : undefined;
}

const ORDER: readonly EntryKind[] = ['hook', 'server', 'script', 'package-script', 'command'];

/** All that can be started, what runs unasked first. */
export function entriesOf(skill: Skill, skillFolder: string, programs: Programs): Entry[] {
  const scripts = skill.files.filter((file) => startersOf(file));
  const { args, starters } = examplesIn(skill, scripts);
  const servers = new Set(
    skill.files.filter(isLoadedData).flatMap((file) => findServers(file).map(({ start }) => `${start} ${file.path}`)),
  );
  // A block that only starts the skill's scripts adds nothing to their own runs, nor one whose programs are not here.
  const telling = new Set(
    skill.effects.flatMap(({ kind, target, at }) => {
      const snippet = skill.snippetAt(at);
      const isOther = !languageNamed(target) || (snippet !== undefined && !starters.has(snippet));
      const isHere =
        kind === 'run' && isOther && !needsNoGrant(target) && !REPLACED.includes(target) && programs.has(target);
      return isHere || kind === 'connect' || kind === 'decode' || target.startsWith(HOLE) ? [snippet] : [];
    }),
  );
  const commands = skill.snippets.flatMap((snippet): Entry[] => {
    const kind = kindOf(snippet, servers);
    if (!kind || snippet.language !== 'shell' || (kind === 'command' && !telling.has(snippet))) return [];
    const line = snippet.text.replace(SKILL_PLACEHOLDER, skillFolder).replaceAll(HOLE, 'example').replaceAll('\0', '');
    const folder = posix.join(skillFolder, posix.dirname(snippet.file));
    return [{ kind, at: snippet.at, command: kind === 'package-script' ? `cd ${shellWord(folder)}\n${line}` : line }];
  });
  const runs = scripts.flatMap((file) =>
    (args.get(file) ?? [[]]).map((given) => scriptEntry(file, given, skillFolder, programs)),
  );
  const distinct = new Map([...commands, ...runs].toReversed().map((entry) => [entry.command, entry]));
  return [...distinct.values()].reverse().sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
}
