import { checkCommand } from '../../exec/check/command.ts';
import { jsonRoute, type Route } from '../route.ts';
import { NOMINAL_WORKSPACE, startSession } from '../sessions/store.ts';
import { replies, requests } from './guard-schemas.ts';

const refusals: Route['refusals'] = ['not-found', 'unavailable'];

export const guardRoutes: Route[] = [
  jsonRoute({
    path: '/v1/sessions',
    name: 'openSession',
    summary: 'Open a guard session for one conversation.',
    body: requests.session,
    reply: replies.session,
    refusals: ['unavailable'],
    async answer(options, { policy, sessions }) {
      const { id, guarded, task } = await startSession(policy, options);
      await sessions.add(id, guarded);
      return { id, auditId: guarded.session.id, task };
    },
  }),
  {
    method: 'delete',
    path: '/v1/sessions/:id',
    name: 'closeSession',
    summary: 'Forget a session.',
    replies: { 204: { description: 'It is gone, or was never there.' } },
    refusals: ['unavailable'],
    async handle(exchange, { sessions }) {
      await sessions.remove(exchange.req.param('id') ?? '');
      return exchange.body(null, 204);
    },
  },
  jsonRoute({
    path: '/v1/sessions/:id/calls',
    name: 'checkCall',
    summary: 'Decide whether a tool call may run.',
    body: requests.call,
    reply: replies.call,
    refusals,
    async answer(call, { sessions, metrics }, id) {
      const decision = await sessions.use(id, ({ session, cwd }) => session.beforeCall({ cwd, ...call }));
      metrics.decisions.inc({ subject: 'call', action: decision.action });
      return decision;
    },
  }),
  jsonRoute({
    path: '/v1/sessions/:id/results',
    name: 'inspectResult',
    summary: "Inspect a tool's result, and remember where its values came from.",
    body: requests.result,
    reply: replies.inspection,
    refusals,
    async answer(call, { sessions, metrics }, id) {
      const inspected = await sessions.use(id, ({ session, cwd }) => session.afterCall({ cwd, ...call }));
      metrics.inspections.inc({ risk: inspected.risk });
      return inspected;
    },
  }),
  jsonRoute({
    path: '/v1/sessions/:id/messages',
    name: 'addUserMessage',
    summary: 'Add a later message from the user.',
    body: requests.text,
    reply: replies.inspection,
    refusals,
    answer: ({ text }, { sessions }, id) => sessions.use(id, ({ session }) => session.addUserMessage(text)),
  }),
  jsonRoute({
    path: '/v1/sessions/:id/tools',
    name: 'addTools',
    summary: 'Declare more tools.',
    body: requests.tools,
    reply: replies.done,
    refusals,
    async answer({ tools }, { sessions }, id) {
      await sessions.use(id, ({ session }) => {
        session.addTools(tools);
      });
      return {};
    },
  }),
  jsonRoute({
    path: '/v1/sessions/:id/approvals',
    name: 'approveCall',
    summary: 'Record that the user approved a call.',
    body: requests.call,
    reply: replies.done,
    refusals,
    async answer(call, { sessions }, id) {
      await sessions.use(id, ({ session, cwd }) => session.approve({ cwd, ...call }));
      return {};
    },
  }),
  jsonRoute({
    path: '/v1/sessions/:id/answers',
    name: 'checkAnswer',
    summary: "Look for injected addresses and secrets in the model's answer.",
    body: requests.text,
    reply: replies.answer,
    refusals,
    answer: ({ text }, { sessions }, id) => sessions.use(id, ({ session }) => session.checkAnswer(text)),
  }),
  jsonRoute({
    path: '/v1/commands',
    name: 'checkCommand',
    summary: 'Judge a shell command line. It is parsed, never run.',
    body: requests.command,
    reply: replies.decision,
    async answer({ command, cwd = NOMINAL_WORKSPACE }, { policy, metrics }) {
      const decision = await checkCommand(command, { cwd, policy });
      metrics.decisions.inc({ subject: 'command', action: decision.action });
      return decision;
    },
  }),
];
