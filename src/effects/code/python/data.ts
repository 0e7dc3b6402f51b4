import * as collections from '../library/collections.ts';
import * as encodings from '../library/encodings.ts';
import { binds, callsBound, callsForeign, decorates, parses, schedules } from '../library/foreign.ts';
import * as strings from '../library/strings.ts';
import { arg, callWith, carries, first, forgets, none, nth, option, receiver, type Table } from '../library/table.ts';
import { each, isNamed, itemOf, list, NONE, thing } from '../machine/data.ts';
import { field, GLOBALS } from '../machine/members.ts';
import type { Behaviour } from '../machine/types.ts';
import { DECORATE, ENTER } from './statements.ts';

/** `get` is also how many clients make a request. */
const gets: Behaviour = (call) => {
  const isRequest = /^https?:/.test(first(call).text) && !isNamed(call.receiver, 'record');
  return isRequest ? callsForeign(call) : collections.gets(receiver, first, nth(1))(call);
};

const copies: Behaviour = (call) =>
  each(call.receiver, (one) => {
    if (one.kind === 'list') return collections.toList(() => one)(call);
    return isNamed(one, 'record') ? collections.merges()({ ...call, args: [one] }) : one;
  });

const enters: Behaviour = (call) =>
  each(first(call), (manager) => {
    const method = field(manager, '__enter__', call) ?? field(manager, '__aenter__', call);
    return method ? callWith(call, method) : manager.kind === 'list' ? itemOf(manager) : manager;
  });

const makesTupleClass: Behaviour = (call) => {
  const names = arg(call, 1);
  const spelled = names.kind === 'list' ? names.items.map(({ text }) => text) : names.text.split(/[\s,]+/);
  return { ...thing('class'), fields: new Map(spelled.map((name) => [name, NONE])) };
};

/** What Python's libraries do to data. */
export const DATA: Table = {
  'base64.{b64decode,standard_b64decode,urlsafe_b64decode,decodebytes,decodestring} binascii.a2b_base64':
    encodings.decodes('base64', first),
  'base64.b32decode': encodings.decodes('base32', first),
  'base64.{b85decode,a85decode}': encodings.decodes('base85', first),
  'base64.b16decode binascii.{unhexlify,a2b_hex} bytes.fromhex bytearray.fromhex': encodings.decodes('hex', first),
  'zlib.decompress gzip.decompress': encodings.decodes('zlib', first),
  'bz2.decompress': encodings.decodes('bzip2', first),
  'lzma.decompress': encodings.decodes('xz', first),
  'marshal.{loads,load}': encodings.decodes('marshal', first),
  '.decrypt': encodings.decodes('cipher', first),
  'base64.{b64encode,urlsafe_b64encode,standard_b64encode,encodebytes,b32encode,b85encode}': encodings.encodes(
    'base64',
    first,
  ),
  'base64.b16encode binascii.{hexlify,b2a_hex}': encodings.encodes('hex', first),
  '.hex': encodings.encodes('hex', receiver),
  'codecs.decode': encodings.decodesBy(first, nth(1, 'encoding')),
  'codecs.encode': encodings.encodesBy(first, nth(1, 'encoding')),
  '.decode': encodings.decodesBy(receiver, first),
  '.encode': (call) => (call.receiver.kind === 'thing' ? carries(call) : encodings.encodesBy(receiver, first)(call)),
  'bytes bytearray': encodings.decodesBy(first, none),
  'urllib.parse.{unquote,unquote_plus,unquote_to_bytes}': encodings.unquotes(first),
  'chr unichr': encodings.spellsCodes,
  ord: encodings.codeAt(first, none),
  'int float': encodings.parsesNumber,
  'shlex.{quote,join} pipes.quote': encodings.quotes,
  str: (call) => encodings.asText(first(call)),

  'textwrap.dedent': first,
  '.{strip,rstrip,lstrip}': strings.changes(receiver, (content) => content.trim()),
  '.lower': strings.changes(receiver, (content) => content.toLowerCase()),
  '.upper': strings.changes(receiver, (content) => content.toUpperCase()),
  '.join': strings.joins(receiver, first),
  '.split': strings.splits(receiver, first),
  'shlex.split': strings.splitsWords,
  '.replace': strings.replaces,
  '.format': strings.formats,
  '.slice': strings.slices,
  'urllib.parse.urljoin': (call) => strings.joins(none, () => list(call.args), '/')(call),
  reversed: strings.reverses(first),
  len: strings.measures(first),

  '.{append,add,appendleft,attach,add_attachment,add_field,set_content,set_payload,add_text}': collections.adds(),
  '.insert': collections.adds(({ args }) => args.slice(1)),
  '.extend': collections.addsAll,
  '.update': collections.merges(receiver),
  '.get': gets,
  '.pop': (call) => (call.receiver.kind === 'list' ? itemOf(call.receiver) : gets(call)),
  '.setdefault': collections.sets(receiver, first, nth(1)),
  '.copy': copies,
  '.keys': collections.lists('keys', receiver),
  '.values': collections.lists('values', receiver),
  '.items': collections.lists('entries', receiver),
  'list tuple set sorted frozenset iter': collections.toList(first),
  'dict collections.OrderedDict types.SimpleNamespace': collections.merges(),
  'next random.choice': (call) => itemOf(first(call)),
  getattr: collections.gets(first, nth(1), nth(2)),
  '.{__getattribute__,__getitem__}': collections.gets(receiver, first, none),
  setattr: collections.sets(first, nth(1), nth(2)),
  vars: (call) => (first(call) === NONE ? thing(GLOBALS) : first(call)),
  'copy.{copy,deepcopy} asyncio.{run,create_task,wait_for} contextlib.closing tqdm.tqdm': first,
  map: collections.maps(nth(1), first),
  filter: collections.maps(nth(1), first, true),
  zip: collections.zips,
  enumerate: collections.enumerates,
  range: collections.ranges,

  'threading.Thread multiprocessing.Process atexit.register asyncio.to_thread .submit': schedules(0),
  'threading.Timer .run_in_executor': schedules(1),
  'functools.partial': binds(first),
  bound: callsBound,
  [DECORATE]: decorates,
  [ENTER]: enters,
  'functools.reduce': (call) =>
    collections.reduces({ ...call, receiver: arg(call, 1), args: [first(call), arg(call, 2)] }),
  '.put': (call) =>
    call.args.length > 1 && call.receiver.kind === 'thing' ? callsForeign(call) : collections.adds()(call),
  'collections.namedtuple': makesTupleClass,
  'dataclasses.field pydantic.Field attr.ib attrs.field': (call) =>
    call.named?.get('default') ?? call.args[0] ?? callWith(call, option(call, 'default_factory', 'factory')),
  'json.{load,loads} yaml.safe_load tomllib.{load,loads} toml.loads': parses,
  'json.dumps io.{BytesIO,StringIO} urllib.parse.urlencode': (call) => thing('', carries(call).from),
  'bool isinstance hasattr type any all round hash id os.path.{exists,isfile,isdir,getsize} os.{stat,access}': forgets,
  '.{startswith,endswith,exists,is_file,is_dir,count,find,index,isdigit,stat,hexdigest,digest,sign} jwt.encode':
    forgets,
};
