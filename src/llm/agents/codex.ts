import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse, stringify } from 'smol-toml';
import * as z from 'zod/mini';
import { readIfPresent } from '../../system/files.ts';
import { tryJson } from '../../system/schema.ts';
import { decodeText } from '../../text/decode.ts';
import { type Agent, type Answer, lastWords } from './agent.ts';
import type { Output } from './process.ts';
import { withSignIn } from './sign-in.ts';

/** The user's settings that say which model to reach, and how. No other is carried over. */
const CARRIED = /^(?:model|model_providers?|(?:openai|chatgpt)_base_url|forced_(?:login_method|chatgpt_workspace_id))$/;

const FEATURES_OFF =
  `shell_tool unified_exec shell_snapshot view_image image_generation sleep_tool goals tool_suggest hooks
  apps plugins remote_plugin memories multi_agent multi_agent_v2 browser_use computer_use daemon_auto_start
  unbounded_connection_retries`.split(/\s+/);

const SETTINGS = {
  approval_policy: 'never',
  sandbox_mode: 'read-only',
  web_search: 'disabled',
  cli_auth_credentials_store: 'file',
  project_doc_max_bytes: 0,
  project_root_markers: [],
  include_environment_context: false,
  include_permissions_instructions: false,
  agents: { enabled: false },
  skills: { include_instructions: false, bundled: { enabled: false } },
  tools: { experimental_request_user_input: { enabled: false }, update_plan: { enabled: false } },
  features: Object.fromEntries(FEATURES_OFF.map((feature) => [feature, false])),
};

/** A model's entry in the catalogue brings tools that no setting turns off. */
const NO_TOOLS = {
  shell_type: 'disabled',
  apply_patch_tool_type: undefined,
  tool_mode: undefined,
  multi_agent_version: undefined,
  model_messages: undefined,
  supports_search_tool: false,
  experimental_supported_tools: [],
};

/** A model that is not in the catalogue takes the plain form of the API. */
const PLAIN = { use_responses_lite: false, support_verbosity: false, default_reasoning_level: undefined };

const catalogue = z.object({ models: z.array(z.looseObject({ slug: z.string() })) });
const event = z.object({
  type: z.string(),
  item: z.optional(z.object({ type: z.string(), text: z.optional(z.string()) })),
  error: z.optional(z.object({ message: z.string() })),
  usage: z.optional(z.object({ input_tokens: z.number(), output_tokens: z.number() })),
});

/** It gets a home of its own: no setting keeps out the user's AGENTS.md, or a skill that the text names with `$`. */
export const codex: Agent = {
  signIn: 'Run `codex login`. A sign-in that is kept in the keyring cannot be used.',
  async ask({ model, systemFile, text, folder, env, home, run }) {
    const [users, own] = [resolve(home, env.CODEX_HOME ?? '.codex'), join(folder, 'home', '.codex')];
    const config = parse(decodeText(readIfPresent(join(users, 'config.toml')) ?? Buffer.alloc(0)));
    const carried = Object.fromEntries(Object.entries(config).filter(([key]) => CARRIED.test(key)));
    const isOpenAi = (carried.model_provider ?? 'openai') === 'openai';
    if (isOpenAi && !env.CODEX_API_KEY && !existsSync(join(users, 'auth.json'))) return { failure: 'Not logged in' };

    mkdirSync(own, { recursive: true });
    const variables = { HOME: join(folder, 'home'), USERPROFILE: join(folder, 'home'), CODEX_HOME: own };
    const listed = await run(['debug', 'models', '--bundled'], variables);
    const models = catalogue.safeParse(tryJson(listed.stdout)).data?.models;
    if (!models?.[0]) return lastWords(listed);
    const slug = model ?? (typeof carried.model === 'string' ? carried.model : models[0].slug);
    const entry = models.find((one) => one.slug === slug) ?? { ...models[0], slug, ...PLAIN };
    const files = { model_instructions_file: systemFile, model_catalog_json: join(own, 'models.json') };
    writeFileSync(files.model_catalog_json, JSON.stringify({ models: [{ ...entry, ...NO_TOOLS }] }));
    writeFileSync(join(own, 'config.toml'), stringify({ ...carried, ...SETTINGS, ...files, model: slug }));

    const args = ['exec', '--json', '--ephemeral', '--skip-git-repo-check', '--sandbox', 'read-only', '-'];
    return answerIn(await withSignIn(['auth.json'], users, own, () => run(args, variables, text)));
  },
};

function answerIn(output: Output): Answer | { failure: string } {
  const events = output.stdout.split('\n').flatMap((line) => event.safeParse(tryJson(line)).data ?? []);
  const items = events.flatMap(({ item }) => item ?? []);
  const act = items.find(({ type }) => !['agent_message', 'reasoning', 'error'].includes(type));
  if (act) return { failure: `It used a tool (${act.type}), so this version cannot serve as a model` };
  const { error, usage } = events.findLast(({ type }) => type.startsWith('turn.')) ?? {};
  if (error) return { failure: error.message };
  if (!usage || output.code !== 0) return lastWords(output);
  const text = items.findLast(({ type }) => type === 'agent_message')?.text ?? '';
  return { text, inputTokens: usage.input_tokens, outputTokens: usage.output_tokens };
}
