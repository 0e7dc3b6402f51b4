import type { Command } from 'commander';
import { acceptTools, type HeldTool, heldTools } from '../../adapters/mcp/pins.ts';
import { printableLine } from '../../text/terminal.ts';
import { configOption, policyFor } from '../options.ts';

export function register(program: Command): void {
  program
    .command('pins')
    .description('review the MCP tools that are stopped because their definition changed or looks poisoned')
    .option('--accept <id...>', 'pin these definitions, and let the tools be used')
    .addOption(configOption())
    .action(async (options: { accept?: string[]; config?: string }) => {
      const lines = options.accept
        ? (await acceptTools(options.accept, await policyFor(options))).map((one) => `Accepted ${titleOf(one)}`)
        : review(heldTools());
      console.log(lines.map(printableLine).join('\n'));
    });
}

function titleOf({ tool, server }: HeldTool): string {
  return `${tool}, of ${server}`;
}

/** The lines between the first and the last that differ. */
function difference(before: readonly string[], after: readonly string[]): string[] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const marked = (lines: readonly string[], mark: string): string[] =>
    lines.slice(head, lines.length - tail).map((line) => `  ${mark} ${line}`);
  return [...marked(before, '-'), ...marked(after, '+')];
}

function review(tools: readonly HeldTool[]): string[] {
  if (tools.length === 0) return ['No tool is stopped.'];
  const entries = tools.flatMap((one) => {
    const { held, pinned } = one;
    const before = pinned && pinned.hash !== held.hash ? pinned.text.split('\n') : [];
    const reasons = held.reasons.map((reason) => `  ${reason}`);
    return [`${held.id}  ${titleOf(one)}`, ...reasons, ...difference(before, held.text.split('\n')), ''];
  });
  return [...entries, `To accept them all: taintline pins --accept ${tools.map(({ held }) => held.id).join(' ')}`];
}
