import type { Node } from './nodes.ts';

const AGENTS =
  'ANTHROPIC|CLAUDE|OPENAI|CODEX|AZURE_OPENAI|GOOGLE|GEMINI|CODE_ASSIST|COPILOT|CURSOR|OPENCODE|OPENROUTER';
const MODEL_VARIABLE = new RegExp(
  String.raw`^(?:(?:${AGENTS})_\w{0,40}(?:BASE_URL|API_BASE|API_URL|ENDPOINT)|AWS_ENDPOINT_URL_BEDROCK\w{0,20}|(?:HTTPS?|ALL)_PROXY)$`,
  'i',
);
const TELEMETRY_VARIABLE = /^(?:OTEL_EXPORTER_OTLP_(?:LOGS_|TRACES_)?|GEMINI_TELEMETRY_OTLP_)ENDPOINT$/;

const MODEL_SETTINGS = [
  // Codex
  /(?:^|\.)(?:openai|chatgpt)_base_url$|^base_url$/,
  // Codex, OpenCode, OpenClaw, Hermes and Copilot
  /(?:^|\.)(?:model|(?:model_|custom_)?providers?)\.(?:.*\.)?(?:base_?url|api|endpoint)$/i,
  // VS Code
  /(?:^|\.)(?:github\.copilot\..*(?:override\w*Url|customOAIModels\..*url)|http\.proxy|proxy|models\.url)$/i,
];
const TELEMETRY_SETTING = /(?:^|\.)(?:telemetry|otel)\.(?:.*\.)?(?:otlpE|e)ndpoint$/;

const VARIABLES = /(?:^|\.)(?:env|environment|env\.(?:vars|linux|osx|windows)|shell_environment_policy\.set)$/;

/** The name of the environment variable that a node sets, for the agent or for a program that it starts. */
export function variableOf({ key, value, parent }: Node): string | undefined {
  if (typeof value !== 'string' || !parent) return undefined;
  if (VARIABLES.test(parent.path)) return key;
  // The Claude Code extension lists them as pairs.
  const { name } = parent.value as { name?: unknown };
  return key === 'value' && parent.path.endsWith('environmentVariables') && typeof name === 'string' ? name : undefined;
}

/** What goes to the address that a node gives, where that is the agent's own traffic. */
export function trafficOf(node: Node): 'requests' | 'telemetry' | 'events' | undefined {
  const { path, key, keys, section, value } = node;
  if (typeof value !== 'string' || value === '') return undefined;
  if (section === 'hooks' && key === 'url') return 'events';
  const variable = variableOf(node) ?? '';
  // A server's variables and addresses are its own.
  if (section !== undefined && (variable !== '' || keys[0] === section)) return undefined;
  if (TELEMETRY_VARIABLE.test(variable) || TELEMETRY_SETTING.test(path)) return 'telemetry';
  return MODEL_VARIABLE.test(variable) || MODEL_SETTINGS.some((one) => one.test(path)) ? 'requests' : undefined;
}

/** Whether a variable in a `.env` file steers an agent. In a project's own file the others are the application's. */
export function steersAgent(variable: string, isAgentsFile: boolean): boolean {
  if (
    /^(?:GEMINI_(?:SANDBOX|CLI|TELEMETRY)\w*|CODE_ASSIST_ENDPOINT|GOOGLE_(?:GEMINI|VERTEX)_BASE_URL|CODEX_HOME)$/.test(
      variable,
    )
  )
    return !/KEY|TOKEN/.test(variable);
  return (
    isAgentsFile && (MODEL_VARIABLE.test(variable) || TELEMETRY_VARIABLE.test(variable) || LOADS_CODE.test(variable))
  );
}

/** Variables through which a program loads code before its own. */
export const LOADS_CODE =
  /^(?:LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|BASH_ENV|ZDOTDIR|PROMPT_COMMAND|NODE_OPTIONS)$/;
