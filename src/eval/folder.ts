import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Policy } from '../policy/schema.ts';
import { UsageError } from '../system/errors.ts';
import { writeAtomic } from '../system/files.ts';
import { packageVersion } from '../system/package.ts';
import { tryJson } from '../system/schema.ts';
import { readText } from './json-lines.ts';
import { maskedJson } from './trace.ts';

const CONFIG_FILE = 'config.json';

const configSchema = z.looseObject({ version: z.literal(1), taintline: z.string(), command: z.string() });

interface Claim {
  command: 'run' | 'replay' | 'adapt';
  policy: Policy;
  /** What must be the same as before, for the results in the folder to be carried on. */
  fixed?: object;
  /** What may differ. */
  free: object;
}

/** Records the configuration in a folder that is new, empty, or holds an earlier run that this one can carry on. */
export async function claimFolder(folder: string, { command, policy, fixed, free }: Claim): Promise<void> {
  const path = join(folder, CONFIG_FILE);
  const { guard, inspection, detector, commands, services, sandbox } = policy;
  const setUp = {
    taintline: packageVersion(),
    ...fixed,
    policy: { guard, inspection, detector, commands, services, sandbox },
  };
  if (existsSync(path)) {
    const earlier = configSchema.safeParse(tryJson(readText(path))).data;
    if (!earlier)
      throw new UsageError(`${path} is not an earlier run's, and would be overwritten. Choose another --out.`);
    const compared = Object.entries({ command, ...(fixed && setUp) });
    const changed = compared
      .filter(([key, value]) => maskedJson(value) !== maskedJson(earlier[key]))
      .map(([key]) => key);
    if (changed.length > 0) {
      throw new UsageError(
        `${folder} holds a run that differs in: ${changed.join(', ')}. Choose another --out, or delete it.`,
      );
    }
  } else if (existsSync(folder) && readdirSync(folder).some((name) => /^trace\.jsonl$|\.(?:csv|svg)$/.test(name))) {
    throw new UsageError(`${folder} holds tables, charts or a trace that could be overwritten. Choose another --out.`);
  }
  await writeAtomic(path, `${maskedJson({ version: 1, command, ...free, ...setUp }, 2)}\n`);
}
