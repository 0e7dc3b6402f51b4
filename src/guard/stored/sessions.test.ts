import { expect, it } from 'vitest';
import { resolvePolicy } from '../../policy/schema.ts';
import { openStoredSession } from './sessions.ts';
import { setStandingApproval } from './standing-approvals.ts';

it('remembers a missed result even if the user always allows some other call', async () => {
  const policy = resolvePolicy();
  const approval = ['0123456789abcdef'];
  await setStandingApproval('1', { id: '1', session: 'old', time: '', call: '', reasons: [], approval });
  const stored = await openStoredSession({ id: 's' });
  await stored.update(policy, (session) => session.missedResult());
  const call = { tool: 'send_mail', args: { to: 'ana@example.com' } };
  const { reasons } = await stored.consult(policy, (session) => session.beforeCall(call));
  expect(reasons).toMatchObject([{ rule: 'missed-result' }]);
});
