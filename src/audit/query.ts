import { UsageError } from '../system/errors.ts';
import { type AuditEntry, RISKS } from './entry.ts';

export interface AuditFilter {
  type?: string;
  action?: string;
  /** This risk or above. */
  risk?: (typeof RISKS)[number];
  session?: string;
  since?: Date;
  /** Text that stands anywhere in the entry, in any case. */
  grep?: string;
}

export function matches(entry: AuditEntry, { type, action, risk, session, since, grep }: AuditFilter): boolean {
  return (
    (!type || entry.type === type) &&
    (!action || entry.action === action) &&
    (!risk || RISKS.indexOf(entry.risk ?? 'none') >= RISKS.indexOf(risk)) &&
    (!session || entry.session?.startsWith(session) === true) &&
    (!since || new Date(entry.time) >= since) &&
    (!grep || JSON.stringify(entry).toLowerCase().includes(JSON.stringify(grep).slice(1, -1).toLowerCase()))
  );
}

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** Reads an age such as `2h`, or an ISO date. Other spellings of dates are ambiguous, and refused. */
export function parseSince(text: string): Date {
  const unit = /^\d+[a-z]$/.test(text) ? UNIT_MS[text.slice(-1)] : undefined;
  const date = new Date(unit ? Date.now() - parseInt(text) * unit : /^\d{4}-\d\d-\d\d/.test(text) ? text : NaN);
  if (Number.isNaN(date.getTime())) {
    throw new UsageError(`"${text}" is not a time. Give an age such as 30m, 2h or 7d, or a date such as 2026-05-31.`);
  }
  return date;
}
