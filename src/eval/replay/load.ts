import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { parseJson, tryJson } from '../../system/schema.ts';
import { linesOf, readText } from '../json-lines.ts';
import { readRunLog } from './agentdojo.ts';
import { readEpisode, type Recording, type Skipped, type ToolsOf } from './recording.ts';

const definitions = z.array(z.looseObject({ name: z.string(), description: z.optional(z.string()) }));

/** Reads a list of tool definitions, or one list for each suite. */
export function readTools(path: string): ToolsOf {
  const tools = parseJson(
    z.union(
      [definitions, z.record(z.string(), definitions)],
      'give a list of { name, description, parameters }, or such a list for each suite',
    ),
    readText(path),
    path,
  );
  return (suite) => (Array.isArray(tools) ? tools : Object.hasOwn(tools, suite) ? tools[suite] : undefined);
}

function filesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' });
  // Archives made on macOS have a hidden twin beside each file.
  return names
    .filter((name) => /\.jsonl?$/i.test(name) && !/(?:^|[/\\])\./.test(name))
    .sort()
    .map((name) => join(path, name));
}

/** The runs in files and folders, a file at a time: the published logs of one model alone are hundreds of megabytes. */
export function* recordingsAt(paths: readonly string[], toolsOf: ToolsOf): Generator<Recording | Skipped> {
  for (const file of new Set(paths.flatMap(filesAt))) {
    const text = readText(file);
    const lines = linesOf(text, file);
    const first = tryJson(lines[0]?.line ?? '');
    if (/\.jsonl$/i.test(file) || (first instanceof Object && 'steps' in first)) {
      for (const { line, place } of lines) yield readEpisode(line, place);
    } else yield readRunLog(text, file, toolsOf);
  }
}
