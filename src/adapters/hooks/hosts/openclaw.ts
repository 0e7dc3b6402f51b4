import { join } from 'node:path';
import * as z from 'zod/mini';
import type { HookEvent, HostWithPlugin, Outcome } from '../host.ts';
import { shellProbe } from './common.ts';
import { pluginEventParser, type PluginTools } from './plugin.ts';

const TOOLS: PluginTools = {
  tools: {
    run: 'exec bash',
    read: 'read ls find grep memory_search memory_get',
    write: 'write edit apply_patch',
    fetch: 'web_fetch web_search',
    none: `tool_search tool_describe sessions_spawn sessions_yield sessions_list session_status subagents agents_list
      update_plan code_mode_exec`,
  },
};

/** What `before_install` is given, and the install policy too. */
const installSchema = z.object({ sourcePath: z.string(), targetType: z.string() });

const parsePluginEvent = pluginEventParser(TOOLS);

function parse(data: unknown): HookEvent | undefined {
  const install = installSchema.safeParse(data).data;
  if (!install) return parsePluginEvent(data);
  return { type: 'install', session: 'openclaw installs', cwd: process.cwd(), path: install.sourcePath };
}

function answer(outcome: Outcome, event: HookEvent): object {
  if (event.type !== 'install') return outcome;
  const decision = outcome.type === 'stop' ? { decision: 'block', reason: outcome.forUser } : { decision: 'allow' };
  return { ...outcome, protocolVersion: 1, ...decision };
}

function userFolder(): string | undefined {
  const { OPENCLAW_STATE_DIR, OPENCLAW_HOME } = process.env;
  return [OPENCLAW_STATE_DIR, OPENCLAW_HOME && join(OPENCLAW_HOME, '.openclaw')].find(Boolean);
}

export const openclaw: HostWithPlugin = {
  title: 'OpenClaw',
  folder: '.openclaw',
  userFolder,
  pluginFile: 'extensions/taintline/index.js',
  probe: shellProbe('call', 'exec'),
  parse,
  answer,
  unguarded: [
    'Workspace files such as SOUL.md and MEMORY.md reach the model without passing the plugin.',
    "What a channel quotes inside the owner's message counts as typed, and input to a running process is not read as a command.",
    'A skill that is copied in, or installed by another program, is scanned only when it is first read.',
  ],
};
