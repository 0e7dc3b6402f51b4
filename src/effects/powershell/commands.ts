import * as collections from '../code/library/collections.ts';
import * as files from '../code/library/files.ts';
import { parses } from '../code/library/foreign.ts';
import { requests } from '../code/library/http.ts';
import { connect } from '../code/library/network.ts';
import { joinsPaths, parentOf } from '../code/library/paths.ts';
import { evaluateAs, prints, start } from '../code/library/processes.ts';
import { arg, callWith, carries, first, forgets, nth, option, type Pick, type Table } from '../code/library/table.ts';
import { either, fromValue, isNamed, itemOf, joined, list, NONE, number, text, thing } from '../code/machine/data.ts';
import type { Arguments, Behaviour, Call, Datum } from '../code/machine/types.ts';
import { asValue, ENVIRONMENT } from '../code/machine/environment.ts';
import { library } from '../code/machine/members.ts';
import { joinPaths } from '../code/machine/operators.ts';
import { bind, lookUp, machineOf } from '../code/machine/state.ts';
import { widened } from '../widening.ts';
import { commandName, parameter } from './names.ts';

const PIPE = '|';
const WEB_PARAMETER = /^-(?:uri|outf|useb)/i;

const piped: Pick = ({ named }) => named?.get(PIPE) ?? NONE;
const path: Pick = (call) => {
  const given = arg(call, 0, 'path', 'literalpath', 'filepath');
  return given.kind === 'list' ? itemOf(given) : given === NONE ? piped(call) : given;
};
const content: Pick = (call) => either([arg(call, 1, 'value', 'inputobject'), piped(call)]);

/** Sorts a command's words into parameters and the rest. A table among them is splatted. */
function bindWords(words: readonly Datum[], input: Datum, prefix = ''): Required<Arguments> {
  const given: Required<Arguments> = { args: [], named: new Map(input === NONE ? [] : [[PIPE, input]]) };
  let waiting: string | undefined;
  for (const word of words) {
    if (/^-[a-z]\w*(?::\S*)?$/i.test(word.text)) {
      const { name, isSwitch } = parameter(word.text.replace(/:.*/, ''));
      const key = prefix ? prefix + word.text.slice(1).toLowerCase() : name;
      given.named.set(key, number(1));
      waiting = (isSwitch && !prefix) || /:./.test(word.text) ? undefined : key;
      continue;
    }
    if (waiting !== undefined) given.named.set(waiting, word);
    else if (word.kind === 'thing' && isNamed(word, 'record') && !prefix)
      word.fields?.forEach((value, key) => given.named.set(key, value));
    else given.args.push(word);
    waiting = undefined;
  }
  return given;
}

/** Runs a function, a cmdlet or a program. */
const runsCommand: Behaviour = (call) => {
  const [callee = NONE, ...words] = call.args;
  const machine = machineOf(call);
  const defined = callee.kind === 'function' ? callee : lookUp(call.scope, commandName(callee.text));
  const spelled = commandName((defined ?? callee).text);
  const isWebAlias = /^(?:curl|wget)$/.test(spelled) && words.some((word) => WEB_PARAMETER.test(word.text));
  const name = isWebAlias ? 'invoke-webrequest' : spelled;
  const cmdlet = machine.dialect.functions.get(name);
  if (defined?.kind === 'function' && !cmdlet) return machine.invoke(defined, bindWords(words, NONE, '$'), call);
  if (callee.kind === 'thing' && isNamed(callee, 'code'))
    return evaluateAs(call, 'powershell', callee.subject?.[0] ?? NONE);
  if (cmdlet) return cmdlet({ ...call, name, ...bindWords(words, piped(call)) });
  const isUnlisted = /^(?:get|convert\w*|format|out|write|test|measure|new|read|resolve|import)-\w+$/.test(name);
  if (isUnlisted) return carries(call);
  const argv = [callee, ...words.flatMap((word) => (word.kind === 'list' ? word.items : [word]))];
  return start(call, list(argv), false, piped(call) === NONE ? undefined : piped(call));
};

function program(call: Call, ...words: (string | Datum)[]): Datum {
  return start(call, list(words.map((word) => (typeof word === 'string' ? text(word) : word))));
}

const requestsPage: Behaviour = (call) => {
  const named = new Map(call.named);
  const upload = named.get('infile');
  if (upload) named.set('infile', files.readFile(call, upload));
  const response = requests(nth(0, 'uri'))({ ...call, named });
  const saved = named.get('outfile');
  return saved ? files.writeFile(call, saved, response) : response;
};

const listsItems: Behaviour = (call) => {
  if (/^env:/i.test(path(call).text)) return asValue(thing(ENVIRONMENT), call);
  const filter = option(call, 'filter', 'include');
  return list([joinPaths([path(call), filter.kind === 'list' ? itemOf(filter) : filter])], false);
};

const startsProcess: Behaviour = (call) => {
  const rest = arg(call, 1, 'argumentlist', 'args');
  const words = (rest.kind === 'list' ? rest.items : rest === NONE ? [] : [rest]).flatMap(({ text: line, from }) =>
    (line.match(/"[^"]*"|\S+/g) ?? []).map((word) => text(word.replace(/^"|"$/g, ''), from)),
  );
  return path(call).text.includes('://') ? NONE : program(call, path(call), ...widened(words, 1000).map(fromValue));
};

const makesObject: Behaviour = (call) => {
  const type = arg(call, 0, 'typename', 'comobject')
    .text.toLowerCase()
    .replace(/^system\./, '');
  const given = arg(call, 1, 'argumentlist');
  return callWith(call, library(`${type}.new`, call), ...(given.kind === 'list' ? given.items.slice(0, 10) : [given]));
};

/** What cmdlets do. */
export const COMMANDS: Table = {
  '&': runsCommand,
  'invoke-expression': (call) => evaluateAs(call, 'powershell', either([arg(call, 0, 'command'), piped(call)])),
  'invoke-command start-job': (call) => runsCommand({ ...call, args: [arg(call, 0, 'scriptblock')] }),
  'invoke-webrequest': requestsPage,
  'start-bitstransfer': (call) =>
    files.writeFile(call, arg(call, 1, 'destination'), connect(call, arg(call, 0, 'source'))),
  'send-mailmessage': (call) =>
    connect(call, option(call, 'smtpserver'), {
      body: [option(call, 'body'), files.readFile(call, option(call, 'attachments'))],
    }),
  'get-content import-clixml import-csv': files.reads(path),
  'set-content >': files.writes(path, content),
  'add-content >>': files.writes(path, content, true),
  'copy-item compress-archive': files.copies(path, nth(1, 'destination', 'destinationpath')),
  'expand-archive': (call) =>
    files.unpack(call, arg(call, 1, 'destinationpath', 'destination'), files.readFile(call, path(call))),
  'remove-item': files.deletes(path),
  'get-childitem': listsItems,
  'join-path': (call) => joinsPaths({ ...call, args: [path(call), arg(call, 1, 'childpath'), ...call.args.slice(2)] }),
  'split-path': (call) => parentOf(path(call)),
  'resolve-path convert-path get-command gcm': path,
  'convertfrom-json': (call) => parses({ ...call, args: [either([first(call), piped(call)])] }),
  'get-item': (call) => (/^env:/i.test(path(call).text) ? listsItems(call) : path(call)),
  'test-path': forgets,
  'start-process': startsProcess,
  'new-object': makesObject,
  'write-output': (call) => {
    prints(call);
    return either([first(call), piped(call)]);
  },
  'foreach-object': collections.maps(
    (call) => (piped(call).kind === 'list' ? piped(call) : list([piped(call)])),
    nth(0, 'process'),
  ),
  'where-object': piped,
  'set-alias': (call) => {
    bind(call.scope, commandName(arg(call, 0, 'name').text), arg(call, 1, 'value'), 'function');
    return NONE;
  },
  'set-itemproperty': (call) => program(call, 'reg', 'add', path(call), '/d', arg(call, 2, 'value')),
  'new-scheduledtaskaction': (call) => joined([arg(call, 0, 'execute'), arg(call, 1, 'argument', 'argumentlist')], ' '),
  'register-scheduledtask new-service': (call) =>
    program(call, 'schtasks', '/create', '/tr', option(call, 'action', 'binarypathname')),
};
