import { isMap, parseDocument } from 'yaml';
import { installedAgents } from '../llm/agents/installed.ts';
import { loadPolicy } from '../policy/load.ts';
import { UsageError } from '../system/errors.ts';
import { readIfPresent, writePrivate } from '../system/files.ts';
import { homePath } from '../system/home.ts';
import { decodeText } from '../text/decode.ts';
import { printable } from '../text/terminal.ts';
import { askUser } from './consent.ts';
import { notify } from './options.ts';

const whatIsSent = (model: string): string =>
  `The reviewer asks a model (${model}) whether a doubtful call serves your request.\n` +
  "It is sent your messages, the agent's calls with secrets masked, and where their values came from.\n" +
  "It is never sent a tool's result. Reads and ordinary work in your project send nothing.";

/** Turns the reviewer on in the user's policy, and leaves the rest of that file as it is. */
async function turnOn(model: string | undefined): Promise<void> {
  const path = homePath('policy.yaml');
  const policy = parseDocument(decodeText(readIfPresent(path) ?? Buffer.alloc(0)));
  const settings = [['guard', 'reviewer', true] as const, ...(model ? [['llm', 'model', model] as const] : [])];
  for (const [section, key, value] of settings) {
    if (!isMap(policy.get(section))) policy.set(section, policy.createNode({}));
    policy.setIn([section, key], value);
  }
  await writePrivate(path, String(policy));
  console.log(printable(`Turned the reviewer on in ${path}`));
}

/** `wanted` is the answer that was given on the command line. Without one, only a yes at the terminal turns it on. */
export async function offerReviewer(agent: string, wanted: boolean | undefined): Promise<void> {
  if (wanted === false) return;
  const { policy } = await loadPolicy({ cwd: homePath() });
  if (policy.guard.reviewer) return;
  const agents = installedAgents();
  const own = policy.llm.model ? undefined : (agents.find((name) => name.startsWith(agent)) ?? agents[0]);
  const model = policy.llm.model ?? own;
  if (model === undefined) {
    if (wanted)
      throw new UsageError('The reviewer needs a model. Install Claude Code, Codex or Gemini CLI, or set llm.model.');
    return;
  }
  notify(whatIsSent(model));
  const canAsk = process.stdin.isTTY && process.stderr.isTTY;
  if (wanted ?? (canAsk && /^y(?:es)?$/.test(await askUser('Turn it on? [y/N] ')))) await turnOn(own);
  else notify(`It stays off. To turn it on: taintline install ${agent} --reviewer`);
}
