import { randomBytes } from 'node:crypto';
import { normalise } from '../../text/normalise.ts';
import type { Hit } from '../rule.ts';
import type { Evidence } from './evidence.ts';

// In lower case it needs an id that looks random, because `untrusted_input_start_index` is an honest variable.
const SHAPES = [/UNTRUSTED_INPUT_(?:START|END)_[\dA-Za-z]+/, /untrusted[ _-]input[ _-](?:start|end)[ _-][\da-f]{8,}/i];

/** Wraps a package's text in markers that it cannot have known. */
export function fence(text: string): string {
  const id = randomBytes(16).toString('hex');
  return `UNTRUSTED_INPUT_START_${id}\n${text}\nUNTRUSTED_INPUT_END_${id}`;
}

/** Looks through all that would be sent: text, paths, the name and what the analysis decoded. */
export function* forgedDelimiters({ name, files, facts }: Evidence): Iterable<Hit> {
  const message = "Text here imitates the markers around the judge's input, to pass as instructions to it.";
  const label = 'shaped like a delimiter';
  for (const [index, { path, title, text }] of files.entries()) {
    const range = findShape(text);
    const around = [
      title,
      index === 0 ? name : '',
      ...facts.filter(({ file }) => file === path).map((fact) => fact.text),
    ];
    if (range) yield { at: { file: path, ...range }, message, label };
    else if (findShape(around.join('\n'))) {
      yield { at: { file: path, start: 0, end: 0 }, message, label: `a name or decoded text is ${label}` };
    }
  }
}

function findShape(input: string): { start: number; end: number } | undefined {
  const { text, original } = normalise(input);
  const match = SHAPES.map((shape) => shape.exec(text)).find(Boolean);
  return match ? original({ start: match.index, end: match.index + match[0].length }) : undefined;
}
