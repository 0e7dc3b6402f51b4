import { Command, CommanderError } from 'commander';
import { hasCode, isSystemError, UsageError } from '../system/errors.ts';
import { printable } from '../text/terminal.ts';
import { EXIT } from './exit.ts';

/** Adds commands to the program, runs it on this process's arguments, and turns any error into an exit code. */
export async function runProgram(addCommands: (program: Command) => void | Promise<void>): Promise<void> {
  // A reader such as `head` may close the pipe early. The exit code must still tell the result.
  process.stdout.on('error', (error) => {
    if (!hasCode(error, 'EPIPE')) throw error;
  });
  const program = new Command('taintline')
    .description('Keeps AI agents from being turned against their users.')
    .showHelpAfterError('Add --help to see the usage.')
    .enablePositionalOptions()
    .exitOverride();
  try {
    await addCommands(program);
    await program.parseAsync();
  } catch (error) {
    process.exitCode = exitCodeFor(error);
  }
}

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.clean : EXIT.usage;
  const isExpected = error instanceof UsageError || isSystemError(error);
  const detail = error instanceof Error ? (isExpected ? error.message : (error.stack ?? error.message)) : String(error);
  process.stderr.write(`taintline: ${printable(detail)}\n`);
  return isExpected ? EXIT.usage : EXIT.incomplete;
}
