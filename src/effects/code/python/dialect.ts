import { words } from '../../../text/word-list.ts';
import { callsForeign } from '../library/foreign.ts';
import { commandLine, outsideInput, standardInput } from '../library/inputs.ts';
import { nameOf, parentOf } from '../library/paths.ts';
import { constant, dialect, forgets, subject } from '../library/table.ts';
import { list, number, text, thing } from '../machine/data.ts';
import { ENVIRONMENT } from '../machine/environment.ts';
import { GLOBALS } from '../machine/members.ts';
import type { Dialect } from '../machine/types.ts';
import { DATA } from './data.ts';
import { parsePython } from './statements.ts';
import { SYSTEM } from './system.ts';

/** Scripts often add a folder above their own to the search path, so each of those is tried. */
function candidates(module: string, file: string): string[] {
  const dots = /^\.*/.exec(module)?.[0].length ?? 0;
  const path = module.slice(dots).replaceAll('.', '/');
  const parts = file.split('/').slice(0, -1);
  const above = parts.map((_, index) => parts.slice(0, parts.length - index).join('/')).concat('');
  const folders = dots > 0 ? above.slice(dots - 1, dots) : [...above, 'scripts', 'src', 'lib'];
  return folders
    .map((folder) => (folder && path ? `${folder}/${path}` : folder + path))
    .flatMap((base) => [`${base}.py`, base ? `${base}/__init__.py` : '__init__.py']);
}

/** The libraries and built-ins in `SYSTEM` that can have an effect, and the ways to reach one without naming it. */
const EFFECT_NAMES =
  words(`os posix nt subprocess commands pty pexpect pip shutil socket requests httpx aiohttp niquests curl_cffi
  cloudscraper urllib urllib2 urllib3 httplib wget smtplib ftplib telnetlib websocket websockets dns open eval exec execfile
  runpy importlib ctypes builtins __import__ __builtins__ globals locals vars getattr pickle dill cloudpickle marshal
  FunctionType Path pathlib tarfile zipfile sqlite3 netrc keyring browser_cookie3 rookiepy pycookiecheat paramiko dotenv_values modules asyncio`);
const OTHER_SIGNS = [
  String.raw`http\.client`,
  `['"]https?://`,
  String.raw`while (?:True|1)\b`,
  String.raw`^\s?!`,
  'yaml.(?:unsafe_)?load',
];

export function python(): Dialect {
  return dialect({
    parse: (source) => parsePython(source.text),
    functions: [SYSTEM, DATA],
    prefilter: new RegExp([String.raw`\b(?:${EFFECT_NAMES.join('|')})\b`, ...OTHER_SIGNS].join('|'), 'm'),
    otherwise: callsForeign,
    candidates,
    initialiser: '__init__',
    exports: false,
    aliases: {
      'builtins __builtins__ __builtin__ sys.modules': GLOBALS,
      'os.environ os.environb': ENVIRONMENT,
      'posix nt': 'os',
      'posixpath ntpath': 'os.path',
      'httpx aiohttp curl_cffi.requests niquests requests.api requests.sessions': 'requests',
      'urllib2 six.moves.urllib.request': 'urllib.request',
      httplib: 'http.client',
      'cPickle _pickle dill cloudpickle jsonpickle': 'pickle',
      'pathlib.{PosixPath,WindowsPath,PurePath} Path': 'pathlib.Path',
      commands: 'subprocess',
    },
    attributes: {
      __file__: ({ scope }) => text(scope.module.source.file),
      'sys.argv': commandLine(1),
      'sys.stdin': standardInput,
      'sys.executable': constant('python3'),
      'os.sep os.path.sep': constant('/'),
      'os.devnull': constant('/dev/null'),
      'flask.request': (call) => outsideInput(call, 'a request'),
      'stat.S_IRWXU': () => number(0o700),
      'stat.S_IRWXG': () => number(0o070),
      'stat.S_IRWXO': () => number(0o007),
      'os.{O_WRONLY,O_RDWR}': () => number(1),
      'file.name': subject(),
      'child.stdout': subject(2),
      '.value': (call) => (call.receiver.kind === 'thing' ? thing('', call.receiver.own) : call.receiver),
      '.parent': (call) => parentOf(call.receiver),
      '.parents': (call) =>
        list([1, 2, 3, 4].map((levels) => Array.from({ length: levels }).reduce(parentOf, call.receiver))),
      '.name': (call) =>
        call.receiver.kind === 'text'
          ? nameOf(call.receiver)
          : thing('', call.receiver.kind === 'thing' ? call.receiver.own : []),
      '.{status_code,returncode,ok,shape,st_size}': forgets,
    },
  });
}
