import { createRequire } from 'node:module';
import type * as Jsonc from 'jsonc-parser';
import type * as Toml from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { messageOf } from '../../system/errors.ts';
import { lazy } from '../../system/lazy.ts';
import { readJson } from '../load/json.ts';

export interface Parsed {
  data?: unknown;
  /** Why `data` may lack some of what the text says. */
  problem?: string;
}

/** Most scans meet neither TOML nor broken JSON. */
export const jsonc = lazy(() => createRequire(import.meta.url)('jsonc-parser') as typeof Jsonc);
const toml = lazy(() => createRequire(import.meta.url)('smol-toml') as typeof Toml);

export const ENV_LINE = /^[ \t]*(?:export[ \t]+)?([\w.]+)[ \t]*[=:][ \t]*(?:"([^"]*)"|'([^']*)'|([^#\n]*))/gm;
const PREFIX_RULE = /\bprefix_rule\s*\(((?:"[^"\n]*"|'[^'\n]*'|[^"'()]){0,2000})\)/g;

/** An editor applies what it can make of a file with a mistake in it, so that much is checked. */
function parseJson(text: string): Parsed {
  const data = readJson(text);
  if (data !== undefined) return { data };
  const errors: Jsonc.ParseError[] = [];
  const partial: unknown = jsonc().parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const line = errors[0] && text.slice(0, errors[0].offset).split('\n').length;
  return { data: partial, ...(line && { problem: `it is not valid JSON, from line ${line}` }) };
}

function parseEnv(text: string): Parsed {
  const lines = [...text.matchAll(ENV_LINE)];
  return { data: { env: lines.map(([, name = '', ...value]) => ({ [name]: value.join('').trim() })) } };
}

/** Codex's rules are calls in Starlark. Each gives the words that start a command, and allows it by default. */
function parseRules(text: string): Parsed {
  const rules = [...text.replace(/^[ \t]*#.*/gm, '').matchAll(PREFIX_RULE)].map(([, body = '']) => ({
    pattern: readJson(/\[(?:[^[\]]|\[[^[\]]*\])*\]/.exec(body.slice(Math.max(0, body.indexOf('pattern'))))?.[0] ?? ''),
    decision: /decision\s*=\s*["'](\w+)/.exec(body)?.[1] ?? 'allow',
  }));
  return { data: { prefix_rule: rules } };
}

const FORMATS: [name: RegExp, format: string, parse: (text: string) => Parsed][] = [
  [/\.toml$/i, 'TOML', (text) => ({ data: toml().parse(text, { integersAsBigInt: 'asNeeded' }) })],
  [
    /\.ya?ml$/i,
    'YAML',
    // The check for repeated keys is quadratic. The round trip refuses an anchor that holds itself.
    (text) => ({
      data: JSON.parse(JSON.stringify(parseYaml(text, { uniqueKeys: false, merge: true, logLevel: 'error' }) ?? {})),
    }),
  ],
  [/(?:^|\/)\.env$/i, 'dotenv', parseEnv],
  [/\.rules$/i, 'Starlark', parseRules],
];

/** Reads settings in the format that their name gives: JSON, with comments or as JSON5, unless it says otherwise. */
export function parseSettings(text: string, path: string): Parsed {
  const [, format = 'JSON', parse = parseJson] = FORMATS.find(([name]) => name.test(path)) ?? [];
  try {
    return parse(text);
  } catch (error) {
    const line = error instanceof Error && 'line' in error ? `, at line ${String(error.line)}` : '';
    const [cause = ''] = messageOf(error).replace('Invalid TOML document: ', '').split('\n', 1);
    return { problem: `it is not valid ${format}${line}: ${cause.replace(/:$/, '')}` };
  }
}
