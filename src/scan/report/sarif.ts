import { createHash } from 'node:crypto';
import type { Location, Log, Message, Notification, ReportingDescriptor, Result } from 'sarif';
import { packageVersion } from '../../system/package.ts';
import { AITECH, atLeast, type Finding, type Place, type ScanReport, type SkillReport } from '../finding.ts';
import { builtInRules, lockRule } from './catalogue.ts';
import { visible } from './excerpt.ts';
import type { ReportOptions } from './options.ts';
import { breaksLock, whereIs } from './outline.ts';
import { type Artifact, artifactsOf } from './sarif-paths.ts';
import { gapText, lockLines, opinionText } from './wording.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const LEVEL = { critical: 'error', high: 'error', medium: 'warning', low: 'note', info: 'note' } as const;
/** GitHub's bands: above 9 is critical, from 7 high, from 4 medium. */
const SECURITY_SEVERITY = { critical: '9.5', high: '8.0', medium: '5.5', low: '3.0', info: '1.0' } as const;

type Locate = (file: string) => Artifact;

export function toSarif({ skills, version }: ScanReport, { cwd = '.', verbose }: ReportOptions): Log {
  // GitHub opens alerts for suppressed results too, so they are left out unless asked for.
  const shown = (skill: SkillReport): (Finding & { reason?: string })[] => [
    ...skill.findings,
    ...(breaksLock(skill) ? [lockFinding(skill)] : []),
    ...(verbose ? skill.suppressed : []),
  ];
  const rules = describeRules(skills.flatMap(shown));
  const results = skills.flatMap((skill) => {
    const locate = artifactsOf(skill, cwd);
    return shown(skill).map((finding) => ({
      ...toResult(finding, skill, locate),
      ruleIndex: rules.findIndex(({ id }) => id === finding.rule),
    }));
  });
  const invocation = {
    executionSuccessful: skills.every(({ complete }) => complete),
    toolExecutionNotifications: skills.flatMap(notificationsOf),
  };
  const verdicts = skills.map(({ name, path, kind, verdict, complete, capabilities, declares, judge, lock, run }) => ({
    ...{ name, path, kind, verdict, complete, capabilities, declares },
    judge,
    lock,
    run,
  }));
  return {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Taintline', semanticVersion: packageVersion(), rules } },
        invocations: [invocation],
        columnKind: 'utf16CodeUnits',
        results,
        properties: { reportVersion: version, skills: verdicts },
      },
    ],
  };
}

/** GitHub reads severity from the rule and not the result, so each rule takes that of its worst finding. */
function describeRules(findings: Finding[]): ReportingDescriptor[] {
  const worst = new Map<string, Finding>();
  for (const finding of findings) {
    const before = worst.get(finding.rule);
    if (!before || !atLeast(before.severity, finding.severity)) worst.set(finding.rule, finding);
  }
  return [...worst.values()].map(({ rule, severity, confidence, category, aitech, fix }) => {
    const text = builtInRules.find(({ id }) => id === rule)?.summary ?? rule;
    return {
      id: rule,
      shortDescription: { text },
      fullDescription: { text },
      help: { text: fix },
      defaultConfiguration: { level: LEVEL[severity] },
      properties: {
        tags: ['security', category, aitech],
        precision: confidence,
        'security-severity': SECURITY_SEVERITY[severity],
      },
    };
  });
}

function toResult(finding: Finding & { reason?: string }, skill: SkillReport, locate: Locate): Result {
  const { rule, severity, confidence, category, aitech, judge, related, reason } = finding;
  const { location, member } = locate(finding.file);
  const opinion = opinionText(finding);
  const sentences = [
    finding.message,
    member && `(In ${member}, line ${finding.line}.)`,
    opinion && `Judge: ${opinion}`,
  ];
  const steps = [...related, finding].map((place) => ({ location: toLocation(place, locate) }));
  // Two copies of a skill have the same fingerprints, and must not share an alert.
  const fingerprint = createHash('sha256').update(`${location.uri ?? ''}\0${member ?? ''}\0${finding.fingerprint}`);
  return {
    ruleId: rule,
    level: LEVEL[severity],
    message: toMessage(sentences.filter(Boolean).join(' ')),
    locations: [toLocation(finding, locate)],
    relatedLocations: judge?.alsoAt?.map((place, id) => ({ id, ...toLocation(place, locate) })),
    codeFlows: related.length > 0 ? [{ threadFlows: [{ locations: steps }] }] : undefined,
    partialFingerprints: { 'taintline/v1': fingerprint.digest('hex').slice(0, 32) },
    suppressions: reason === undefined ? undefined : [{ kind: 'external', justification: visible(reason) }],
    properties: { skill: skill.name, severity, confidence, category, aitech, judge, observed: finding.observed },
  };
}

function toLocation({ file, line, column, excerpt, highlight: [start, end], label }: Place, locate: Locate): Location {
  const { location, member } = locate(file);
  const region = member
    ? { startLine: 1 }
    : {
        startLine: line,
        startColumn: column,
        endColumn: column + end - start,
        snippet: { text: excerpt.slice(start, end) },
      };
  return { physicalLocation: { artifactLocation: location, region }, message: label ? toMessage(label) : undefined };
}

/** Code scanning shows only results, so a broken lock becomes one. */
function lockFinding(skill: SkillReport): Finding {
  const { id, category, severity, confidence, fix } = lockRule;
  const { file } = skill.files.find((one) => /^skill\.md$/i.test(one.file)) ?? skill.files[0] ?? { file: '' };
  const place: Place = { file, line: 1, column: 1, excerpt: '', highlight: [0, 0] };
  const message = `${skill.name}: ${lockLines(skill).join('; ')}`;
  return {
    ...place,
    rule: id,
    category,
    aitech: AITECH[category],
    severity,
    confidence,
    message,
    fix,
    related: [],
    fingerprint: id,
  };
}

function notificationsOf(skill: SkillReport): Notification[] {
  return skill.gaps.map((gap) => ({
    level: 'error',
    message: toMessage(`${whereIs(skill)} is incomplete: ${gapText(gap)}`),
  }));
}

/** In a SARIF message, square brackets make a link and braces a placeholder. */
function toMessage(text: string): Message {
  return {
    text: visible(text)
      .replace(/[\\[\]]/g, '\\$&')
      .replace(/[{}]/g, '$&$&'),
  };
}
