// These plugins run inside their agent, and are built to import nothing else of Taintline: once it has moved or
// broken, they must still load, and stop calls.
import { spawn } from 'node:child_process';
import type { Outcome } from '../hooks/host.ts';

/** `install` writes it above the plugin's code. */
declare const HOOK_COMMAND: string;

const TIMEOUT_MS = 55_000;

export type PluginEvent = Record<string, unknown>;
export type Answer = Outcome | { type: 'failed'; forUser: string; forModel: string };

function run(input: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn('/bin/sh', ['-c', HOOK_COMMAND], { timeout: TIMEOUT_MS });
    const [output, errors]: [Buffer[], Buffer[]] = [[], []];
    child.stdout.on('data', (chunk: Buffer) => output.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => errors.push(chunk));
    child.on('error', reject).on('close', (code) => {
      if (code === 0) resolve(Buffer.concat(output).toString());
      else reject(new Error(Buffer.concat(errors).toString().trim()));
    });
    // A hook that ends before it has read everything is known by its exit code.
    child.stdin.on('error', () => undefined).end(input);
  });
}

export async function askHook(event: PluginEvent): Promise<Answer> {
  try {
    return JSON.parse(await run(JSON.stringify(event))) as Outcome;
  } catch (error) {
    const cause = error instanceof Error ? error.message : '';
    const message = cause.startsWith('Taintline')
      ? cause
      : `Taintline could not check this, so it is stopped. ${cause}`;
    return { type: 'failed', forUser: message, forModel: message };
  }
}

/** Sends the texts of a result, and returns those to show the model, with a notice to follow them. */
export async function cleanTexts(event: PluginEvent, texts: string[]): Promise<{ texts: string[]; notice?: string }> {
  const answer = await askHook({ ...event, hook_event_name: 'result', result: texts.length === 1 ? texts[0] : texts });
  switch (answer.type) {
    case 'replace': {
      const cleaned = [answer.content].flat();
      return {
        texts: texts.map((_, at) => (typeof cleaned[at] === 'string' ? cleaned[at] : '')),
        notice: answer.forModel,
      };
    }
    case 'failed':
      return { texts: texts.map(() => ''), notice: `The call ran, but its result is withheld. ${answer.forModel}` };
    default:
      return { texts, notice: answer.type === 'warn' ? answer.forModel : undefined };
  }
}

export interface Block {
  type: string;
  text?: string;
  resource?: { text?: string };
}

/** The same for a list of content blocks, as MCP has them. */
export async function cleanBlocks(event: PluginEvent, blocks: readonly Block[]): Promise<Block[]> {
  const copies = blocks.map((block) => ({ ...block, ...(block.resource && { resource: { ...block.resource } }) }));
  const holders = copies.map((block) => block.resource ?? block).filter(({ text }) => typeof text === 'string');
  const { texts, notice } = await cleanTexts(
    event,
    holders.map(({ text = '' }) => text),
  );
  for (const [at, holder] of holders.entries()) holder.text = texts[at];
  return notice ? [...copies, { type: 'text', text: notice }] : copies;
}
