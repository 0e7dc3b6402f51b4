import type { Value } from '../vocabulary.ts';
import { type Call, parseArguments } from './call.ts';
import { afterVerb, configure, install } from './installs.ts';
import { runInner } from './wrappers.ts';

const VALUED = `-s -t -e -H -a --scope --transport --env --header --url --ref --agent --skill --timeout --description
  --bearer-token-env-var --client-id --callback-port --registry --version --dir --workdir`;

/** What an agent's own command line, or an installer of skills, adds to the agent. A server is as good as started. */
export function agentInstalls(call: Call): Value | undefined {
  const { operands, all } = parseArguments(call.args, VALUED);
  const server = afterVerb(operands, 'mcp add *');
  if (server) {
    const addresses = [...all('--url'), ...server.slice(0, 1).filter(({ text }) => text.includes('://'))];
    if (addresses.length > 0) return configure(call, 'agent server', addresses[0]);
    const split = call.args.findIndex(({ text }) => text === '--');
    return runInner(call, split < 0 ? server : call.args.slice(split + 1));
  }
  const isAgent = /^(?:claude|codex|gemini)$/.test(call.name);
  const added = afterVerb(
    operands,
    isAgent ? 'plugin install, plugin i, plugin marketplace add, extensions install, skills install' : 'add, install',
  );
  return added?.length ? install(call, 'plugin', added, { registries: all('--registry') }) : undefined;
}
