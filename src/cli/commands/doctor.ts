import { type Command, Option } from 'commander';
import picocolors from 'picocolors';
import { diagnose } from '../../adapters/install/doctor.ts';
import { wantsColour } from '../../scan/report/index.ts';
import { printableLine } from '../../text/terminal.ts';
import { EXIT } from '../exit.ts';
import { configOption } from '../options.ts';

const colours = picocolors.createColors(wantsColour(process.stdout));
const PAINT = { ok: colours.green, unguarded: colours.yellow, failed: colours.red };

export function register(program: Command): void {
  program
    .command('doctor')
    .description('try the installed hooks, and report the sandbox, the policy and what is left unguarded')
    .addOption(new Option('--format <format>', 'how to print').choices(['text', 'json']).default('text'))
    .addOption(configOption())
    .action(async ({ config, format }: { config?: string; format: 'text' | 'json' }) => {
      const checks = await diagnose(config);
      process.exitCode = checks.some(({ status }) => status === 'failed') ? EXIT.flagged : EXIT.clean;
      if (format === 'json') {
        console.log(JSON.stringify({ version: 1, checks }, undefined, 2));
        return;
      }
      for (const [index, { subject, status, message }] of checks.entries()) {
        if (subject !== checks[index - 1]?.subject) console.log(colours.bold(subject));
        console.log(`  ${PAINT[status](status.padEnd(9))}  ${printableLine(message)}`);
      }
    });
}
