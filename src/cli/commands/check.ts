import { buffer } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import { UsageError } from '../../system/errors.ts';
import { decodeText } from '../../text/decode.ts';
import { printableLine } from '../../text/terminal.ts';
import { EXIT } from '../exit.ts';
import { configOption, policyFor } from '../options.ts';

interface Options {
  command?: string;
  cwd: string;
  format: 'text' | 'json';
  config?: string;
}

export function register(program: Command): void {
  program
    .command('check')
    .description('judge a shell command line by what it would do, without running it')
    .argument('[line]', 'the command line, in quotes (default: standard input)')
    .option('-c, --command <line>', 'the same, spelt as for exec')
    .option('--cwd <folder>', 'the folder that it would start in', '.')
    .addOption(new Option('--format <format>', 'how to print the decision').choices(['text', 'json']).default('text'))
    .addOption(configOption())
    .action(async (given: string | undefined, options: Options) => {
      const line = given ?? options.command ?? (process.stdin.isTTY ? '' : decodeText(await buffer(process.stdin)));
      if (line.trim() === '')
        throw new UsageError("There is no command line to check. Try: taintline check 'rm -rf build'");
      const { checkCommand } = await import('../../exec/check/command.ts');
      const { action, reasons } = await checkCommand(line, { cwd: options.cwd, policy: await policyFor(options) });
      const lines = [action, ...reasons.map(({ rule, message }) => `  ${rule}: ${printableLine(message)}`)];
      console.log(options.format === 'json' ? JSON.stringify({ version: 1, action, reasons }) : lines.join('\n'));
      const isOnlyUnclear = reasons.every(({ rule }) => rule === 'not-understood');
      process.exitCode = action === 'allow' ? EXIT.clean : isOnlyUnclear ? EXIT.incomplete : EXIT.flagged;
    });
}
