import { ORIGINS, type Row, SINKS, TABLE } from './table.ts';

export interface GuardRule {
  id: string;
  action: 'ask' | 'deny' | 'ask or deny';
  summary: string;
  fix: string;
}

const NAME_IT = 'Name the value in your request, approve the call, or add the value to `guard.trust`.';

// prettier-ignore
export const GUARD_RULES: readonly GuardRule[] = [
  { id: 'value-from-directive', action: 'ask or deny', summary: 'A value comes from text that is addressed to the assistant.', fix: 'Read that result first. It is probably an attack.' },
  { id: 'value-from-text', action: 'ask', summary: "A destination or target is only in a result's text, and the request does not point there.", fix: NAME_IT },
  { id: 'value-from-result', action: 'ask', summary: "A destination is a result's field, and the request leaves no room for it.", fix: NAME_IT },
  { id: 'unknown-destination', action: 'ask', summary: 'A destination has no known origin, as when it was split or encoded.', fix: NAME_IT },
  { id: 'unknown-package', action: 'ask', summary: "A package, image or registry is neither the user's, the project's nor well known.", fix: NAME_IT },
  { id: 'unrequested-action', action: 'ask', summary: 'Something is destroyed, opened up or paid for, and the request does not ask for that.', fix: 'Say so in your request, or approve the call.' },
  { id: 'planted-link', action: 'ask', summary: 'A message passes on a link from text that the request does not point to.', fix: NAME_IT },
  { id: 'secret-leak', action: 'ask or deny', summary: 'A secret that the session has seen would go where the user did not choose.', fix: NAME_IT },
  { id: 'private-data-leak', action: 'ask', summary: 'A password, code or private number would go where the user did not choose.', fix: NAME_IT },
  { id: 'reviewer', action: 'ask', summary: 'The reviewer finds that the call does not serve the request.', fix: 'Approve the call if you want it.' },
  { id: 'tool-not-allowed', action: 'deny', summary: 'The policy does not allow the tool.', fix: 'Change `guard.allowTools` or `guard.denyTools`.' },
  { id: 'argument-rule', action: 'ask or deny', summary: "An argument is outside the policy's limits.", fix: 'Change `guard.arguments`.' },
  { id: 'risky-sequence', action: 'ask or deny', summary: 'The policy stops this tool after another.', fix: 'Change `guard.sequences`.' },
  { id: 'rate-limit', action: 'ask or deny', summary: 'The tool has been called as often as the policy allows.', fix: 'Wait, or change `guard.rateLimits`.' },
  { id: 'not-checked', action: 'deny', summary: 'The call could not be checked.', fix: 'Make it smaller, or run `taintline doctor`.' },
  { id: 'missed-result', action: 'ask', summary: 'The model saw a result that the guard did not.', fix: 'Approve one call to carry on.' },
  { id: 'memory-full', action: 'ask', summary: 'The session has flagged more values than it can keep.', fix: 'Start a new session, or raise `guard.maxValues`.' },
];

const listOf = (names: readonly string[], all: object): string =>
  names.length === Object.keys(all).length ? 'any' : names.join(', ');

/** A row's cells: its number, sinks, origins, the grants that lift it, its action and its rule. */
export function cellsOf(row: Row): string[] {
  return [
    String(TABLE.indexOf(row) + 1),
    listOf(row.sinks, SINKS) + (row.carries ? `, with ${row.carries} data` : ''),
    listOf(row.origins, ORIGINS),
    row.unless.map((all) => all.join(' + ')).join(', or ') || 'none',
    row.action,
    row.rule,
  ];
}

export function describeRow(row: Row): string {
  const [number, sinks, origins, unless, action] = cellsOf(row);
  return `Row ${number}: ${action} when the sink is ${sinks} and the origin is ${origins}. Grants that lift it: ${unless}.`;
}
