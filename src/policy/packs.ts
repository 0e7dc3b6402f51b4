import * as z from 'zod/mini';
import { readIfPresent } from '../system/files.ts';
import { packStorePath } from '../system/home.ts';
import { parseJson } from '../system/schema.ts';
import { resultRule } from './sections/inspection.ts';
import { patternRule } from './sections/scan.ts';

export const packSchema = z.strictObject({
  version: z.literal(1),
  name: patternRule.shape.id,
  /** The pack's own version, which rises with each change. */
  release: z.int().check(z.positive()),
  description: z.optional(z.string()),
  skills: z._default(z.array(patternRule), []),
  results: z._default(z.array(resultRule), []),
});
export type Pack = z.output<typeof packSchema>;

const storeSchema = z.object({
  version: z.literal(1),
  packs: z.array(z.object({ source: z.string(), sha256: z.string(), pack: packSchema })),
});
export type InstalledPack = z.output<typeof storeSchema>['packs'][number];

export function installedPacks(): InstalledPack[] {
  const stored = readIfPresent(packStorePath());
  return stored ? parseJson(storeSchema, stored.toString(), packStorePath()).packs : [];
}

/** The rules of the installed packs, as policy settings. */
export function packSettings(): Record<string, unknown> {
  const packs = installedPacks().map(({ pack }) => pack);
  return {
    scan: { rules: packs.flatMap(({ skills }) => skills) },
    inspection: { rules: packs.flatMap(({ results }) => results) },
  };
}
