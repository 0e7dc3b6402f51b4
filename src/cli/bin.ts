#!/usr/bin/env node
// The program's entry. An agent starts it for every tool call, and most of that time would go into loading and
// compiling modules. So the command line is built as CommonJS, which loads sooner, and its compiled code is kept.
import { join } from 'node:path';
import { keepCompiled, loadCompiled } from '../system/code-cache.ts';
import type * as Main from './main.ts';

const { main, writePrivate } = loadCompiled(join(__dirname, 'cli', 'main.cjs')) as typeof Main;
void main(process.argv.slice(2)).then((work) => (work ? keepCompiled(work, writePrivate) : undefined));
