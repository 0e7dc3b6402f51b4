import { posix } from 'node:path';
import { toList } from '../code/library/collections.ts';
import * as encodings from '../code/library/encodings.ts';
import * as files from '../code/library/files.ts';
import { callsForeign } from '../code/library/foreign.ts';
import { commandLine, readsVariable } from '../code/library/inputs.ts';
import * as network from '../code/library/network.ts';
import { joinsPaths, temporaryPath } from '../code/library/paths.ts';
import { evaluateAs, evaluates, runsShell } from '../code/library/processes.ts';
import { pours } from '../code/library/streams.ts';
import * as strings from '../code/library/strings.ts';
import {
  arg,
  callWith,
  constant,
  dialect,
  first,
  forgets,
  none,
  nth,
  receiver,
  subject,
  type Table,
} from '../code/library/table.ts';
import { blend, each, itemsOf, list, number, numberOf, text, thing } from '../code/machine/data.ts';
import type { Behaviour, Call, Datum, Dialect } from '../code/machine/types.ts';
import { asValue, ENVIRONMENT } from '../code/machine/environment.ts';
import { member } from '../code/machine/members.ts';
import { HOLE } from '../vocabulary.ts';
import { COMMANDS } from './commands.ts';
import { parsePowerShell } from './statements.ts';

const MAX_RANGE = 10_000;
const second = nth(1);

function many(datum: Datum): Datum[] {
  return datum.kind === 'list' ? datum.items : [datum];
}

/** An operator as a method of its left side. */
function asMethod(behaviour: Behaviour): Behaviour {
  return (call) => behaviour({ ...call, receiver: first(call), args: many(second(call)) });
}

function upload(call: Call, data: Datum): Datum {
  return network.connect(call, first(call), { body: [data], login: [call.receiver] });
}

const indexes: Behaviour = (call) => {
  const [whole, keys] = [first(call), second(call)];
  return keys.kind === 'list'
    ? list(
        keys.items.map((key) => member(whole, key, call)),
        keys.exact,
      )
    : member(whole, keys, call);
};

const counts: Behaviour = (call) => {
  const [from = NaN, to = NaN] = call.args.map(numberOf);
  const length = Math.abs(to - from) + 1;
  return length < MAX_RANGE
    ? list(Array.from({ length }, (_, index) => number(from + index * Math.sign(to - from))))
    : list([], false);
};

const spells: Behaviour = (call) => {
  const value = first(call);
  if (value.kind === 'list')
    return list(
      value.items.map((code) => encodings.fromCodes(call, [code])),
      value.exact,
    );
  return numberOf(value) === undefined && value.text.length > 1
    ? list(itemsOf(value) ?? [value])
    : encodings.spellsCodes(call);
};

/** What operators and the classes of .NET do. */
const FRAMEWORK: Table = {
  '-join': strings.joins(second, (call) => list(many(first(call)))),
  'string.join': strings.joins(first, second),
  '-split': strings.splits(first, second),
  '-f': asMethod(strings.formats),
  '-replace': asMethod((call) =>
    strings.replaces({ ...call, args: [strings.pattern(call), call.args[1] ?? text('')] }),
  ),
  '-eq -ne -lt -gt -le -ge -and -or -like -notlike -match -notmatch -contains -in -is': forgets,
  '..': counts,
  '[]': indexes,
  '[char]': spells,
  '[name]': strings.changes(first, (name) => name.toLowerCase()),
  '@()': (call) => each(first(call), (one) => (one.kind === 'list' ? one : list([one]))),
  '.replace': strings.replaces,
  '.split': strings.splits(receiver, first),
  '.trim': strings.changes(receiver, (content) => content.trim()),
  '.tochararray': toList(receiver),
  '.{tostring,getstream,readtoend,readline,getresponse,getresponsestream}': receiver,
  '.getbytes io.{streamwriter,memorystream}.new': first,
  'io.{streamreader,binaryreader,filestream}.new io.file.{open,openread,opentext,readlines}': (call) =>
    first(call).text === HOLE ? first(call) : files.readFile(call, first(call)),
  'convert.tobase64string': encodings.encodes('base64', first),
  '.getstring': (call) =>
    strings.changes(encodings.decodesBy(first, none), (content) => content.replaceAll('\0', ''))(call),
  'convert.frombase64string': encodings.decodes('base64', first),
  'convert.fromhexstring': encodings.decodes('hex', first),
  'io.compression.{gzipstream,deflatestream}.new': encodings.decodes('gzip', first),

  'scriptblock.create management.automation.scriptblock.create .newscriptblock': (call) =>
    thing('code', first(call).from, [first(call)]),
  'code.invoke': evaluates('powershell', subject()),
  '.invoke': (call) => callWith(call, call.receiver, ...call.args),
  '.{invokescript,addscript}': evaluates('powershell', first),
  'reflection.assembly.load': (call) => evaluateAs(call, 'other', first(call)),
  'wscript.shell.new': () => thing('host'),
  'host.{run,exec} diagnostics.process.start': runsShell(({ args }) =>
    list(args.filter((word) => numberOf(word) === undefined)),
  ),
  'environment.getenvironmentvariable': (call) => readsVariable({ ...call, args: [first(call)] }),
  'environment.getenvironmentvariables': (call) => asValue(thing(ENVIRONMENT), call),
  'environment.getfolderpath': (call) =>
    text(
      /startup/i.test(first(call).text)
        ? '~/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup'
        : `~/${first(call).text.replace(/userprofile/i, '.')}`,
    ),

  'io.file.{readalltext,readallbytes,readalllines}': files.reads(first),
  'io.file.{writealltext,writeallbytes,writealllines}': files.writes(first, second),
  'io.file.appendalltext': files.writes(first, second, true),
  'io.path.combine': joinsPaths,
  'io.path.gettemppath': constant('/tmp/'),
  'io.path.gettempfilename new-temporaryfile': temporaryPath,

  '.{downloadstring,downloaddata,openread,getstringasync} net.{webrequest,httpwebrequest}.create': (call) =>
    network.connect(call, first(call)),
  '.downloadfile': (call) => files.writeFile(call, second(call), network.connect(call, first(call))),
  '.{uploadstring,uploaddata,uploadvalues,postasync}': (call) => upload(call, blend(call.args.slice(1))),
  '.uploadfile': (call) => upload(call, files.readFile(call, arg(call, call.args.length - 1))),
  'net.sockets.tcpclient.new': network.dials(network.endpoint),
  'net.sockets.tcplistener.new': network.listens,
  '.{write,writeline}': pours(receiver, first),
  // Reading a stream fills the buffer that it is given.
  '.read': pours(first, receiver),
};

export function powershell(): Dialect {
  return dialect({
    parse: (source) => parsePowerShell(source.text),
    functions: [COMMANDS, FRAMEWORK],
    otherwise: callsForeign,
    candidates: () => [],
    initialiser: 'new',
    exports: false,
    aliases: {},
    attributes: {
      $home: constant('~'),
      $profile: constant('~/Documents/PowerShell/Microsoft.PowerShell_profile.ps1'),
      $psscriptroot: ({ scope }) => text(posix.dirname(scope.module.source.file)),
      $pwd: constant('.'),
      $args: commandLine(0),
      '.{content,fullname,path}': receiver,
      '.{length,count}': strings.measures(receiver),
    },
  });
}
