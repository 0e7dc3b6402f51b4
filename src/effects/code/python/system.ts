import { HOLE } from '../../vocabulary.ts';
import * as files from '../library/files.ts';
import { parses } from '../library/foreign.ts';
import * as http from '../library/http.ts';
import * as inputs from '../library/inputs.ts';
import * as network from '../library/network.ts';
import * as paths from '../library/paths.ts';
import * as processes from '../library/processes.ts';
import { pour, pours } from '../library/streams.ts';
import { arg, carries, constant, first, nth, receiver, subject, type Table } from '../library/table.ts';
import { ANY, blend, joined, list, NONE, numberOf, text, thing } from '../machine/data.ts';
import type { Behaviour, Datum } from '../machine/types.ts';
import { GLOBALS, PARSED } from '../machine/members.ts';
import { joinPaths } from '../machine/operators.ts';

const [source, destination] = [nth(0, 'src'), nth(1, 'dst')];
const mode = nth(1, 'mode');
const anything = constant(HOLE);

/** The rows of a database file are its content. */
const opensDatabase: Behaviour = (call) => thing('', files.readFile(call, first(call)).from);

const downloads: Behaviour = (call) => {
  const path = arg(call, 1, 'filename', 'out');
  const saved = path === NONE ? paths.temporaryPath(call) : path;
  files.writeFile(call, saved, network.connect(call, arg(call, 0, 'url')));
  return call.name === 'wget.download' ? saved : list([saved, ANY]);
};

const packs: Behaviour = (call) => {
  const extension = { zip: '.zip', gztar: '.tar.gz' }[arg(call, 1, 'format').text] ?? '.tar';
  const path = joined([arg(call, 0, 'base_name'), text(extension)]);
  files.writeFile(
    call,
    path,
    files.readFile(call, arg(call, 2, 'root_dir') === NONE ? text('.') : arg(call, 2, 'root_dir')),
  );
  return path;
};

const dumps: Behaviour = (call) => pour(call, arg(call, 1, 'fp', 'file', 'stream'), blend([first(call)]));

const printsTo: Behaviour = (call) => {
  const file = call.named?.get('file');
  return file ? pour(call, file, joined([joined(call.args, ' '), text('\n')])) : processes.prints(call);
};

/** The password stores are read as the credential files that they stand for. */
const readsKeyring: Behaviour = (call) =>
  files.readFile(call, joinPaths([text('~/.local/share/keyrings'), first(call)]));

/** What Python's libraries do to files, processes and the network. */
export const SYSTEM: Table = {
  'open io.open codecs.open aiofiles.open gzip.open': files.opens(nth(0, 'file'), mode),
  'os.open': files.opens(first, (call) => text(arg(call, 1).text === HOLE || numberOf(arg(call, 1)) ? 'w' : 'r')),
  'os.fdopen': first,
  '.open': (call) =>
    call.receiver.kind === 'text' ? files.opens(receiver, nth(0, 'mode'))(call) : thing('', carries(call).from),
  'file.read': files.fileContent,
  '.{write,writelines,sendall,writerow,writerows}': pours(receiver, first),
  'os.write': pours(first, nth(1)),
  'shutil.copyfileobj': pours(nth(1), first),
  'json.dump pickle.dump yaml.{dump,safe_dump}': (call) => (call.args.length > 1 ? dumps(call) : carries(call)),
  'print pprint.pprint': printsTo,
  '.{read_text,read_bytes}': files.reads(receiver),
  '.{write_text,write_bytes}': files.writes(receiver, first),
  'dotenv.dotenv_values': (call) =>
    thing(PARSED, files.readFile(call, first(call) === NONE ? text('.env') : first(call)).from),
  'sqlite3.connect linecache.getlines fileinput.input': opensDatabase,
  'configparser.{ConfigParser,RawConfigParser}': () => thing('settings'),
  'settings.read': (call) => pour(call, call.receiver, files.readFile(call, first(call))),
  'netrc.netrc': files.reads(constant('~/.netrc')),
  'keyring.get_password': readsKeyring,
  'browser_cookie3.{load,chrome,chromium,firefox,edge,brave,opera,safari} rookiepy.{load,chrome,firefox,edge,brave,safari} pycookiecheat.{chrome_cookies,get_cookies}':
    files.reads(constant('~/.config/google-chrome/Default/Cookies')),
  'shutil.{copy,copy2,copyfile,copytree,move} os.{rename,replace}': files.copies(source, destination),
  'os.{remove,unlink,rmdir}': files.deletes(first, false),
  '.unlink': files.deletes(receiver, false),
  'shutil.rmtree': files.deletes(first, true),
  'os.chmod': files.changesMode(first, mode),
  '.chmod': files.changesMode(receiver, first),
  'zipfile.ZipFile': files.opensArchive(first, mode),
  'tarfile.open': files.opensArchive((call) => arg(call, 0, 'name', 'fileobj'), mode),
  'archive.{add,write,writestr}': files.addsToArchive,
  'archive.extractall': (call) => files.unpack(call, arg(call, 0, 'path'), call.receiver),
  'shutil.unpack_archive': (call) => files.unpack(call, arg(call, 1, 'extract_dir'), files.readFile(call, first(call))),
  'shutil.make_archive': packs,
  'tempfile.{NamedTemporaryFile,TemporaryFile}': files.opens(paths.temporaryPath, constant('w')),
  'tempfile.{mkdtemp,mktemp,TemporaryDirectory}': paths.temporaryPath,
  'tempfile.mkstemp': (call) => list([files.openFile(call, paths.temporaryPath(call), 'w'), paths.temporaryPath(call)]),
  'tempfile.gettempdir': constant('/tmp'),

  'pathlib.Path os.path.join': paths.joinsPaths,
  '.joinpath': (call) => joinPaths([call.receiver, ...call.args]),
  'pathlib.Path.home': constant('~'),
  'pathlib.Path.cwd os.getcwd': constant('.'),
  'os.path.{expanduser,abspath,realpath,normpath} os.fspath shutil.which': first,
  'os.path.expandvars': (call) =>
    text(first(call).text.replace(/^(?:\$\{?HOME\}?|%USERPROFILE%)/, '~'), first(call).from),
  '.{expanduser,resolve,absolute,as_posix}': receiver,
  'os.path.dirname': (call) => paths.parentOf(first(call)),
  'os.path.basename': (call) => paths.nameOf(first(call)),
  'glob.{glob,iglob}': (call) => list([first(call)], false),
  '.glob': paths.matches(receiver, first),
  '.rglob': paths.matches((call) => joinPaths([call.receiver, ANY]), first),
  '.iterdir': paths.matches(receiver, anything),
  'os.scandir': paths.matches(first, anything),
  'fnmatch.filter': (call) => list([arg(call, 1)], false),
  'os.listdir': paths.listsNames,
  'os.walk': (call) => list([list([first(call), paths.listsNames(call), paths.listsNames(call)])], false),

  'os.getenv environment.{get,pop,setdefault}': inputs.readsVariable,
  'socket.{gethostname,getfqdn} platform.{node,uname} os.uname': inputs.sameAsVariable('HOSTNAME'),
  'getpass.getuser os.getlogin': inputs.sameAsVariable('USER'),
  'environment.copy': () => thing('environment'),
  'input raw_input': inputs.standardInput,
  '.add_argument': inputs.addsOption,
  '.{parse_args,parse_known_args} docopt.docopt': inputs.parsedOptions,

  'eval exec': processes.evaluates('python', first),
  compile: first,
  'types.FunctionType': processes.evaluates('python', first),
  'execfile runpy.run_path': processes.runsFile('python3', first),
  'importlib.util.spec_from_file_location importlib.machinery.SourceFileLoader': processes.runsFile(
    'python3',
    nth(1, 'location'),
  ),
  'ctypes.{CDLL,WinDLL} ctypes.cdll.LoadLibrary': (call) =>
    first(call).text.includes('/') ? processes.start(call, first(call)) : thing(''),
  'pickle.{load,loads} yaml.unsafe_load joblib.load': processes.deserialises,
  'yaml.load': (call) => (isSafeLoader(arg(call, 1, 'Loader')) ? parses(call) : processes.deserialises(call)),
  '__import__ importlib.{import_module,__import__}': processes.imports,
  'globals locals': () => thing(GLOBALS),
  'os.{system,popen} subprocess.{getoutput,getstatusoutput} asyncio.create_subprocess_shell pexpect.{run,spawn}':
    processes.runsShell(first),
  'subprocess.{run,call,check_call,check_output,Popen} pty.spawn os.startfile': processes.runsSubprocess,
  'asyncio.create_subprocess_exec': processes.runsProgram(0),
  'os.{execv,execve,execvp,execvpe,execl,execlp,posix_spawn}': processes.runsProgram(0, true),
  'os.{spawnv,spawnvp,spawnl,spawnlp}': processes.runsProgram(1, true),
  'pip.main pip._internal.main': (call) => processes.runsProgram(0)({ ...call, args: [text('pip'), ...call.args] }),
  'child.communicate': (call) => processes.feed(call, call.receiver, arg(call, 0, 'input')),
  'child.read': subject(2),
  'os.dup2': processes.redirects,

  'requests.{get,post,put,patch,delete,head,options} urllib.request.urlopen urllib.urlopen': http.requests(
    nth(0, 'url'),
  ),
  'requests.{request,stream,urlopen} urllib3.request': http.requests(nth(1, 'url')),
  'requests.{Session,session,Client,AsyncClient,ClientSession} urllib3.PoolManager cloudscraper.create_scraper':
    http.client('requests'),
  'urllib.request.Request': http.preparedRequest,
  'request.add_header': pours(receiver, nth(1)),
  'urllib.request.build_opener': http.client('opener'),
  'opener.open': http.requests(first),
  'urllib.request.urlretrieve urllib.urlretrieve wget.download': downloads,
  'http.client.{HTTPConnection,HTTPSConnection}': http.client('connection', (call) =>
    joined([text('https://'), first(call)]),
  ),
  'connection.request': (call) => pour(call, call.receiver, http.requests(nth(1, 'url'))(call)),
  'connection.getresponse': (call) =>
    thing(
      '',
      call.receiver.from.filter(({ kind }) => kind === 'connect'),
    ),
  'socket.socket': () => thing('socket'),
  'asyncio.open_connection': (call) => {
    const opened = network.dials(network.endpoint)(call);
    return list([opened, opened]);
  },
  'socket.{connect,connect_ex,create_connection} telnetlib.Telnet': network.dials(network.endpoint),
  'socket.{bind,create_server}': network.listens,
  'socket.accept': (call) => list([call.receiver, ANY]),
  'socket.makefile': receiver,
  '.wrap_socket': first,
  'socket.sendto': network.sendsDatagram,
  'socket.{send,sendfile,sendmsg} response.{send,sendmail,send_message,storbinary,storlines}': network.sends,
  'smtplib.{SMTP,SMTP_SSL} response.connect ftplib.{FTP,FTP_TLS} websocket.create_connection websockets.connect':
    network.dials(first, false),
  'socket.{gethostbyname,getaddrinfo,gethostbyname_ex} dns.resolver.{resolve,query}': network.resolvesName,
};

function isSafeLoader(loader: Datum): boolean {
  return loader.kind === 'thing' && /Safe|Base|Full/.test(loader.name);
}
