import { UsageError } from '../system/errors.ts';

// The parser's check for repeated keys is quadratic, and these files can come from a stranger's repository.
const MAX_KEYS_CHECKED = 5000;

/** Parses a file of settings. An empty file is an empty mapping. */
export async function parseYaml(text: string, path: string): Promise<unknown> {
  const { parse } = await import('yaml');
  try {
    return parse(text, { uniqueKeys: text.split(':').length <= MAX_KEYS_CHECKED, logLevel: 'error' }) ?? {};
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    throw new UsageError(`${path} is not valid YAML: ${error.message.trimEnd()}`, { cause: error });
  }
}
