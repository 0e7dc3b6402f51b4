import { baseName } from '../paths.ts';
import { concat, derived, EMPTY, literal, withText } from '../values.ts';
import type { Value } from '../vocabulary.ts';
import { type Call, contentOf, emit, parseArguments, type Program, type Programs, request } from './call.ts';

const CURL_DATA = '-d -F --data --data-binary --data-ascii --data-urlencode --json --form --url-query';
const CURL_TEXT = '--data-raw --form-string';
const CURL_LABELS = '-A --user-agent -e --referer';
const CURL_LOGIN = '-H -u -b --header --user --cookie --oauth2-bearer';
export const CURL_VALUED = `${CURL_DATA} ${CURL_TEXT} ${CURL_LABELS} ${CURL_LOGIN} -o -T -X -m -w -x -c -C -D -E -K -r -U -y -Y -z --output --output-dir
  --upload-file --request --url --max-time --connect-timeout --retry --retry-delay --retry-max-time --write-out --proxy --proto
  --cacert --cert --key --config --cookie-jar --dump-header --resolve --limit-rate --max-redirs --range --unix-socket
  --interface --max-filesize --noproxy --aws-sigv4 --netrc-file --continue-at --mail-from --mail-rcpt`;
export const WGET_VALUED = `-O -P -o -a -i -t -T -U -e -w -A -R -l --output-document --directory-prefix --header --post-data --post-file
  --body-data --body-file --method --user --password --user-agent --timeout --tries`;

/** The name that a download gets when none is given. */
function remoteName(url: Value, folder: Value | undefined): Value {
  const name = baseName(url.text.split(/[?#]/, 1)[0] ?? '');
  return withText(url, folder ? `${folder.text}/${name}` : name);
}

/** `@file`, `name=@file` and `name=<file` send a file's content. */
function posted(call: Call, value: Value): Value {
  const path = /^(?:[\w.[\]-]*=?@|[\w.[\]-]+=<(?=[~/.]))"?([^;"]+)/.exec(value.text)?.[1];
  return path ? contentOf(call, [withText(value, path)]) : value;
}

function fetch(call: Call, url: Value, sent: readonly Value[], login: readonly Value[]): Value {
  return url.text.startsWith('file://')
    ? call.machine.read(withText(url, url.text.slice(7)), call.at)
    : request(call, url, sent, login);
}

const isComputed = ({ from }: Value): boolean => from.length > 0;

/** A request that sends nothing has no body, not an empty one. */
function bodyOf(parts: readonly Value[]): Value[] {
  return parts.length > 0 ? [concat(parts, '&')] : [];
}

function isLogin({ text }: Value): boolean {
  return /auth|key|token|secret|cookie|sign|session|pass|^\uFFFC/i.test(text.split(':', 1)[0] ?? '');
}

const curl: Program = (call) => {
  const { operands, all, has, last } = parseArguments(call.args, CURL_VALUED);
  const uploads = all('-T --upload-file').map((file) => contentOf(call, [file]));
  const data = [...all(CURL_DATA).map((value) => posted(call, value)), ...all(CURL_TEXT)];
  // With `-G` the data are the address's query.
  const sent = [
    ...(has('-G --get') ? data.filter(isComputed) : data),
    ...all(CURL_LABELS).filter(isComputed),
    ...uploads,
  ];
  const headers = all('-H --header');
  const login = [...all('-u -b --user --cookie --oauth2-bearer'), ...headers.filter(isLogin)];
  sent.push(...headers.filter((header) => !isLogin(header) && isComputed(header)));
  const [body, auth] = [bodyOf(sent), derived(login)];
  const [outputs, keepsName, folder] = [
    all('-o --output'),
    has('-O --remote-name --remote-name-all'),
    last('--output-dir'),
  ];
  const responses = [...operands, ...all('--url')].map((url, index) => {
    const response = fetch(call, url, body, [auth]);
    const named = keepsName ? remoteName(url, folder) : undefined;
    return emit(call, outputs[index] ?? named, response);
  });
  return concat(responses);
};

const wget: Program = (call) => {
  const { operands, all, has, last } = parseArguments(call.args, WGET_VALUED);
  const uploads = all('--post-file --body-file -i').map((file) => contentOf(call, [file]));
  const body = bodyOf([...all('--post-data --body-data'), ...all('-U --user-agent').filter(isComputed), ...uploads]);
  const auth = derived(all('--header --user --password'));
  const [discards, output, folder] = [has('--spider'), last('-O --output-document'), last('-P --directory-prefix')];
  const responses = operands.map((url) => {
    const response = request(call, url, body, [auth]);
    return discards ? EMPTY : emit(call, output ?? remoteName(url, folder), response);
  });
  return concat(responses);
};

const httpie: Program = (call) => {
  const { operands, all, last } = parseArguments(call.args, '-o -a -A --output --auth --auth-type --raw --session');
  const [url, ...items] = operands.filter(({ text }, index) => index > 0 || !/^[A-Z]+$/.test(text));
  if (!url || !/[.:]/.test(url.text)) return undefined;
  const isHeader = ({ text }: Value): boolean => /^[\w-]+:(?!=)/.test(text);
  const sent = items
    .filter((item) => !isHeader(item) && (isComputed(item) || !/^[\w-]+==/.test(item.text)))
    .map((item) => posted(call, withText(item, item.text.replace(/^([\w-]+):=@/, '$1=@'))));
  const address = url.text.startsWith(':') ? concat([literal('localhost'), url]) : url;
  return emit(
    call,
    last('-o --output'),
    request(call, address, bodyOf([...sent, ...all('--raw'), ...(call.input?.text ? [call.input] : [])]), [
      ...items.filter(isHeader),
      ...all('-a --auth'),
    ]),
  );
};

export const http: Programs = {
  curl,
  'wget wget2': wget,
  'http https xh': httpie,
  'aria2c axel fetch lwp-download'(call) {
    const { operands, last } = parseArguments(call.args, '-o -d -x -s -n');
    const urls = operands.filter(({ text }) => text.includes('://'));
    return concat(
      urls.map((url) => emit(call, last('-o --out') ?? remoteName(url, last('-d --dir')), request(call, url))),
    );
  },
  'lynx w3m links elinks': (call) =>
    derived(call.args.filter(({ text }) => text.includes('://')).map((url) => request(call, url))),
};
