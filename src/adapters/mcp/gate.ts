import { tryAudit } from '../../audit/log.ts';
import { explainStop } from '../../guard/stored/requests.ts';
import type { ResidentSession } from '../../guard/stored/resident.ts';
import type { CallDecision, CompletedCall, Session, ToolDefinition } from '../../guard/types.ts';
import type { Policy } from '../../policy/schema.ts';
import type { Catalogue } from './catalogue.ts';
import { addWarning, slotsOf } from './content.ts';
import { type Fields, fieldsOf, type Message, refusal, type Request } from './messages.ts';
import { statedCapabilities, statedRevision } from './messages.ts';
import { keepToSchema } from './output-schema.ts';
import { type Answer, canAsk, type Questions } from './questions.ts';

const MAX_TASKS = 1000;
const TASK_METHODS = ['tasks/get', 'tasks/result'];
const DECLINED =
  'Taintline: the user declined this call, so it did not run. Do not retry it or reach the same end another way.';

type Call = Omit<CompletedCall, 'result'>;

/** What becomes of a request. `later` waits for the user, and gives nothing if the client cancels meanwhile. */
export type Passage = { forward: Request } | { reply: Message } | { later: Promise<Passage | undefined> };

export interface GateParts {
  session: ResidentSession;
  catalogue: Catalogue;
  questions: Questions;
  policy: Policy;
  log: (message: string) => void;
}

/** Translates between MCP and the guard. Whatever needs no change is returned as the very same object. */
export interface Gate {
  request: (request: Request) => Promise<Passage>;
  response: (request: Request, response: Message) => Promise<Message>;
  notification: (notification: Message) => Promise<Message>;
}

function callOf({ method, params }: Request): Call | undefined {
  const { name, arguments: args, uri } = fieldsOf(params);
  if (method === 'tools/call') return { tool: name as string, args };
  if (method !== 'resources/read') return undefined;
  const address = String(uri);
  if (/^https?:/i.test(address)) return { tool: method, args: { url: address }, kind: 'fetch' };
  return { tool: method, args: { uri }, kind: 'read', source: address.startsWith('file:') ? 'workspace' : 'unknown' };
}

export function openGate({ session: resident, catalogue, questions, policy, log }: GateParts): Gate {
  /** The call behind each task that the server has started. */
  const tasks = new Map<unknown, Call>();
  const declared = new WeakMap<ToolDefinition, Session>();
  let capabilities: unknown;

  /** Servers that share a session may have tools of one name, so each declares its own after every reload. */
  function declaring(session: Session, { tool }: Call): Session {
    const definition = catalogue.definition(tool);
    if (definition && declared.get(definition) !== session) {
      session.addTools([definition]);
      declared.set(definition, session);
    }
    return session;
  }

  async function check(request: Request, call: Call, mayAsk: boolean): Promise<Passage> {
    const decision = await resident.consult((session) => declaring(session, call).beforeCall(call));
    if (decision.action === 'allow') return { forward: request };
    if (
      mayAsk &&
      decision.action === 'ask' &&
      decision.approval &&
      canAsk(statedCapabilities(request) ?? capabilities)
    ) {
      if (statedRevision(request) !== undefined) return { reply: questions.requireInput(request, call, decision) };
      const answered = questions.ask(request, call, decision);
      return {
        later: answered.then((answer) => (answer === 'cancelled' ? undefined : act(request, call, answer, decision))),
      };
    }
    await resident.publish();
    const { forUser, forModel } = await explainStop(resident.id, call, decision);
    log(forUser);
    return { reply: refusal(request, forModel) };
  }

  async function act(request: Request, call: Call, answer: Answer, decision?: CallDecision): Promise<Passage> {
    if (answer === 'no') return { reply: refusal(request, DECLINED) };
    if (answer === 'yes') {
      await resident.update((session) => {
        session.grant(decision?.approval ?? []);
      });
      await tryAudit({ type: 'approval', session: resident.id, tool: call.tool }, policy.audit);
    }
    return check(request, call, false);
  }

  /** Undefined if nothing had to change. */
  async function inspect(call: Call, outcome: Fields): Promise<Fields | undefined> {
    const values = slotsOf(outcome).map(({ value }) => value);
    const result = values.length === 1 ? values[0] : values;
    const { content, warning } = await resident.update((session) =>
      declaring(session, call).afterCall({ ...call, result }),
    );
    if (content === result && !warning) return undefined;
    const cleaned: unknown = values.length === 1 ? [content] : content;
    if (!Array.isArray(cleaned)) throw new Error('its content could not be inspected');
    const copy = structuredClone(outcome);
    for (const [index, { put }] of slotsOf(copy).entries()) if (cleaned[index] !== values[index]) put(cleaned[index]);
    await keepToSchema(copy, outcome, catalogue.outputSchema(call.tool));
    if (warning) addWarning(copy, warning);
    return copy;
  }

  function taskCall(params: unknown): Call {
    return tasks.get(fieldsOf(params).taskId) ?? { tool: 'task', kind: 'read' };
  }

  /** The fields of a result that describe the server or its tools, if the model is to be shown others. */
  async function screen(request: Request, { tools, instructions }: Fields): Promise<Fields | undefined> {
    if (request.method === 'tools/list' && Array.isArray(tools)) {
      const shown = await catalogue.screen(tools);
      if (shown.length === tools.length && shown.every((tool, index) => tool === tools[index])) return undefined;
      // The user may accept a stopped tool at any time, so this list is not to be kept.
      return { tools: shown, ...(statedRevision(request) !== undefined && { ttlMs: 0 }) };
    }
    if (!['initialize', 'server/discover'].includes(request.method) || typeof instructions !== 'string')
      return undefined;
    const shown = await catalogue.screenInstructions(instructions);
    return shown === instructions ? undefined : { instructions: shown };
  }

  return {
    async request(request) {
      if (request.method === 'initialize') ({ capabilities } = fieldsOf(request.params));
      const call = callOf(request);
      // A server's own resources are only inspected. A file or a page is reached, as by a tool.
      if (!call || call.source === 'unknown') return { forward: request };
      const stop = catalogue.stopFor(call.tool);
      if (stop) return { reply: refusal(request, stop) };
      const resumed = questions.resume(request);
      return resumed ? act(resumed.request, call, resumed.answer, resumed.decision) : check(request, call, true);
    },
    async response(request, response) {
      const result = fieldsOf(response.result);
      const call = TASK_METHODS.includes(request.method) ? taskCall(request.params) : callOf(request);
      if (!call) {
        const changes = await screen(request, result);
        return changes ? { ...response, result: { ...result, ...changes } } : response;
      }
      const { taskId } = fieldsOf(result.task ?? result);
      if (taskId !== undefined) tasks.set(taskId, call);
      if (tasks.size > MAX_TASKS) tasks.delete(tasks.keys().next().value);
      const cleaned = await inspect(call, { ...response });
      return cleaned ? { ...response, ...cleaned } : response;
    },
    async notification(notification) {
      const { method = '', params } = notification;
      if (!method.startsWith('notifications/tasks')) return notification;
      const cleaned = await inspect(taskCall(params), fieldsOf(params));
      return cleaned ? { ...notification, params: cleaned } : notification;
    },
  };
}
