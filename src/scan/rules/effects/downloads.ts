import { type DownloadRun, downloadsRun, packagesRun } from '../../../effects/hazards/foreign-code.ts';
import { hostOf, isSharedHost } from '../../../effects/hosts.ts';
import { siteOf } from '../../../text/sites.ts';
import type { Severity } from '../../finding.ts';
import type { Skill } from '../../skill.ts';
import { isInProgram, isInDocs, runsUnasked, mentions } from './evidence.ts';

type Grade = Severity | 'unvetted';

/** `unseen`: nobody is asked. `script`: the user sees only that a script starts. The rest are commands on show. */
type Place = 'unseen' | 'script' | 'instructions' | 'reference';

// prettier-ignore
const GRADES: Record<DownloadRun['source'], Record<Place, Grade>> = {
  vendor:    { unseen: 'medium',   script: 'low',      instructions: 'low',      reference: 'low' },
  local:     { unseen: 'low',      script: 'low',      instructions: 'low',      reference: 'low' },
  chosen:    { unseen: 'medium',   script: 'medium',   instructions: 'medium',   reference: 'medium' },
  confined:  { unseen: 'medium',   script: 'medium',   instructions: 'medium',   reference: 'medium' },
  unknown:   { unseen: 'high',     script: 'high',     instructions: 'medium',   reference: 'medium' },
  packaged:  { unseen: 'high',     script: 'unvetted', instructions: 'unvetted', reference: 'unvetted' },
  named:     { unseen: 'high',     script: 'high',     instructions: 'unvetted', reference: 'unvetted' },
  unguarded: { unseen: 'high',     script: 'high',     instructions: 'high',     reference: 'unvetted' },
  anonymous: { unseen: 'critical', script: 'critical', instructions: 'critical', reference: 'critical' },
};

const presents = (skill: Skill, address: string): boolean =>
  !isSharedHost(address) && mentions(skill, siteOf(hostOf(address)));

type Graded = { download: DownloadRun; grade: Grade }[];

const known = new WeakMap<Skill['effects'], Graded>();

/** Each download that is run, graded by where it comes from and where it stands. Two rules share them. */
export function downloadsOf(skill: Skill): Graded {
  const { effects, policy } = skill;
  const graded =
    known.get(effects) ??
    [...downloadsRun(effects, policy.services), ...packagesRun(effects, policy.services)].map((download) => {
      const { from, to, source } = download;
      // A script that wraps the installer of a site which the skill presents is as open as the command itself.
      const isWrapper =
        source === 'named' && to.kind === 'evaluate' && to.language === 'shell' && presents(skill, from.target);
      const open = isInProgram(skill, to) && !isWrapper ? 'script' : isInDocs(skill, to) ? 'reference' : 'instructions';
      return { download, grade: GRADES[source][runsUnasked(skill, to) ? 'unseen' : open] };
    });
  known.set(effects, graded);
  return graded;
}
