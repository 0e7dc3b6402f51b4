import { packStorePath } from '../../system/home.ts';
import { type InstalledPack, installedPacks } from '../../policy/packs.ts';
import type { Policy } from '../../policy/schema.ts';
import { UsageError } from '../../system/errors.ts';
import { withLock, writePrivate } from '../../system/files.ts';
import { problemsOf } from './read.ts';

/** Rewrites the store with what `change` gives in place of the named pack, and returns what was there. */
function replace(
  name: string,
  change: (earlier: InstalledPack | undefined) => InstalledPack[],
): Promise<InstalledPack | undefined> {
  return withLock(packStorePath(), async () => {
    const installed = installedPacks();
    const earlier = installed.find(({ pack }) => pack.name === name);
    const packs = [...installed.filter((one) => one !== earlier), ...change(earlier)];
    await writePrivate(packStorePath(), JSON.stringify({ version: 1, packs }));
    return earlier;
  });
}

/** Installs a pack that passes its tests, and returns the release that it replaced. `policy` is the one in force. */
export async function installPack(added: InstalledPack, policy: Policy): Promise<InstalledPack | undefined> {
  const { name, release, skills } = added.pack;
  const problems = await problemsOf(added.pack);
  if (problems.length > 0) throw new UsageError(`${problems.join(' ')} Nothing was installed.`);
  return replace(name, (earlier) => {
    if (earlier && earlier.sha256 !== added.sha256 && earlier.pack.release >= release) {
      throw new UsageError(
        `Release ${earlier.pack.release} of ${name} is installed, and this is a different file with release ${release}. ` +
          `Raise its release, or run \`taintline rules remove ${name}\` first.`,
      );
    }
    const taken = new Set(policy.scan.rules.map(({ id }) => id));
    for (const { id } of earlier?.pack.skills ?? []) taken.delete(id);
    const clash = skills.find(({ id }) => taken.has(id));
    if (clash) throw new UsageError(`Your policy or another pack has a rule ${clash.id} already. Rename one of them.`);
    return [added];
  });
}

export async function removePack(name: string): Promise<void> {
  await replace(name, (earlier) => {
    if (!earlier) throw new UsageError(`No pack is called "${name}". \`taintline rules packs\` lists them.`);
    return [];
  });
}
