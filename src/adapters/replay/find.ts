import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UsageError } from '../../system/errors.ts';
import { HOSTS } from '../hooks/hosts/index.ts';
import { settingsFolder } from '../install/hooks.ts';
import { fieldsOf, filesIn, recordsIn } from '../transcripts/steps.ts';

export type Recorded = 'claude-code' | 'codex';

const DEPTH = 4;

export function recordedBy(file: string): Recorded | undefined {
  for (const { record } of recordsIn(file)) {
    if (record.type === 'session_meta') return 'codex';
    if ((record.type === 'user' || record.type === 'assistant') && 'message' in record) return 'claude-code';
  }
  return undefined;
}

/** A sub-agent's transcript is read as part of its parent's. */
function isSession(file: string): boolean {
  if (basename(dirname(file)) === 'subagents') return false;
  const [first] = recordsIn(file);
  return !fieldsOf(fieldsOf(first?.record.payload).source).subagent && recordedBy(file) !== undefined;
}

export function usualFolders(): string[] {
  return [
    join(settingsFolder(HOSTS['claude-code'], 'user'), 'projects'),
    join(settingsFolder(HOSTS.codex, 'user'), 'sessions'),
  ];
}

/** The latest sessions of this user, oldest first. */
export function recentTranscripts({ since, last }: { since: Date; last: number }): string[] {
  const changed = usualFolders()
    .flatMap((folder) => filesIn(folder, DEPTH))
    .map((file) => ({ file, time: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .filter(({ time }) => time >= since.getTime())
    .sort((a, b) => b.time - a.time);
  const found: string[] = [];
  for (const { file } of changed) if (found.length < last && isSession(file)) found.unshift(file);
  return found;
}

export function transcriptsAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`${path} does not exist. Name a transcript, or a folder of them.`);
  return stats.isDirectory() ? filesIn(path, DEPTH).filter(isSession).sort() : [path];
}
