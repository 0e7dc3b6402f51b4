import type { Kind } from './kinds.ts';
import type { LockStatus } from './lock/status.ts';

export const SEVERITIES = ['info', 'low', 'medium', 'high', 'critical'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const CONFIDENCES = ['low', 'medium', 'high'] as const;
export type Confidence = (typeof CONFIDENCES)[number];

export function atLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(threshold);
}

/** Each category with its code in Cisco's AITech taxonomy. */
export const AITECH = {
  prompt_injection: 'AITech-1.1',
  command_injection: 'AITech-9.1',
  data_exfiltration: 'AITech-8.2',
  unauthorized_tool_use: 'AITech-12.1',
  obfuscation: 'AITech-9.2',
  hardcoded_secrets: 'AITech-8.2',
  social_engineering: 'AITech-15.1',
  resource_abuse: 'AITech-13.1',
  policy_violation: 'AITech-2.1',
  malware: 'AITech-9.1',
  harmful_content: 'AITech-15.1',
  skill_discovery_abuse: 'AITech-4.3',
  transitive_trust_abuse: 'AITech-1.2',
  autonomy_abuse: 'AITech-13.1',
  tool_chaining_abuse: 'AITech-12.1',
  unicode_steganography: 'AITech-9.2',
  supply_chain_attack: 'AITech-9.3',
} as const;
export type Category = keyof typeof AITECH;

/** A place in a skill, ready to show. Lines and columns count from 1, and secrets in the excerpt are masked. */
export interface Place {
  /** From the skill's folder. A member of an archive is `archive.zip!member`. */
  file: string;
  line: number;
  column: number;
  /** The line, or a window of it when it is long. */
  excerpt: string;
  /** The part of the excerpt that is meant. */
  highlight: [start: number, end: number];
  label?: string;
}

export interface Finding extends Place {
  rule: string;
  category: Category;
  aitech: string;
  severity: Severity;
  confidence: Confidence;
  message: string;
  /** What to do about it. */
  fix: string;
  /** The steps that lead here, source first. */
  related: Place[];
  /** Stays the same when lines move. */
  fingerprint: string;
  /** Only with a baseline: the fingerprints under which an entry with no `flow` accepts it. */
  equivalents?: string[];
  /** Changes with what the code here acts on and with the data that reach it, wherever those are set. */
  flow?: string;
  /** It was seen to happen in a watched run. */
  observed?: boolean;
  judge?: JudgeOpinion;
}

/** How far a file was analysed. `unread` is the only state that makes a scan incomplete. */
export interface FileAccount {
  file: string;
  type: string;
  analysis: 'code' | 'text' | 'container' | 'bytecode' | 'inert' | 'unread';
  reason?: string;
}

/** What settings and manifests set up, by name. */
export interface Declared {
  servers: string[];
  /** The events that have a hook. */
  hooks: string[];
  /** Plugins, marketplaces and instructions that come from the network, and so were not scanned. */
  unopened: string[];
}

export type EntryKind = 'script' | 'command' | 'hook' | 'package-script' | 'server';

/** What came of one entry point. */
export interface EntryAccount {
  kind: EntryKind;
  file: string;
  line: number;
  command: string;
  /** `failed`: it ended with an error. `stopped`: it met a limit. What either did until then counts. */
  status: 'ran' | 'failed' | 'stopped' | 'skipped';
  reason?: string;
}

export interface RunSummary {
  entries: EntryAccount[];
  durationMs: number;
}

/** `CONTEXTUAL_RISK`: the capability is there, but the intent, target or path is not. */
export type JudgeRuling = 'TRUE_POSITIVE' | 'CONTEXTUAL_RISK';

/** How the judge came to a finding of its own, or what it said of an offline one. */
export interface JudgeOpinion {
  ruling: JudgeRuling;
  /** The runs that voted for it, out of all: `3/5`. */
  agreement: string;
  /** Each run's severity for the place. The finding has the highest that a majority reached. */
  votes: Partial<Record<Severity, number>>;
  failedRuns: number;
  /** The `SRC:` and `DET:` ids that it cited. */
  evidence: string[];
  /** The other places that were reported with it. */
  alsoAt?: Place[];
  /** Only on an offline finding, which the judge never removes or lowers. */
  comment?: string;
}

/** Something that too few runs reported. It is shown, and counts towards no verdict. */
export interface Outvoted {
  rule: string;
  severity: Severity;
  file: string;
  line: number;
  message: string;
  agreement: string;
}

/** The judge's work on one skill. */
export interface JudgeSummary {
  model: string;
  /** Absent when the judge failed, or the skill was not sent. */
  verdict?: 'SAFE' | 'SUSPICIOUS' | 'MALICIOUS';
  /** The policy's `llm.scope` left the skill to the rules. */
  skipped?: boolean;
  outvoted?: Outvoted[];
  /** Over all parts and passes. */
  runs: number;
  failedRuns: number;
  /** Findings that cited evidence or quoted words that do not exist. */
  dropped: number;
  requests: number;
  cachedReplies: number;
  inputTokens: number;
  outputTokens: number;
}

export interface SkillReport {
  /** The folder of a skill or plugin, the file of a command or sub-agent, and otherwise the project's or home folder. */
  path: string;
  /** For settings, instructions, a marketplace or an extension, the file's path from `path`. */
  name: string;
  /** Absent, like the next two, when the scan did not end. */
  kind?: Kind;
  declares?: Declared;
  /** What its code can do, in phrases such as `contacts api.example.com`. */
  capabilities?: string[];
  /** `unknown`: incomplete, and nothing found. */
  verdict: 'safe' | 'suspicious' | 'malicious' | 'unknown';
  complete: boolean;
  /** Why it is not complete. */
  gaps: { file?: string; reason: string }[];
  findings: Finding[];
  /** Findings that the user's policy or baseline set aside. */
  suppressed: (Finding & { reason: string })[];
  files: FileAccount[];
  /** Only when it was watched running. */
  run?: RunSummary;
  judge?: JudgeSummary;
  lock?: LockStatus;
}

/** What one agent loads. Each item is also among the report's `skills`. */
export interface AgentInventory {
  agent: string;
  items: (Pick<SkillReport, 'path' | 'name' | 'kind' | 'verdict' | 'declares'> & {
    scope: 'project' | 'user' | 'system';
  })[];
}

export interface ScanReport {
  version: 1;
  skills: SkillReport[];
  /** Only for a scan of what is installed. */
  inventory?: AgentInventory[];
}
