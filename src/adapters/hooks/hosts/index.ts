import { isRecord } from '../../../system/schema.ts';
import type { Host } from '../host.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { cursor } from './cursor.ts';
import { gemini } from './gemini.ts';
import { openclaw } from './openclaw.ts';
import { opencode } from './opencode.ts';

export const HOSTS = { 'claude-code': claudeCode, codex, gemini, cursor, copilot, opencode, openclaw };
export type Agent = keyof typeof HOSTS;
export const AGENTS = Object.keys(HOSTS) as Agent[];

/** Copilot CLI also runs a project's Claude Code hooks, but with events of its own, and takes only its own answers. */
export function senderOf(agent: Agent, event: unknown): Agent {
  if (agent !== 'claude-code' || !isRecord(event)) return agent;
  return 'tool_result' in event || ('timestamp' in event && !('transcript_path' in event)) ? 'copilot' : agent;
}

export function hostOf(agent: Agent): Host {
  return HOSTS[agent];
}
