#!/usr/bin/env node
// The program's entry. An agent starts it for every tool call, and most of that time would go into loading and
// compiling modules. So the command line is built as CommonJS, which loads sooner, and its compiled code is kept.
import { join } from 'node:path';
import { loadCompiled } from '../system/code-cache.ts';
import type * as Hook from './hook-main.ts';
import type * as Main from './main.ts';

const [command, agent = '-', ...rest] = process.argv.slice(2);
// The installed hook's own form has a build of its own, without the parser of options.
const isHook = command === 'hook' && !agent.startsWith('-') && rest.length === 0;
const program = loadCompiled(join(__dirname, isHook ? 'hook' : 'cli', 'main.cjs'), isHook ? 'hook' : 'commands');
const { main, writePrivate } = program.exports as typeof Hook | typeof Main;
// Once nothing is left to do, this spares a hook the time in which Node takes its heap apart.
if (isHook) process.once('beforeExit', () => process.exit());
void main(agent).then((work) => (work ? program.keep(work, writePrivate) : undefined));
