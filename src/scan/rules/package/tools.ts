import { oneOf } from '../../../text/word-list.ts';
import { stringsOf } from '../../load/json.ts';

const runsAnything = oneOf(
  'sh bash zsh eval exec env xargs sudo python python3 node perl ruby npx uvx pwsh powershell',
);

/** The entries of a list of pre-approved tools that let any command run. It may be a list, or one string of them. */
export function unboundedTools(list: unknown): string[] {
  const tools = stringsOf(list).flatMap((text) => text.match(/[\w*-]+(?:\([^()]*\))?/g) ?? []);
  return tools.filter((tool) => {
    if (/^(?:\*|(?:bash|powershell|shell)(?:\(:?\*\))?)$/i.test(tool)) return true;
    return runsAnything(/^bash\((\w+)(?: -[ce])?[: ]?\*\)$/i.exec(tool)?.[1] ?? '');
  });
}
