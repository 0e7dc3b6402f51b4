import { accessSync, constants, existsSync } from 'node:fs';
import { logFiles } from '../../audit/chain.ts';
import { verifyAudit } from '../../audit/verify.ts';
import { sandboxStatus } from '../../exec/describe.ts';
import { watchStatus } from '../../exec/watch/tools.ts';
import { damagedRequests } from '../../guard/stored/requests.ts';
import { damagedSessions } from '../../guard/stored/sessions.ts';
import { checkStandingApprovals } from '../../guard/stored/standing-approvals.ts';
import { loadPolicy } from '../../policy/load.ts';
import { locksInForce } from '../../policy/lock.ts';
import { messageOf } from '../../system/errors.ts';
import { homePath } from '../../system/home.ts';
import { AGENTS, HOSTS } from '../hooks/hosts/index.ts';
import { heldTools } from '../mcp/pins.ts';
import { type Check, failed, ok, type Result, unguarded } from './check.ts';
import { tryProxy } from './desktop-probe.ts';
import { DESKTOP, readDesktop } from './desktop.ts';
import { checkAgent } from './doctor-agents.ts';

/** One part that cannot be read must not hide the state of the others. */
async function about(subject: string, check: () => Result[] | Promise<Result[]>): Promise<Check[]> {
  try {
    return (await check()).map((result) => ({ subject, ...result }));
  } catch (error) {
    return [{ subject, ...failed(messageOf(error)) }];
  }
}

export async function diagnose(config?: string): Promise<Check[]> {
  const hooked = AGENTS.map((agent) => about(HOSTS[agent].title, () => checkAgent(agent)));
  const agents = (await Promise.all([...hooked, about('Claude Desktop', checkDesktop)])).flat();
  const none = failed(`No agent has the hook. Run: taintline install ${[...AGENTS, DESKTOP].join('|')}`);
  return [
    ...agents,
    ...(agents.every(({ status }) => status === 'unguarded') ? [{ subject: 'Hooks', ...none }] : []),
    ...(await about('MCP tools', checkPins)),
    ...(await about('Policy', () => checkPolicy(config))),
    ...(await about('Stored state', () => checkState(config))),
    ...(await about('Lock', checkLocks)),
    ...(await about('Sandbox', async () => {
      const { available, summary } = await sandboxStatus({ policy: (await loadPolicy({ config })).policy });
      return [available ? ok(summary) : unguarded(summary)];
    })),
    ...(await about('Watched runs', async () => {
      const { available, summary } = await watchStatus((await loadPolicy({ config })).policy.sandbox);
      return [available ? ok(summary) : unguarded(summary)];
    })),
    ...(await about('Audit log', async () => {
      for (const path of Object.values(logFiles()).map(String).filter(existsSync)) accessSync(path, constants.W_OK);
      const { intact, problem } = await verifyAudit();
      return [problem ? failed(problem) : ok(`${intact} entries, intact.`)];
    })),
  ];
}

function checkDesktop(): Result[] {
  const { servers } = readDesktop();
  const install = `Run: taintline install ${DESKTOP}`;
  const results = servers.map((server) => {
    const { name, state } = server;
    if (state === 'bare') return unguarded(`The server ${name} has no proxy. ${install}`);
    if (state === 'remote') return unguarded(`The server ${name} has no command to wrap. Use: taintline proxy --url`);
    if (state === 'proxied') return unguarded(`The proxy of ${name} shares no session. Give it: --session ${DESKTOP}`);
    const problem = tryProxy(server);
    return problem
      ? failed(`The proxy of ${name} ${problem} Check the policy, or reinstall. ${install}`)
      : ok(`The proxy of ${name} starts, and blocks a forbidden call.`);
  });
  const limits = 'Extensions, remote connectors and built-in tools do not pass through the proxy.';
  return servers.length === 0 ? [] : [...results, unguarded(limits)];
}

async function checkState(config?: string): Promise<Result[]> {
  if (existsSync(homePath())) accessSync(homePath(), constants.W_OK);
  checkStandingApprovals();
  const afresh = 'At its next use the session is rebuilt from its transcript, or else asks before side effects.';
  const damage = [
    ...damagedSessions((await loadPolicy({ config })).policy).map((path) => `${path} is damaged. ${afresh}`),
    ...damagedRequests().map((path) => `${path} is damaged, so that stopped call cannot be allowed. Remove it.`),
  ];
  return damage.length > 0 ? damage.map(failed) : [ok('Every session, request and approval can be read.')];
}

function checkPins(): Result[] {
  return heldTools().map(({ tool, server }) => failed(`${tool}, of ${server}, is stopped. Run: taintline pins`));
}

async function checkPolicy(config?: string): Promise<Result[]> {
  const { policy, files, notices } = await loadPolicy({ config });
  return [
    ok(
      files.length === 0 ? 'The defaults are in force.' : `In force: ${files.map(({ path }) => path).join(', then ')}.`,
    ),
    ...notices.map(unguarded),
    ...(policy.guard.mode === 'enforce' ? [] : [unguarded('The guard only reports: it stops nothing.')]),
    ...(policy.audit.enabled ? [] : [unguarded('The audit log is off.')]),
  ];
}

function checkLocks(): Result[] {
  const locks = locksInForce('.');
  if (locks.length === 0) {
    return [
      unguarded(
        'No skill is pinned: skills are scanned before use, and run outside the sandbox. Run: taintline approve SKILL',
      ),
    ];
  }
  return locks.map(({ path, trusted, skills }) => {
    const confined = [...skills.values()].filter(({ sandbox }) => sandbox).length;
    return trusted
      ? ok(`${path} pins ${skills.size} skills, ${confined} of them for the sandbox.`)
      : unguarded(`${path} is not trusted, so it grants nothing. Read it, then run: taintline trust`);
  });
}
