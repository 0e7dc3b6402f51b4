import * as collections from '../library/collections.ts';
import * as encodings from '../library/encodings.ts';
import { binds, callsBound, callsForeign, listen, parses } from '../library/foreign.ts';
import * as strings from '../library/strings.ts';
import {
  callBack,
  calling,
  callWith,
  carries,
  first,
  forgets,
  none,
  nth,
  receiver,
  type Table,
} from '../library/table.ts';
import { abridged, ANY, blend, either, isNamed, itemOf, NONE, thing } from '../machine/data.ts';
import { member } from '../machine/members.ts';
import type { Behaviour } from '../machine/types.ts';
import { RANGE } from './statements.ts';

const second = nth(1);

/** A promise is the value that it is resolved with, since every callback is called at once. */
const promises: Behaviour = (call) => {
  const resolve = thing('resolve', [], []);
  callBack(call, resolve, thing(''));
  return either(resolve.subject ?? []);
};

const resolves: Behaviour = (call) => {
  if (call.receiver.kind === 'thing') call.receiver.subject?.push(first(call));
  return NONE;
};

/** A listener gets the emitter's data, unless it listens for the end of them. */
const listens: Behaviour = (call) => {
  listen(call);
  const event = first(call).text;
  const data = event === 'response' || event === 'connection' ? call.receiver : thing('', call.receiver.from);
  callBack(call, /^(?:error|close|exit|end|finish|timeout)$/.test(event) ? ANY : data);
  return call.receiver;
};

const gets: Behaviour = (call) =>
  isNamed(call.receiver, 'record') ? collections.gets(receiver, first, none)(call) : callsForeign(call);

const applies: Behaviour = (call) => {
  const [callee = NONE, args = NONE] =
    call.name === 'Reflect.apply' ? call.args.toSpliced(1, 1) : [call.receiver, second(call)];
  return callWith(
    call,
    callee,
    ...(args.kind === 'list' && args.items.length < 10_000 ? args.items : [abridged(args)]),
  );
};

/** What JavaScript's libraries do to data. */
export const DATA: Table = {
  btoa: encodings.encodes('base64', first),
  'JSON.parse yaml.parse js-yaml.load dotenv.parse toml.parse': parses,
  atob: encodings.decodes('base64', first),
  'Buffer Buffer.from Uint8Array Uint8Array.from': encodings.decodesBy(first, second),
  '.toString': encodings.encodesBy(receiver, first),
  '.decode': (call) => encodings.asText(first(call)),
  'zlib.{gunzip,gunzipSync,inflate,inflateSync,unzip,unzipSync}': calling(encodings.decodes('zlib', first)),
  'zlib.{inflateRawSync,brotliDecompressSync}': encodings.decodes('compression', first),
  'crypto.{createDecipher,createDecipheriv}': () => thing('decipher'),
  'decipher.update .decrypt': encodings.decodes('cipher', first),
  'decodeURIComponent decodeURI unescape': encodings.unquotes(first),
  'String.{fromCharCode,fromCodePoint}': encodings.spellsCodes,
  '.{charCodeAt,codePointAt}': encodings.codeAt(receiver, first),
  'parseInt parseFloat Number': encodings.parsesNumber,
  'shell-quote.quote shell-escape shescape.quote': encodings.quotes,
  'String String.raw': (call) => encodings.asText(first(call)),

  '.{trim,trimEnd,trimStart}': strings.changes(receiver, (content) => content.trim()),
  '.toLowerCase': strings.changes(receiver, (content) => content.toLowerCase()),
  '.toUpperCase': strings.changes(receiver, (content) => content.toUpperCase()),
  '.join': strings.joins(first, receiver, ','),
  '.split': strings.splits(receiver, first),
  '.{replace,replaceAll}': strings.replaces,
  '.{slice,substring}': strings.slices,
  '.{reverse,toReversed}': strings.reverses(receiver),
  '.{charAt,at}': (call) => member(call.receiver, first(call), call),
  RegExp: strings.pattern,

  '.{push,unshift,add,append}': collections.adds(),
  '.concat': collections.concatenates,
  'Buffer.concat': (call) => blend(call.args),
  '.{pop,shift}': (call) => itemOf(call.receiver),
  '.get': gets,
  '.set': (call) =>
    (isNamed(call.receiver, 'record') ? collections.sets(receiver, first, second) : collections.adds())(call),
  'Map Object.fromEntries': collections.merges(),
  'Proxy Object.create': first,
  'Object.assign': collections.merges(first),
  'Object.keys': collections.lists('keys', first),
  'Object.values': collections.lists('values', first),
  'Object.entries': collections.lists('entries', first),
  'Reflect.get': collections.gets(first, second, none),
  'Set Array.from': (call) =>
    (call.args.length > 1 ? collections.maps(first, second) : collections.toList(first))(call),
  '.{map,flatMap,forEach}': collections.maps(receiver, first),
  '.filter': collections.maps(receiver, first, true),
  '.{find,findLast}': collections.finds,
  '.reduce': collections.reduces,
  '.{flat,sort}': receiver,
  [RANGE]: collections.ranges,

  Promise: promises,
  resolve: resolves,
  'Promise.{resolve,all,allSettled} Object.freeze structuredClone __importDefault __importStar __toESM': first,
  '.then': (call) => callWith(call, first(call), call.receiver),
  '.{catch,finally}': (call) => either([call.receiver, ...callBack(call, ANY)]),
  '.{on,once,addListener,addEventListener}': listens,
  '.call': (call) => callWith(call, call.receiver, ...call.args.slice(1)),
  '.apply Reflect.apply': applies,
  '.bind': binds(receiver),
  bound: callsBound,
  'JSON.stringify URLSearchParams querystring.stringify': (call) => thing('', carries(call).from),
  'Boolean Array.isArray fs.{existsSync,statSync,stat,access} Buffer.byteLength': forgets,
  '.{startsWith,endsWith,includes,indexOf,has,test,digest,sign}': forgets,
};
