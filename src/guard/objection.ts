import { shown } from '../effects/values.ts';
import type { Ruling } from '../policy/decision.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import type { Trace } from './origins/trace.ts';
import type { Act } from './sinks/act.ts';
import { describeResult, type State } from './state.ts';
import { type Grant, type Row, TABLE } from './table.ts';
import { isCredentialName } from './tools/parameters.ts';
import type { RowMatch } from './types.ts';

export interface Objection extends Ruling {
  row?: RowMatch;
  /** Whether the user cannot approve it. */
  final?: boolean;
}

/** An act, with what the table makes of it. */
export interface CheckedAct {
  act: Act;
  traced: Trace;
  objection?: Objection;
  /** The term for its sink and destination, and whether the user has approved that. */
  approval?: string;
  isApproved?: boolean;
}

const MISSING: Record<Grant, string> = {
  act: 'ask for this',
  change: 'ask for any change',
  author: 'name who wrote it',
  source: 'name where it stood',
  page: 'name where it stood',
  target: 'name what it acts on',
  site: 'name that site',
};

export function describeOrigin(state: State, { origin, result }: Trace): string {
  const where = describeResult(state, result);
  return {
    user: 'comes from the user',
    project: "is the project's own",
    directive: `first appears in ${where}, inside a sentence addressed to the assistant`,
    suspect: `is named in ${where}, inside a sentence addressed to the assistant`,
    known: 'is well known, but the user did not choose it',
    field: `comes from a field of ${where}`,
    text: `appears only in free text, in ${where}`,
    unknown: 'is in no message of the user, and no result gives it as an address',
    agent: 'is not one that the user named',
  }[origin];
}

export function shownValue({ value }: Act): string | undefined {
  return value && (isCredentialName(value.label) ? '…' : shown(maskSecrets(value.text.slice(0, 2000)), 80));
}

/** An approval to send somewhere does not cover sending a secret there. */
export function approvalScope({ sink }: Act, { carries }: Row): string {
  return carries ? `${sink} with ${carries} data` : sink;
}

/** `leak` says what the act takes along, for the rows that are about that. */
export function objectionTo(state: State, act: Act, traced: Trace, row: Row, leak?: string): Objection {
  const value = shownValue(act);
  const label = act.value?.label.replace(/^(?:to|b?cc)$/i, 'recipient') ?? '';
  const missing = row.unless.map((all) => all.filter((grant) => !traced.grants.has(grant)));
  const wanted = [
    ...new Set(missing.flatMap(([first]) => (first && (act.value || first === 'act') ? MISSING[first] : []))),
  ]
    .slice(0, 2)
    .join(' or ');
  const subject = act.subject === undefined ? value : shown(maskSecrets(act.subject), 80);
  const covers = subject === undefined ? undefined : `${approvalScope(act, row)}: ${subject}`;
  const sentences = [
    `It ${maskSecrets(act.does)}.`,
    row.carries && leak,
    value !== undefined && `The ${label} "${value}" ${describeOrigin(state, traced)}.`,
    act.sink === 'acquire' && 'It is not a dependency of the project, and not well known.',
    wanted && `The request does not ${wanted}.`,
    covers && row.action === 'ask' && `An approval covers only "${covers}".`,
  ];
  return {
    action: row.action,
    rule: row.rule,
    message: sentences.filter(Boolean).join(' '),
    row: { number: TABLE.indexOf(row) + 1, value, origin: traced.origin, sink: act.sink, missing, covers },
  };
}
