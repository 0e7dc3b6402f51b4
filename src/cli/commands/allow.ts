import { type Command, Option } from 'commander';
import { allowRequest, openRequests, revokeApproval } from '../../guard/stored/requests.ts';
import { type Request, standingApprovals } from '../../guard/stored/standing-approvals.ts';
import { printableLine } from '../../text/terminal.ts';
import { configOption, policyFor } from '../options.ts';

export function register(program: Command): void {
  program
    .command('allow')
    .description('let a call that the guard stopped go ahead')
    .argument('[id]', 'the id from the refusal (without one, the stopped calls are listed)')
    .option('--always', 'in every session, not only the one that it was stopped in')
    .addOption(new Option('--revoke', 'withdraw what you allowed with --always').conflicts('always'))
    .addOption(configOption())
    .action(async (id: string | undefined, options: { always?: boolean; revoke?: boolean; config?: string }) => {
      if (id === undefined) {
        print('Stopped calls', openRequests());
        print('Always allowed', standingApprovals());
      } else if (options.revoke) {
        print('No longer allowed in new sessions', [await revokeApproval(id)]);
      } else {
        const request = await allowRequest(id, await policyFor(options), options.always);
        print(options.always ? 'Allowed in every session' : 'Allowed in its session', [request]);
        console.log('Tell the agent to try again.');
      }
    });
}

function print(heading: string, requests: readonly Request[]): void {
  console.log(`${heading}:${requests.length === 0 ? ' none' : ''}`);
  for (const { id, call, reasons } of requests.toSorted((a, b) => a.time.localeCompare(b.time))) {
    console.log([`  ${id}  ${call}`, ...reasons.map((reason) => `    ${reason}`)].map(printableLine).join('\n'));
  }
}
