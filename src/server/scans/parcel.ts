import { basename, resolve } from 'node:path';
import { isDeepStrictEqual, promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import * as z from 'zod/mini';
import type { Policy } from '../../policy/schema.ts';
import { patternRule } from '../../policy/sections/scan.ts';
import { services } from '../../policy/sections/services.ts';
import { KINDS } from '../../scan/kinds.ts';
import { LIMITS, MEGABYTE } from '../../scan/limits.ts';
import type { Entry } from '../../scan/load/entry.ts';
import type { Target } from '../../scan/load/targets.ts';
import { messageOf, UsageError } from '../../system/errors.ts';
import { parseJson } from '../../system/schema.ts';

/**
 * What `scan --server` uploads: gzip of one line of JSON, followed by the bytes of each file that it lists. An archive
 * could not say which files were unreadable, where links led, or which rules the user has added.
 */
export const PARCEL_TYPE = 'application/vnd.taintline.parcel';

const LONGEST_LABEL = 32 * MEGABYTE;

/** Nothing in it is a path or an address that would be opened. */
const labelSchema = z.object({
  version: z.literal(1),
  name: z.string(),
  kind: z.enum([...KINDS, 'archive']),
  named: z.optional(z.boolean()),
  rules: z.array(patternRule),
  services: services.schema,
  entries: z
    .array(
      z.strictObject({
        path: z.string(),
        size: z.int().check(z.minimum(0), z.maximum(LIMITS.fileBytes)),
        executable: z.boolean(),
        link: z.optional(z.strictObject({ target: z.string(), leaves: z.boolean() })),
        unread: z.optional(
          z.strictObject({
            cause: z.enum(['encrypted', 'limit', 'damaged', 'unsupported', 'access']),
            reason: z.string(),
          }),
        ),
      }),
    )
    .check(z.maxLength(2 * LIMITS.files)),
});

type Label = z.output<typeof labelSchema>;

/** All that the server learns of where a target is, so that the same skill in two places is scanned once. */
export function parcelName({ shown }: Target): string {
  return basename(resolve(shown));
}

export function packParcel(target: Target, entries: readonly Entry[], policy: Policy): Promise<Buffer> {
  const label: Label = {
    version: 1,
    name: parcelName(target),
    kind: target.kind,
    named: target.named,
    rules: policy.scan.rules,
    services: policy.services,
    entries: entries.map(({ path, bytes, executable, link, unread }) => ({
      ...{ path, executable, link, unread },
      size: bytes.length,
    })),
  };
  return promisify(gzip)(
    Buffer.concat([Buffer.from(`${JSON.stringify(label)}\n`), ...entries.map(({ bytes }) => bytes)]),
  );
}

/** The target in a parcel, and the server's policy with what the sender adds to it. */
export async function openParcel(parcel: Uint8Array, policy: Policy): Promise<{ target: Target; policy: Policy }> {
  const data = await promisify(gunzip)(parcel, { maxOutputLength: LIMITS.skillBytes + LONGEST_LABEL }).catch(
    (error: unknown) => {
      throw new UsageError(`The parcel cannot be unpacked: ${messageOf(error)}.`, { cause: error });
    },
  );
  let at = data.subarray(0, LONGEST_LABEL).indexOf('\n') + 1;
  const label = parseJson(labelSchema, data.toString('utf8', 0, at), "The parcel's first line");
  const entries = label.entries.map(({ size, ...entry }) => ({ ...entry, bytes: data.subarray(at, (at += size)) }));
  if (at !== data.length) throw new UsageError('The parcel is not as long as its first line says. Send it again.');
  const { name, kind, named } = label;
  return { target: { kind, path: name, shown: name, without: [], named, entries }, policy: widen(policy, label) };
}

function widen(own: Policy, { rules, services: { credentials, installers } }: Label): Policy {
  const added = rules.filter((rule) => !own.scan.rules.some((known) => isDeepStrictEqual(known, rule)));
  return {
    ...own,
    scan: { ...own.scan, rules: [...own.scan.rules, ...added] },
    services: {
      credentials: { ...credentials, ...own.services.credentials },
      installers: [...own.services.installers, ...installers],
    },
  };
}
