import * as z from 'zod/mini';
import { tryJson } from '../../system/schema.ts';
import { type Agent, lastWords } from './agent.ts';

const tokens = z._default(z.number(), 0);
const result = z.object({
  is_error: z.boolean(),
  result: z.string(),
  usage: z.optional(
    z.object({
      input_tokens: tokens,
      cache_creation_input_tokens: tokens,
      cache_read_input_tokens: tokens,
      output_tokens: tokens,
    }),
  ),
});

// Not `--bare`, which also drops a subscription's sign-in. A version without one of these refuses to start.
const FLAGS = [
  ...['--print', '--output-format', 'json', '--safe-mode', '--no-session-persistence'],
  ...['--tools', '', '--strict-mcp-config', '--disable-slash-commands', '--setting-sources', 'user'],
  ...['--settings', JSON.stringify({ disableAllHooks: true })],
];

const VARIABLES = {
  // Or `@/path` in the text would attach that file, with no tool.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  CLAUDE_CODE_DISABLE_FILE_MENTIONS: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
};

export const claudeCode: Agent = {
  signIn: 'Run `claude auth login`.',
  async ask({ model, systemFile, text, run }) {
    const args = [...FLAGS, '--system-prompt-file', systemFile, ...(model ? [`--model=${model}`] : [])];
    const output = await run(args, VARIABLES, text);
    // With `verbose` in the user's settings, it prints a list of all messages.
    const { data } = result.safeParse([tryJson(output.stdout)].flat().at(-1));
    if (!data) return lastWords(output);
    if (data.is_error || output.code !== 0) return { failure: data.result };
    const { usage } = data;
    return {
      text: data.result,
      inputTokens: usage && usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
      outputTokens: usage?.output_tokens,
    };
  },
};
