import type { Effect } from '../../effects/vocabulary.ts';
import { findRuns } from '../extract/runs.ts';
import { findServers } from '../extract/settings.ts';
import type { Skill, SkillFile, Snippet } from '../skill.ts';
import { isLoadedData } from './of-skill.ts';

/** Marks each script that a hook starts, and those that they start in turn. A server's traffic is its own job. */
export function markHooked(
  files: readonly SkillFile[],
  snippets: readonly Snippet[],
  effects: readonly Effect[],
  snippetAt: Skill['snippetAt'],
): void {
  if (!snippets.some(({ trigger }) => trigger === 'hook')) return;
  const servers = new Set(
    files.filter(isLoadedData).flatMap((file) => findServers(file).map(({ start }) => `${start} ${file.path}`)),
  );
  const starts = new Map<Snippet | undefined, Effect[]>(snippets.map((snippet) => [snippet, []]));
  for (const effect of effects) {
    if (effect.kind === 'run' || effect.kind === 'evaluate') starts.get(snippetAt(effect.at))?.push(effect);
  }
  const scripts = new Map(
    snippets.flatMap((snippet) => (snippet.form === 'file' ? [[snippet.file, snippet] as const] : [])),
  );
  let hooked = snippets.filter(({ trigger, at }) => trigger === 'hook' && !servers.has(`${at.start} ${at.file}`));
  while (hooked.length > 0) {
    hooked = findRuns(
      files,
      hooked.flatMap((snippet) => starts.get(snippet) ?? []),
    )
      .flatMap(({ file }) => scripts.get(file.path) ?? [])
      .filter(({ trigger, isHooked }) => trigger === 'script' && !isHooked);
    for (const snippet of hooked) snippet.isHooked = true;
  }
}
