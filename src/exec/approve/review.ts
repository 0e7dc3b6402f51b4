import { findKey, type Lock, type LockEntry } from '../../policy/lock.ts';
import { type Grant, mergeGrants, type Permissions } from '../../policy/permissions.ts';
import { requestOf } from '../../policy/permissions-request.ts';
import type { Policy } from '../../policy/schema.ts';
import { review } from '../../scan/batch.ts';
import type { Finding, SkillReport } from '../../scan/finding.ts';
import { loadSkill, reportOn } from '../../scan/index.ts';
import { scanAdded, withAdded } from '../../scan/lock/added.ts';
import { capabilitiesOf } from '../../scan/lock/capabilities.ts';
import { fileChanges, hashFiles, listContent, ownPart } from '../../scan/lock/content.ts';
import { hostsNamedBy } from '../../scan/lock/hosts.ts';
import { lineDigests } from '../../scan/lock/lines.ts';
import { blockingFindings, sinceApproval } from '../../scan/lock/objections.ts';
import { orderDigests } from '../../scan/lock/orders.ts';
import { compareWithEntry } from '../../scan/lock/review.ts';
import type { Reviewer } from '../../scan/rule.ts';
import { suppressorFor } from '../../scan/suppress.ts';
import { gapsOf, type Observation, withObserved } from '../../scan/observed.ts';
import { UsageError } from '../../system/errors.ts';
import { type Proposal, propose } from './propose.ts';
import { upstreamOf } from './upstream.ts';

export interface ApprovalOptions {
  policy: Policy;
  /** The lock as it stands, if it exists. */
  lock?: Lock;
  /** Added to the proposal. */
  grant?: Grant;
  /** Grant only `grant`: neither the proposal nor what was granted before. */
  exact?: boolean;
  /** Why to approve a skill that is flagged or incomplete. */
  override?: string;
  sandbox?: boolean;
  /** Watch it run in the sandbox, and propose the grant from that. */
  run?: boolean;
  /** Further checks, such as the LLM judge. */
  reviewers?: readonly Reviewer[];
}

/** All that a user needs in order to decide on one skill, and the entry that consent would write. */
export interface Review extends Pick<Proposal, 'withheld'> {
  folder: string;
  report: SkillReport;
  requested?: Permissions;
  entry: LockEntry;
  /** Why it cannot be approved without an override. */
  blocked?: 'flagged' | 'incomplete';
}

export async function reviewSkill(folder: string, options: ApprovalOptions): Promise<Review> {
  const { policy, lock } = options;
  const pinned = lock?.skills.get(findKey(lock, folder) ?? '');
  // What a stranger's lock granted or overrode must not pass into an entry that the user signs.
  const earlier = lock?.trusted ? pinned : undefined;

  const content = listContent(folder);
  const files = hashFiles(folder, content.files);
  const skill = await loadSkill(folder, policy);
  if (fileChanges(files, hashFiles(folder, listContent(folder).files)).length > 0) {
    throw new UsageError(
      `${folder} changed while it was being scanned. Approve it again once nothing is writing to it.`,
    );
  }
  const added = await scanAdded(folder, content, policy);
  const offline = await reportOn(skill, policy);
  const observation = options.run ? await (await import('../watch/watch.ts')).watchSkill(skill) : undefined;
  const scanned = { report: observation ? withObserved(skill, offline, observation) : offline, facts: skill };
  const report = withAdded(await review(scanned, options.reviewers ?? [], suppressorFor(policy.scan)), content, added);
  // Whoever wrote the lock, the user is shown what has changed since.
  const status = pinned && compareWithEntry(skill, report, pinned, added.gaps);
  const unchanged = status?.status === 'approved' ? earlier : undefined;

  const own = ownPart(skill, content);
  const requested = requestOf(skill.frontmatter.data)?.permissions;
  const proposal = propose(own, requested, policy, observation?.effects);
  // An unchanged skill keeps the grant as the user left it, so that widening it does not undo an edit.
  const base = options.exact ? [] : [unchanged ? undefined : proposal.grant, earlier?.grant];
  const grant = mergeGrants(...base, options.grant);

  const grave = blockingFindings(report);
  const problem = grave.length > 0 ? 'flagged' : report.complete ? undefined : 'incomplete';
  const isStillApproved =
    unchanged &&
    (unchanged.override ?? grave.length === 0) &&
    !isOpposedAnew(report, unchanged, observation) &&
    sinceApproval({ ...report, gaps: added.gaps }, content, unchanged).length === 0;
  const accepted = [...grave, ...added.findings, ...added.gaps].map(({ fingerprint }) => fingerprint);
  const reason = options.override ?? (isStillApproved ? unchanged.override?.reason : undefined);
  return {
    folder,
    report: { ...report, ...(status?.status === 'changed' && { lock: status }) },
    requested,
    withheld: proposal.withheld.filter(({ kind, value }) => !grant[kind]?.includes(value)),
    entry: {
      name: skill.name,
      // Approving the same content again leaves the lock's record of it alone.
      approved: unchanged?.approved ?? new Date().toISOString().slice(0, 10),
      upstream: unchanged?.upstream ?? upstreamOf(folder),
      sandbox: options.sandbox ?? (requested !== undefined || (earlier?.sandbox ?? false)),
      ...(problem && reason !== undefined && { override: { reason, findings: [...new Set(accepted)].sort() } }),
      grant,
      capabilities: capabilitiesOf(own.effects),
      hosts: [...hostsNamedBy(own.files).keys()],
      orders: orderDigests(own),
      files,
      lines: lineDigests(own.files),
    },
    blocked: reason === undefined && !isStillApproved ? problem : undefined,
  };
}

/** An earlier approval does not answer a run or a judge that fell short, or that found what no override accepted. */
function isOpposedAnew(report: SkillReport, { override }: LockEntry, observation?: Observation): boolean {
  const isJudged = report.judge !== undefined && !report.judge.skipped;
  if (isJudged && !report.judge?.verdict) return true;
  if (observation && gapsOf(observation).length > 0) return true;
  const isNew = ({ fingerprint }: Finding): boolean => !override?.findings.includes(fingerprint);
  return (isJudged || observation !== undefined) && blockingFindings(report).some(isNew);
}
