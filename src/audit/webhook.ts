import type { Policy } from '../policy/schema.ts';
import { type AuditEvent, RISKS } from './entry.ts';

const TIMEOUT_MS = 2000;

export function isNotable({ action, risk = 'none' }: AuditEvent, { webhookRisk }: Policy['audit']): boolean {
  return action === 'ask' || action === 'deny' || RISKS.indexOf(risk) >= RISKS.indexOf(webhookRisk);
}

export async function postEvent(url: string, event: AuditEvent): Promise<void> {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ version: 1, ...event }),
    redirect: 'error',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`it answered ${response.status}`);
}
