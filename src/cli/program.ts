import { Command, CommanderError } from 'commander';
import { hasCode, isSystemError, UsageError } from '../system/errors.ts';
import { packageVersion } from '../system/package.ts';
import { printable } from '../text/terminal.ts';
import { isTuned } from './engine.ts';
import { EXIT } from './exit.ts';

const commands = import.meta.glob<{ register: (program: Command) => void }>(['./commands/*.ts', '!**/*.test.ts']);

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.clean : EXIT.usage;
  const isExpected = error instanceof UsageError || isSystemError(error);
  const detail = error instanceof Error ? (isExpected ? error.message : (error.stack ?? error.message)) : String(error);
  process.stderr.write(`taintline: ${printable(detail)}\n`);
  return isExpected ? EXIT.usage : EXIT.incomplete;
}

/** Runs the command that the process was given, and returns its name if the code compiled for it can be kept. */
export async function runProgram(): Promise<string | undefined> {
  // A reader such as `head` may close the pipe early. The exit code must still tell the result.
  process.stdout.on('error', (error) => {
    if (!hasCode(error, 'EPIPE')) throw error;
  });
  const name = process.argv[2] ?? '';
  const asked = commands[`./commands/${name}.ts`];
  try {
    const program = new Command('taintline')
      .description('Keeps AI agents from being turned against their users.')
      .showHelpAfterError('Add --help to see the usage.')
      .enablePositionalOptions()
      .exitOverride();
    if (!asked) program.version(packageVersion());
    // Only the command that was asked for is loaded, so that none pays for another's imports.
    for (const load of asked ? [asked] : Object.values(commands)) (await load()).register(program);
    await program.parseAsync();
  } catch (error) {
    process.exitCode = exitCodeFor(error);
  }
  if (isTuned()) return undefined;
  return `${asked ? name : 'help'} ${process.exitCode === EXIT.usage ? 'refused' : 'done'}`;
}
