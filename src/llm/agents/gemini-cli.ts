import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import * as z from 'zod/mini';
import { readIfPresent } from '../../system/files.ts';
import { tryJson } from '../../system/schema.ts';
import { decodeText } from '../../text/decode.ts';
import { type Agent, lastWords } from './agent.ts';
import { withSignIn } from './sign-in.ts';

/** The user's settings that say which model to reach, and how, and what Google may collect. */
const carried = z.partial(
  z.object({
    security: z.object({ auth: z.optional(z.unknown()) }),
    model: z.object({ name: z.optional(z.string()) }),
    privacy: z.unknown(),
  }),
);

const SETTINGS = {
  general: { enableAutoUpdate: false, maxAttempts: 2 },
  tools: { core: [] },
  hooksConfig: { enabled: false },
  skills: { enabled: false },
  experimental: { enableAgents: false },
  context: { includeDirectoryTree: false, memoryBoundaryMarkers: [] },
};
const DENY_ALL = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n';
const SIGN_IN_FILES = ['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json'];

/** It looks for the file that follows an `@` and rewrites the text there, with no switch against it. So we send the wide form. */
const WIDE_AT = '\uFF20';
const WIDE_AT_NOTE = `In the user's message, ${WIDE_AT} stands for an ordinary at sign.`;

const counts = z.object({ tokens: z.object({ prompt: z.number(), total: z.number() }) });
const result = z.object({
  response: z.optional(z.string()),
  error: z.optional(z.object({ message: z.string() })),
  stats: z.optional(z.object({ models: z.record(z.string(), counts) })),
});

/** It gets a home of its own, which also keeps the hostile text out of the user's saved chats. */
export const geminiCli: Agent = {
  signIn: 'Run `gemini` and sign in.',
  async ask({ model, systemFile, text, folder, env, home, run }) {
    const [users, own] = [resolve(home, env.GEMINI_CLI_HOME ?? '.', '.gemini'), join(folder, 'home', '.gemini')];
    const settings: unknown = parse(decodeText(readIfPresent(join(users, 'settings.json')) ?? Buffer.from('{}')));
    mkdirSync(join(own, 'policies'), { recursive: true });
    writeFileSync(join(own, 'settings.json'), JSON.stringify({ ...carried.safeParse(settings).data, ...SETTINGS }));
    writeFileSync(join(own, 'policies', 'deny.toml'), DENY_ALL);
    writeFileSync(systemFile, `\n\n${WIDE_AT_NOTE}`, { flag: 'a' });
    // It loads the first .env above its folder. That must be the user's, and not one left in the temporary folder.
    const variablesFile = [join(users, '.env'), join(users, '..', '.env')].find((path) => existsSync(path));
    if (variablesFile) symlinkSync(variablesFile, join(folder, '.env'));
    else writeFileSync(join(folder, '.env'), '');

    const args = ['--output-format', 'json', '--extensions', 'none', '--allowed-mcp-server-names', 'none'];
    const variables = {
      GEMINI_CLI_HOME: join(folder, 'home'),
      GEMINI_SYSTEM_MD: systemFile,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
      GEMINI_SANDBOX: 'false',
      NO_BROWSER: 'true',
    };
    const output = await withSignIn(SIGN_IN_FILES, users, own, () =>
      run([...args, ...(model ? [`--model=${model}`] : [])], variables, text.replaceAll('@', WIDE_AT)),
    );

    // An error comes on standard error, after any warnings.
    const printed = output.code === 0 ? output.stdout : output.stderr;
    const { data } = result.safeParse(tryJson(printed.slice(printed.lastIndexOf('\n{') + 1)));
    if (data?.error) return { failure: data.error.message };
    if (data?.response === undefined) return lastWords(output);
    const used = Object.values(data.stats?.models ?? {}).map(({ tokens }) => tokens);
    return {
      text: data.response.replaceAll(WIDE_AT, '@'),
      inputTokens: used.reduce((sum, { prompt }) => sum + prompt, 0) || undefined,
      outputTokens: used.reduce((sum, { prompt, total }) => sum + total - prompt, 0) || undefined,
    };
  },
};
