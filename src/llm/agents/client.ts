import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { LanguageModelV3CallOptions, LanguageModelV3GenerateResult } from '@ai-sdk/provider';
import { atExit } from '../../system/at-exit.ts';
import { UsageError } from '../../system/errors.ts';
import { type Client, withSchema } from '../dialect.ts';
import { isTooLong, ModelError } from '../faults.ts';
import type { Agent, Answer } from './agent.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { geminiCli } from './gemini-cli.ts';
import { AGENT_PROGRAMS, type AgentProvider, findAgent, trustedFolders } from './installed.ts';
import { runProgram } from './process.ts';

const AGENTS: Record<AgentProvider, Agent> = { 'claude-code': claudeCode, codex, 'gemini-cli': geminiCli };

/** Set for the agent, so that a hook which an administrator forces on it cannot start another. */
const NESTED = 'TAINTLINE_AGENT_CALL';

/** Our own settings, and what ties a process to the session or editor that it was started from. */
const NOT_INHERITED =
  /^(?:TAINTLINE_|GEMINI_CLI_IDE_|CODEX_(?:THREAD|SANDBOX)|CLAUDE_CODE_(?:ENTRYPOINT|SSE_PORT|SESSION_ID)$|CLAUDECODE$|CLAUDE_(?:PROJECT_DIR|ENV_FILE)$|(?:OLD)?PWD$)/;

const SIGNED_OUT = /not logged in|\/login|log ?in again|sign in|auth method|authenticat|unauthorized|api.key|\b401\b/i;
const PASSING = /\b(?:429|50[0234]|529)\b|overloaded|rate.limit/i;

/** A model that is reached through the user's installed agent. It starts nothing until it is asked. */
export function agentClient(name: AgentProvider, model: string | undefined, env: NodeJS.ProcessEnv): Client {
  if (env[NESTED]) throw new UsageError(`${name} cannot be asked from inside an agent that Taintline started.`);
  const program = findAgent(name, env);
  if (!program) {
    throw new UsageError(
      `The provider ${name} needs the program \`${AGENT_PROGRAMS[name]}\`, which was not found. Install it, or name its folder in TAINTLINE_AGENT_PATH.`,
    );
  }
  const inherited = {
    ...Object.fromEntries(Object.entries(env).filter(([variable]) => !NOT_INHERITED.test(variable))),
    PATH: trustedFolders(env.PATH).join(delimiter),
    [NESTED]: '1',
  };

  return {
    async doGenerate(options) {
      const { system, text } = flatten(options);
      const folder = mkdtempSync(join(tmpdir(), 'taintline-agent-'));
      const remove = (): void => {
        rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
      };
      const withdraw = atExit(remove);
      try {
        const [cwd, systemFile] = [join(folder, 'empty'), join(folder, 'system.md')];
        mkdirSync(cwd);
        writeFileSync(systemFile, system);
        const answer = await AGENTS[name].ask({
          ...{ model, systemFile, text, folder, env, home: env.HOME ?? homedir() },
          run: (args, added, input = '') =>
            runProgram(program, args, { cwd, env: { ...inherited, ...added }, input, signal: options.abortSignal }),
        });
        if ('failure' in answer) throw toError(answer.failure, AGENTS[name]);
        return toResult(answer);
      } finally {
        withdraw();
        remove();
      }
    },
  };
}

/** An agent takes one message, so earlier turns become a transcript. Ours are the first words: `/` starts a command. */
function flatten({ prompt, tools, responseFormat }: LanguageModelV3CallOptions): { system: string; text: string } {
  if (tools?.length)
    throw new ModelError('other', 'An installed agent is run without tools, so it cannot be given any');
  const schema = responseFormat?.type === 'json' ? responseFormat.schema : undefined;
  const messages = schema ? withSchema(prompt, schema) : prompt;
  const system = messages.flatMap(({ role, content }) => (role === 'system' ? content : [])).join('\n\n');
  const turns = messages.flatMap(({ role, content }) =>
    role === 'system' ? [] : `[${role}]\n${content.map((part) => (part.type === 'text' ? part.text : '')).join('')}`,
  );
  const lead = turns.length > 1 ? ["Write the assistant's next message in this conversation, and nothing else."] : [];
  return { system: system || 'Answer the message.', text: [...lead, ...turns].join('\n\n') };
}

function toError(failure: string, { signIn }: Agent): ModelError {
  const said = failure.replace(/\s+/g, ' ').trim();
  if (isTooLong(said)) return new ModelError('context', said);
  if (SIGNED_OUT.test(said)) return new ModelError('access', `It is not signed in. ${signIn} It said: ${said}`);
  if (/(?:unknown|unexpected|unrecognized) (?:option|argument|subcommand)/i.test(said)) {
    return new ModelError('access', `This version cannot be run without its tools. Update it. It said: ${said}`);
  }
  return new ModelError(PASSING.test(said) ? 'transient' : 'other', said);
}

function toResult({ text, inputTokens, outputTokens }: Answer): LanguageModelV3GenerateResult {
  return {
    content: [{ type: 'text', text }],
    finishReason: { unified: 'stop', raw: undefined },
    usage: {
      inputTokens: { total: inputTokens, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
      outputTokens: { total: outputTokens, text: undefined, reasoning: undefined },
    },
    warnings: [],
  };
}
