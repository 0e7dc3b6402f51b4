import { words } from '../../text/word-list.ts';
import { expand } from '../code/library/table.ts';

const ALIASES = expand({
  iex: 'invoke-expression',
  'iwr irm invoke-restmethod': 'invoke-webrequest',
  'gc cat type': 'get-content',
  'sc out-file': 'set-content',
  ac: 'add-content',
  'ri rm del erase rd rmdir': 'remove-item',
  'cp copy cpi mv move mi move-item': 'copy-item',
  'gci ls dir': 'get-childitem',
  gi: 'get-item',
  'saps start ii invoke-item': 'start-process',
  'echo write write-host': 'write-output',
  '% foreach': 'foreach-object',
  '? where select sort select-object sort-object out-string': 'where-object',
  icm: 'invoke-command',
  'sal nal new-alias': 'set-alias',
  'sp new-itemproperty': 'set-itemproperty',
});

/** Parameters that take no value, and the others that the tables ask for. Any can be cut short. */
const SWITCHES =
  words(`force recurse usebasicparsing raw append wait passthru nonewline asplaintext file directory hidden
  compress nonewwindow usedefaultcredentials skipcertificatecheck whatif confirm verbose atlogon atstartup daily once`);
const VALUED = words('uri outfile infile body headers method path literalpath filepath value argumentlist destination');

export function commandName(spelled: string): string {
  const name = spelled.toLowerCase().replaceAll('`', '');
  return ALIASES.get(name) ?? name;
}

export function parameter(spelled: string): { name: string; isSwitch: boolean } {
  const short = spelled.toLowerCase().replace(/^-|:$/g, '');
  const known = [...SWITCHES, ...VALUED];
  const name = known.includes(short) ? short : (known.find((full) => full.startsWith(short)) ?? short);
  return { name, isSwitch: SWITCHES.includes(name) && !spelled.endsWith(':') };
}
