import { createRequire } from 'node:module';
import type * as Jsonc from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import type * as Yaml from 'yaml';
import { lazy } from '../../system/lazy.ts';
import { tryJson } from '../../system/schema.ts';

// Most hook events need none of these. Each reader gives what can be read of a broken file, and does not throw.
const load = (name: string): unknown => createRequire(import.meta.url)(name);
const jsonc = lazy(() => load('jsonc-parser') as typeof Jsonc);
let bundledYaml: typeof Yaml | undefined;
const yaml = (): typeof Yaml => bundledYaml ?? (load('yaml') as typeof Yaml);

export function isYaml(path: string): boolean {
  return /\.ya?ml$/i.test(path);
}

/** For a caller that can wait: the copy in the build loads much sooner than the package does, file by file. */
export async function loadParsers(paths: readonly string[]): Promise<void> {
  if (paths.some(isYaml)) bundledYaml ??= await import('yaml');
}

/** How many faulty lines of TOML are left out before the rest is given up. */
const MAX_REPAIRS = 20;

/** Without a byte order mark, and with one kind of line end. */
export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

export function readJson(text: string): unknown {
  try {
    return tryJson(text) ?? jsonc().parse(text, [], { allowTrailingComma: true });
  } catch (error) {
    // It is nested more deeply than the stack allows.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

export function readToml(text: string): unknown {
  const lines = text.split('\n');
  for (let repairs = 0; repairs <= MAX_REPAIRS; repairs += 1) {
    try {
      return parseToml(lines.join('\n'), { integersAsBigInt: 'asNeeded' });
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      lines.splice(Math.min(error.line, lines.length) - 1, 1);
    }
  }
  return undefined;
}

/** The documents of a YAML file. */
export function readYaml(text: string): unknown[] {
  try {
    const options = { uniqueKeys: false, merge: true, logLevel: 'silent', prettyErrors: false } as const;
    return yaml()
      .parseAllDocuments(text, options)
      .map((document) => document.toJS({ maxAliasCount: 10_000 }) as unknown);
  } catch (error) {
    // Its aliases or merges do not resolve, or it is too deep. The package has no class of error for these.
    if (error instanceof Error && !('code' in error)) return [];
    throw error;
  }
}

/** The settings of an INI file. Where `folds`, an indented line continues the value before it. */
export function readIni(text: string, folds = false): { section: string; key: string; value: string }[] {
  const settings: { section: string; key: string; value: string }[] = [];
  let section = '';
  let last: { value: string } | undefined;
  for (const line of text.split('\n')) {
    const trimmed = line.trim();
    if (/^(?:[#;]|$)/.test(trimmed)) continue;
    const split = trimmed.search(folds ? /[=:]/ : /=/);
    if (folds && last && /^\s/.test(line)) last.value += `\n${trimmed}`;
    else if (trimmed.startsWith('[')) [section, last] = [trimmed.slice(1, trimmed.indexOf(']')), undefined];
    else if (split > 0) {
      const [key = '', value = ''] = [trimmed.slice(0, split), trimmed.slice(split + 1)].map(unquoted);
      const setting = { section, key, value };
      settings.push((last = setting));
    }
  }
  return settings;
}

function unquoted(text: string): string {
  return text.trim().replace(/^(["'])(.*)\1$/, '$2');
}
