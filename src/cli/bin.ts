#!/usr/bin/env node
// The program's entry. Most of the time of `taintline hook AGENT`, which an agent starts for every tool call, and of a
// scan of one skill would go into loading modules. So each runs from a single bundle whose compiled code is kept
// between runs. This file is built as CommonJS, which Node starts sooner.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { loadCompiled } from '../system/code-cache.ts';
import type * as Hook from './hook-bundle.ts';
import type * as Scan from './scan-bundle.ts';

const [command, agent = '-', ...rest] = process.argv.slice(2);
if (command === 'hook' && !agent.startsWith('-') && rest.length === 0) {
  const bundle = loadCompiled(join(__dirname, 'hook-bundle.cjs'));
  void (bundle.exports as typeof Hook).answerEvent(agent).then(bundle.keep);
} else if (command === 'scan') {
  const bundle = loadCompiled(join(__dirname, 'scan-bundle.cjs'));
  void (bundle.exports as typeof Scan).runScan().then(bundle.keep);
} else {
  void import(pathToFileURL(join(__dirname, 'cli.js')).href);
}
