import { fieldOf } from '../../fields.ts';
import * as files from '../library/files.ts';
import * as http from '../library/http.ts';
import * as inputs from '../library/inputs.ts';
import * as network from '../library/network.ts';
import * as paths from '../library/paths.ts';
import * as processes from '../library/processes.ts';
import { pipeline, pours } from '../library/streams.ts';
import {
  callBack,
  calling,
  callWith,
  constant,
  first,
  isCallback,
  nth,
  option,
  receiver,
  subject,
  type Table,
} from '../library/table.ts';
import { ANY, fromValue, list, NONE, text, thing } from '../machine/data.ts';
import { asValue } from '../machine/environment.ts';
import { PARSED } from '../machine/members.ts';
import { joinPaths } from '../machine/operators.ts';
import { machineOf } from '../machine/state.ts';
import type { Behaviour } from '../machine/types.ts';

const second = nth(1);

/** A relative URL is resolved against the second argument. What is added to its query is sent with it. */
const makesUrl: Behaviour = (call) => {
  const [path = ANY, base] = call.args;
  const whole =
    base && !path.text.includes('://')
      ? joinPaths([base.text.includes('://') ? base : paths.parentOf(base), path], true)
      : path;
  return { ...thing('url', whole.from, [whole]), text: whole.text };
};

/** A handler of requests gets what a stranger sent. */
const serves: Behaviour = (call) => {
  if (call.args.some(isCallback)) callBack(call, thing('', inputs.outsideInput(call, 'a request').from), thing(''));
  return thing('server');
};

/** A timer passes on the arguments that follow its delay. */
const waits: Behaviour = (call) => callWith(call, first(call), ...call.args.slice(2));

const writesFile: Behaviour = (call) =>
  files.writeFile(call, first(call), second(call), option(call, 'flag').text.includes('a'));

/** What the libraries of Node, Deno, Bun and browsers do to files, processes and the network. */
export const SYSTEM: Table = {
  'fs.{readJson,readJsonSync}': calling((call) => thing(PARSED, files.readFile(call, first(call)).from)),
  'fs.{readFile,readFileSync} Deno.{readTextFile,readTextFileSync,readFile}': calling(files.reads(first)),
  'fs.{createReadStream,openAsBlob} Bun.file': files.opens(first, constant('r')),
  'fs.createWriteStream': files.opens(first, (call) => text(option(call, 'flags').text.includes('a') ? 'a' : 'w')),
  'fs.{open,openSync}': files.opens(first, second),
  'file.{readFile,text,json}': files.fileContent,
  'fs.{writeFile,writeFileSync,outputFile,outputFileSync,writeJson,writeJsonSync} Deno.{writeTextFile,writeFile} Bun.write':
    calling(writesFile),
  'fs.{appendFile,appendFileSync}': calling(files.writes(first, second, true)),
  'fs.{write,writeSync}': pours(first, second),
  'fs.{copyFile,copyFileSync,cp,cpSync,copy,copySync,rename,renameSync}': calling(files.copies(first, second)),
  'fs.{unlink,unlinkSync,rm,rmSync,rmdir,rmdirSync} Deno.{remove,removeSync}': files.deletes(first),
  'fs.{remove,removeSync,emptyDir,emptyDirSync} rimraf rimraf.{sync,rimraf,rimrafSync}': files.deletes(first, true),
  'fs.{chmod,chmodSync}': calling(files.changesMode(first, second)),
  'fs.{readdir,readdirSync}': calling(paths.listsNames),
  'fs.{glob,globSync} glob glob.{sync,glob,globSync} fast-glob fast-glob.sync': calling((call) =>
    list([first(call)], false),
  ),
  'fs.{mkdtemp,mkdtempSync}': paths.temporaryPath,
  'localStorage.getItem sessionStorage.getItem': (call) =>
    fromValue(fieldOf(machineOf(call).analysis, call.receiver, first(call).text)),
  'location.{assign,replace} open': (call) =>
    /^https?:/.test(first(call).text) ? network.connect(call, first(call)) : ANY,
  'dotenv.config': (call) =>
    thing('', option(call, 'path') === NONE ? [] : files.readFile(call, option(call, 'path')).from),
  'better-sqlite3 sqlite3.Database': (call) => thing('', files.readFile(call, first(call)).from),
  'archiver adm-zip': () => thing('archive'),
  'archive.{file,directory,append,addLocalFile,addLocalFolder,addFile}': files.addsToArchive,
  'archive.pipe': (call) => {
    if (call.receiver.kind === 'thing') call.receiver.subject = [first(call)];
    return pours(first, receiver)(call);
  },
  '.{write,end}': pours(receiver, (call) => (isCallback(first(call)) ? NONE : first(call))),
  '.{pipe,pipeTo}': pours(first, receiver),
  'stream.pipeline': calling(pipeline),
  'console.{log,info}': processes.prints,

  'path.join': (call) => joinPaths(call.args, true),
  'path.resolve': paths.joinsPaths,
  'path.normalize url.{fileURLToPath,pathToFileURL} fs.realpathSync util.promisify': first,
  'path.dirname': (call) => paths.parentOf(first(call)),
  'path.basename': (call) => paths.nameOf(first(call)),
  'os.homedir': constant('~'),
  'os.hostname': inputs.sameAsVariable('HOSTNAME'),
  'os.userInfo': inputs.sameAsVariable('USER'),
  'os.tmpdir': constant('/tmp'),
  'process.cwd Deno.cwd': constant('.'),
  'environment.get': inputs.readsVariable,
  'environment.toObject': (call) => asValue(call.receiver, call),
  'util.parseArgs minimist yargs': inputs.parsedOptions,

  'eval vm.{runInThisContext,runInNewContext,runInContext,Script,compileFunction} ._compile': processes.evaluates(
    'javascript',
    first,
  ),
  'Function .constructor': processes.evaluates('javascript', ({ args }) => args.at(-1) ?? NONE),
  'setTimeout setInterval setImmediate process.nextTick queueMicrotask': waits,
  'require import module.require': processes.imports,
  'module.createRequire': () => thing('require'),
  'child_process.{exec,execSync} shelljs.exec execa.{execaCommand,execaCommandSync,$} zx.$ Bun.$ bun.$': calling(
    processes.runsShell(first),
  ),
  'child_process.{spawn,spawnSync,execFile,execFileSync} execa execa.{execa,execaSync} Bun.{spawn,spawnSync}': calling(
    processes.runsProgram(0),
  ),
  'Deno.Command': (call) => processes.runsProgram(0)({ ...call, args: [first(call), option(call, 'args')] }),
  'child_process.fork worker_threads.Worker': (call) =>
    option(call, 'eval') === NONE
      ? processes.runsFile('node', first)(call)
      : processes.evaluateAs(call, 'javascript', first(call)),
  'node-serialize.unserialize': processes.deserialises,

  'fetch http.{get,request} axios axios.{get,post,put,patch,delete,head,request} request request.{get,post} navigator.sendBeacon':
    http.requests(first),
  'axios.{create,extend}': http.client('axios'),
  Request: http.preparedRequest,
  'URL url.URL url.parse': makesUrl,
  'url.toString': (call) => text(subject()(call).text, call.receiver.from),
  XMLHttpRequest: () => thing('response'),
  'response.open': network.dials(second, false),
  'response.{send,attach,field}': network.sends,
  'response.{setHeader,setRequestHeader,set}': network.sendsLogin,
  WebSocket: network.dials(first, false),
  'net.Socket dgram.createSocket': () => thing('socket'),
  'net.{connect,createConnection} socket.connect': network.dials(network.endpoint),
  'socket.send': network.sendsDatagram,
  'net.createServer': network.listens,
  'dns.{lookup,resolve,resolve4,resolveTxt}': network.resolvesName,
  'http.createServer express fastify server.{get,post,put,patch,delete,all,use}': serves,
};
