import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { cursor } from './cursor.ts';
import { gemini } from './gemini.ts';

export const HOSTS = { 'claude-code': claudeCode, codex, gemini, cursor };
export type Agent = keyof typeof HOSTS;
export const AGENTS = Object.keys(HOSTS) as Agent[];
