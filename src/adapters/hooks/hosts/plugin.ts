// OpenCode and OpenClaw take plugins, not commands. Ours, in ../../plugins, passes each event on in a form of our own.
import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { parseWith } from '../../../system/schema.ts';
import type { HookEvent, HostCall } from '../host.ts';
import { callOf, eventSchema, PLACE, textOf, type ToolTable } from './common.ts';

const pluginEventSchema = z.extend(eventSchema, {
  parent_id: z.optional(z.string()),
  history: z._default(z.array(z.record(z.string(), z.unknown())), []),
  text: z._default(z.string(), ''),
  attached: z.optional(z.string()),
});

export interface PluginTools {
  tools: ToolTable;
  /** The tool that loads a skill by its `name`. */
  skillTool?: string;
  savedOutput?: RegExp;
}

export function parsePluginEvent(data: unknown, { tools, skillTool, savedOutput }: PluginTools): HookEvent | undefined {
  const event = parseWith(pluginEventSchema, data, PLACE);
  const base = { session: event.session_id, parent: event.parent_id, cwd: event.cwd };
  const hostCall = (): HostCall => {
    const call = callOf(event, tools, savedOutput);
    const folder = call.kind === 'run' ? textOf(call.args.workdir) : undefined;
    return {
      call: { ...call, cwd: folder && resolve(event.cwd, folder) },
      askId: textOf(event.ask_id),
      skill: call.tool === skillTool ? textOf(call.args.name) : undefined,
    };
  };
  switch (event.hook_event_name) {
    case 'start':
      return { ...base, type: 'start', continues: event.history.length > 0, history: event.history };
    case 'prompt': {
      const { text, attached } = event;
      return {
        ...base,
        type: 'prompt',
        text,
        attached,
        isForeign: event.foreign === true,
        skill: textOf(event.command),
      };
    }
    case 'call':
      return { ...base, type: 'call', ...hostCall() };
    case 'result':
      return { ...base, type: 'result', ...hostCall(), result: event.result };
    default:
      return undefined;
  }
}
