import { posix } from 'node:path';
import { reads } from '../library/files.ts';
import { importedFiles } from '../../paths.ts';
import { visits } from '../library/network.ts';
import { callsForeign } from '../library/foreign.ts';
import { commandLine, standardInput } from '../library/inputs.ts';
import { measures } from '../library/strings.ts';
import { constant, dialect, forgets, receiver, subject } from '../library/table.ts';
import { text, thing } from '../machine/data.ts';
import { ENVIRONMENT } from '../machine/environment.ts';
import { GLOBALS } from '../machine/members.ts';
import type { Dialect } from '../machine/types.ts';
import { DATA } from './data.ts';
import { parseScript } from './statements.ts';
import { SYSTEM } from './system.ts';

function candidates(module: string, file: string): string[] {
  const base = module.startsWith('.')
    ? posix.join(posix.dirname(file), module)
    : module.includes('/')
      ? module
      : undefined;
  return base === undefined ? [] : importedFiles(base);
}

export function javascript(): Dialect {
  return dialect({
    parse: ({ text: code, language, form }) =>
      parseScript(code, language === 'typescript' || (form ?? 'file') !== 'file'),
    functions: [SYSTEM, DATA],
    otherwise: callsForeign,
    assigned: visits,
    candidates,
    initialiser: 'constructor',
    exports: true,
    aliases: {
      'globalThis global window self process.mainModule': GLOBALS,
      'process.env Bun.env Deno.env import.meta.env': ENVIRONMENT,
      'fs/promises fs.promises fs-extra graceful-fs': 'fs',
      'https http2': 'http',
      tls: 'net',
      'dns/promises dns.promises': 'dns',
      'path/posix path.posix path.win32': 'path',
      'stream/promises stream.promises': 'stream',
      'node-fetch cross-fetch isomorphic-fetch undici.{fetch,request}': 'fetch',
      'axios.default got ky superagent needle': 'axios',
      'buffer.Buffer': 'Buffer',
      'ws ws.WebSocket': 'WebSocket',
      'cross-spawn node-pty.spawn': 'child_process.spawn',
    },
    attributes: {
      '__filename import.meta.{url,filename}': ({ scope }) => text(scope.module.source.file),
      '__dirname import.meta.{dirname,dir}': ({ scope }) => text(posix.dirname(scope.module.source.file)),
      'process.argv Bun.argv': commandLine(2),
      'Deno.args': commandLine(0),
      'document.cookie': reads(constant('/browser/cookies')),
      'localStorage sessionStorage': (call) => thing('localStorage', reads(constant('/browser/storage'))(call).from),
      'process.stdin': standardInput,
      'process.execPath': constant('node'),
      'path.sep': constant('/'),
      'child.stdout': subject(2),
      'url.{href,pathname,hostname,host,origin}': subject(),
      '.length': measures(receiver),
      '.{status,statusCode,ok,size}': forgets,
    },
  });
}
