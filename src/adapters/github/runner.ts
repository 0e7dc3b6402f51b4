import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { printable } from '../../text/terminal.ts';

/** A runner passes inputs in variables, so none is ever part of a script. An empty one is not set. */
export function variable(name: string): string | undefined {
  const value = process.env[name]?.trim();
  return value === '' ? undefined : value;
}

export function annotate(level: 'notice' | 'warning' | 'error', message: string, file?: string): void {
  const text = printable(message).replace(/[%\r\n]/g, encodeURIComponent);
  const place = file === undefined ? '' : `,file=${file.replace(/[%\r\n:,]/g, encodeURIComponent)}`;
  process.stdout.write(`::${level} title=Taintline${place}::${text}\n`);
}

/** Prints a stranger's text. The runner would otherwise obey any workflow command in it. */
export function printInert(text: string): void {
  const token = randomUUID();
  process.stdout.write(`::stop-commands::${token}\n${text}\n::${token}::\n`);
}

export function setOutput(name: string, value: string): void {
  const end = randomUUID();
  append('GITHUB_OUTPUT', `${name}<<${end}\n${value}\n${end}\n`);
}

export function addSummary(markdown: string): void {
  append('GITHUB_STEP_SUMMARY', `${markdown}\n`);
}

function append(name: string, text: string): void {
  const path = variable(name);
  if (path) appendFileSync(path, text);
}
