// OpenCode and OpenClaw take plugins, not commands. Ours, in ../../plugins, passes each event on in a form of our own.
import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { parseWith } from '../../../system/schema.ts';
import type { EventBody, Host, HostCall } from '../host.ts';
import { callOf, type CommonEvent, eventParser, PLACE, textOf, type ToolTable } from './common.ts';

const pluginEventSchema = z.looseObject({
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

function bodyOf(common: CommonEvent, { tools, skillTool, savedOutput }: PluginTools): EventBody | undefined {
  const event = parseWith(pluginEventSchema, common, PLACE);
  const hostCall = (): HostCall => {
    const call = callOf(event, tools, savedOutput);
    const folder = call.kind === 'run' ? textOf(call.args.workdir) : undefined;
    return {
      call: { ...call, cwd: folder && resolve(common.cwd, folder) },
      askId: textOf(event.ask_id),
      skill: call.tool === skillTool ? textOf(call.args.name) : undefined,
    };
  };
  switch (common.hook_event_name) {
    case 'start':
      return { type: 'start', continues: event.history.length > 0, history: event.history };
    case 'prompt': {
      const { text, attached } = event;
      return { type: 'prompt', text, attached, isForeign: event.foreign === true, skill: textOf(event.command) };
    }
    case 'call':
      return { type: 'call', ...hostCall() };
    case 'result':
      return { type: 'result', ...hostCall(), result: event.result };
    default:
      return undefined;
  }
}

export function pluginEventParser(tools: PluginTools): Host['parse'] {
  return eventParser(
    (event) => bodyOf(event, tools),
    (event) => ({ parent: textOf(event.parent_id) }),
  );
}
