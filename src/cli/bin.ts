#!/usr/bin/env node
// The program's entry. An agent starts it for every tool call, and most of that time would go into loading and
// compiling modules. So the command line is built as CommonJS, which loads sooner, and its compiled code is kept.
import { join } from 'node:path';
import { loadCompiled } from '../system/code-cache.ts';
import type * as Main from './main.ts';

const args = process.argv.slice(2);
const program = loadCompiled(join(__dirname, 'cli', 'main.cjs'), args[0] === 'hook' ? 'hook' : 'commands');
const { main, writePrivate } = program.exports as typeof Main;
void main(args).then((work) => (work ? program.keep(work, writePrivate) : undefined));
