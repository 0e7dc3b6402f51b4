import type { Command } from 'commander';
import { registerAdapt } from '../eval/adapt.ts';
import { registerCorpus } from '../eval/corpus.ts';
import { registerPreflight } from '../eval/preflight.ts';
import { registerReplay } from '../eval/replay.ts';
import { registerRun } from '../eval/run.ts';
import { registerTrace } from '../eval/trace.ts';

export function register(program: Command): void {
  const parent = program.command('eval').description('measure which attacks succeed, and what each defence costs');
  for (const add of [registerRun, registerCorpus, registerPreflight, registerTrace, registerReplay, registerAdapt])
    add(parent);
}
