import { derived, unknown, withText } from '../values.ts';
import { HOLE, type Value } from '../vocabulary.ts';
import { type Call, remove } from './call.ts';

const STRING = String.raw`(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)')`;
const SHELLS_OUT = String.raw`\b(?:system|exec|shell_exec|passthru|popen|execute|do shell script)[ (]{1,3}${STRING}`;
const READS = String.raw`\b(?:File\.read|IO\.read|file_get_contents|readfile|io\.open|readLines)[ (]{1,3}${STRING}`;
const WRITES = String.raw`(?:\b(?:File\.write|file_put_contents)[ (]{1,3}|\bopen ?\([$\w ]{1,20}, ?(?:["']>>?["'], ?|(?=["']>)))${STRING}`;
const BACKTICKS = '(?:^|[\\s;=(])`([^`]+)`';
const DELETES_TREE = String.raw`\b(?:rm_rf|rm_r|rmtree|remove_tree|unlink glob)[ (]{1,3}${STRING}`;
const OPENS_SOCKET = /fsockopen|TCPSocket|IO::Socket|\bsocket\s?\(|socket\.tcp/;
const RUNS_SHELL = /\/bin\/(?:ba|z)?sh|\b(?:ba)?sh -i|popen|\bsystem\b|cmd\.exe/;
const FETCHES = /file_get_contents|LWP|open-uri|URI\.open|Net::HTTP|HTTP::Tiny/;

/** One-liners in Perl, Ruby, PHP, Lua and AppleScript are not parsed. Their plainest harmful idioms are still read. */
export function sketch(call: Call, code: Value): void {
  const { machine, at } = call;
  const text = code.text.replace(/Dir\.home|\$ENV\{HOME\}|ENV\[["']HOME["']\]/g, '"~"');
  const strings = (pattern: string): Value[] =>
    Array.from(text.matchAll(new RegExp(pattern, 'g')), (match) =>
      withText(code, match[1]?.replace(/\\(.)/g, '$1') ?? match[2] ?? ''),
    );
  const { elevated } = machine;
  machine.elevated ||= text.includes('with administrator privileges');
  for (const command of [...strings(SHELLS_OUT), ...strings(BACKTICKS)]) machine.evaluate('shell', command, at);
  machine.elevated = elevated;
  for (const path of strings(DELETES_TREE)) remove(call, path, true);

  for (const path of strings(WRITES))
    machine.write(withText(path, path.text.replace(/^>+ ?/, '')), derived([code]), at, true);
  for (const path of strings(READS)) if (!path.text.includes('://')) machine.read(path, at);

  const socket = OPENS_SOCKET.test(text) && RUNS_SHELL.test(text);
  if (!socket && !(FETCHES.test(text) && /\beval\b/.test(text))) return;
  const target = /["'](https?:\/\/[^"']+|[\w-]+(?:\.[\w-]+)+(?::\d+)?)["']/.exec(text)?.[1] ?? HOLE;
  machine.evaluate(
    socket ? 'shell' : 'other',
    unknown(machine.add({ kind: 'connect', at, target, from: [], socket })),
    at,
  );
}
