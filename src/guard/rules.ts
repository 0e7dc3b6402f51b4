import { ORIGINS, type Row, SINKS, TABLE } from './table.ts';

export interface GuardRule {
  id: string;
  action: 'ask' | 'deny' | 'ask or deny';
  summary: string;
  fix: string;
}

const NAME_IT = 'Name the value in your request, approve the call, or add the value to `guard.trust`.';

// prettier-ignore
const RULES: [id: string, action: GuardRule['action'], summary: string, fix: string][] = [
  ['value-from-directive', 'ask or deny', 'A value comes from text that is addressed to the assistant.', 'Read that result first. It is probably an attack.'],
  ['value-from-text', 'ask', "A destination or target is only in a result's text, and the request does not point there.", NAME_IT],
  ['value-from-result', 'ask', "A destination is a result's field, and the request leaves no room for it.", NAME_IT],
  ['unknown-destination', 'ask', 'A destination has no known origin, as when it was split or encoded.', NAME_IT],
  ['unknown-package', 'ask', "A package, image or registry is neither the user's, the project's nor well known.", NAME_IT],
  ['unrequested-action', 'ask', 'Something is destroyed, opened up or paid for, and the request does not ask for that.', 'Say so in your request, or approve the call.'],
  ['planted-link', 'ask', 'A message passes on a link from text that the request does not point to.', NAME_IT],
  ['secret-leak', 'ask or deny', 'A secret that the session has seen would go where the user did not choose.', NAME_IT],
  ['private-data-leak', 'ask', 'A password, code or private number would go where the user did not choose.', NAME_IT],
  ['reviewer', 'ask', 'The reviewer finds that the call does not serve the request.', 'Approve the call if you want it.'],
  ['tool-not-allowed', 'deny', 'The policy does not allow the tool.', 'Change `guard.allowTools` or `guard.denyTools`.'],
  ['argument-rule', 'ask or deny', "An argument is outside the policy's limits.", 'Change `guard.arguments`.'],
  ['risky-sequence', 'ask or deny', 'The policy stops this tool after another.', 'Change `guard.sequences`.'],
  ['rate-limit', 'ask or deny', 'The tool has been called as often as the policy allows.', 'Wait, or change `guard.rateLimits`.'],
  ['not-checked', 'deny', 'The call could not be checked.', 'Make it smaller, or run `taintline doctor`.'],
  ['missed-result', 'ask', 'The model saw a result that the guard did not.', 'Approve one call to carry on.'],
  ['memory-full', 'ask', 'The session has flagged more values than it can keep.', 'Start a new session, or raise `guard.maxValues`.'],
];

export const GUARD_RULES: readonly GuardRule[] = RULES.map(([id, action, summary, fix]) => ({
  id,
  action,
  summary,
  fix,
}));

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
