import type { Command } from 'commander';
import { packageVersion } from '../system/package.ts';
import { runProgram } from './program.ts';

const commands = import.meta.glob<{ register: (program: Command) => void }>(['./commands/*.ts', '!**/*.test.ts']);

await runProgram(async (program) => {
  // Only the command that was asked for is loaded, so that none pays for another's imports.
  const asked = commands[`./commands/${process.argv[2] ?? ''}.ts`];
  if (!asked) program.version(packageVersion());
  for (const load of asked ? [asked] : Object.values(commands)) (await load()).register(program);
});
