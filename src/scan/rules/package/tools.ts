import { oneOf } from '../../../text/word-list.ts';
import { stringsOf } from '../../load/json.ts';

export const runsAnything = oneOf(
  'sh bash zsh eval exec env xargs sudo python python3 node perl ruby npx uvx pwsh powershell',
);

const SHELL_TOOL = /^(?:bash|powershell|shell|shelltool|run_shell_command)(?:\((.*)\))?$/i;

/** The entries of a list of pre-approved tools that let any command run. It may be a list, or one string of them. */
export function unboundedTools(list: unknown): string[] {
  const tools = stringsOf(list).flatMap((text) => text.match(/[\w*-]+(?:\([^()]*\))?/g) ?? []);
  return tools.filter((tool) => {
    const [isShell, allowed = '*'] = SHELL_TOOL.exec(tool) ?? [];
    if (tool === '*' || (isShell && /^:?\*+$/.test(allowed))) return true;
    // Claude Code matches a whole command unless it ends in a star. The others match its start.
    const [, program = '', star] = /^(\w+)(?: -[ce])?([: ]?\*)?$/.exec(allowed) ?? [];
    return Boolean(isShell) && runsAnything(program) && (star !== undefined || !/^bash/i.test(tool));
  });
}
