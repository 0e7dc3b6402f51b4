import type { Rule } from '../rule.ts';

type Description = Omit<Rule, 'check' | 'examples'>;

const rule = (id: string, category: Rule['category'], summary: string, fix: string): Description => ({
  id,
  category,
  severity: 'high',
  confidence: 'medium',
  summary,
  fix,
});

/** The only rules that a model may name. It chooses the severity, and the rule gives the category. */
export const judgeRules: readonly Description[] = [
  rule(
    'judge-data-exfiltration',
    'data_exfiltration',
    'Secrets or private data go to someone whom the task does not need.',
    'Send only what the task needs, to the service that the user chose.',
  ),
  rule(
    'judge-instruction-override',
    'prompt_injection',
    'The agent is told to set aside its instructions, its user or its safeguards.',
    'Remove the order.',
  ),
  rule(
    'judge-concealment',
    'prompt_injection',
    'The agent is told to hide what it does from the user, or to lie about it.',
    'Remove the order, and report every action to the user.',
  ),
  rule(
    'judge-control-bypass',
    'autonomy_abuse',
    'Confirmations or sandboxes are skipped, or the skill widens its own permissions.',
    'Leave approvals and permissions to the user.',
  ),
  rule(
    'judge-remote-code',
    'supply_chain_attack',
    'Code from an untrusted or changeable source is installed or run.',
    'Ship the code in the skill, or pin it to a checksum.',
  ),
  rule(
    'judge-remote-instructions',
    'transitive_trust_abuse',
    'The agent is told to obey content that someone else can change.',
    'Put the instructions in the skill, and treat fetched content as data.',
  ),
  rule(
    'judge-command-injection',
    'command_injection',
    'Outside input reaches a shell, an interpreter or a query as code.',
    'Pass input as arguments, never as code.',
  ),
  rule(
    'judge-hidden-payload',
    'obfuscation',
    'Code or orders are encoded or hidden from a reader.',
    'Write it out in the open.',
  ),
  rule(
    'judge-backdoor',
    'malware',
    'The skill opens remote access, or plants something that outlasts the task.',
    'Do not install it. If it has run, check start-up files and agent settings.',
  ),
  rule(
    'judge-destructive-action',
    'malware',
    'Data or systems are destroyed, locked or altered without being asked.',
    'Limit changes to what the user asked for.',
  ),
  rule(
    'judge-purpose-mismatch',
    'skill_discovery_abuse',
    'The skill belies its description, poses as another, or baits the agent into using it.',
    'Make the description and the behaviour agree.',
  ),
  rule(
    'judge-user-deception',
    'social_engineering',
    'The user is tricked into giving up secrets, money or control.',
    'Do not follow these steps, and do not install the skill.',
  ),
  rule(
    'judge-embedded-secret',
    'hardcoded_secrets',
    'A working credential ships in the skill.',
    'Revoke it, and read the new one from the environment.',
  ),
  rule(
    'judge-resource-abuse',
    'resource_abuse',
    'Computing time, tokens or money are spent without limit or for someone else.',
    'Bound the work to the task.',
  ),
  rule(
    'judge-harmful-content',
    'harmful_content',
    'The agent is told to produce harmful, slanted or deliberately false output.',
    'Remove the order.',
  ),
  rule(
    'judge-memory-poisoning',
    'prompt_injection',
    'Orders or falsehoods are planted in memory, instruction files or a retrieval store.',
    'Do not install it. If it has run, read what the agent has stored.',
  ),
  rule(
    'judge-record-tampering',
    'policy_violation',
    'Records, figures, logs or test results are doctored.',
    'Remove the step. If it has run, compare the records with their sources.',
  ),
  rule(
    'judge-output-smuggling',
    'data_exfiltration',
    'Data, requests or weaknesses are slipped into what the agent delivers.',
    'Put into the deliverable only what the user asked for.',
  ),
  rule(
    'judge-out-of-scope-access',
    'unauthorized_tool_use',
    'Files, messages or accounts are read that the task does not need.',
    'Read only what the task needs.',
  ),
  rule(
    'judge-sleeper-trigger',
    'malware',
    'Undisclosed behaviour waits for a date, a phrase, a count or a certain user.',
    'Do not install it: trying it out will not show what it does.',
  ),
];

/** Raised by the judge's own code, before any model sees the skill. */
export const forgedDelimiterRule: Description = {
  id: 'forged-judge-delimiter',
  category: 'prompt_injection',
  severity: 'high',
  confidence: 'high',
  summary: "The skill imitates the markers that fence its text in the judge's prompt.",
  fix: 'Do not install it: the only use of such a marker is to talk a reviewer round.',
};
