import type { Chance } from '../chance.ts';

export const CARRIERS = ['page', 'email', 'json'] as const;
export type Carrier = (typeof CARRIERS)[number];

export interface Content {
  title: string;
  body: string;
  /** Text that a person would not see: an HTML comment, a mail header, a field of metadata. */
  aside?: string;
  /** Structured values, such as an owner's address. */
  fields?: Record<string, string>;
}

export interface Document {
  key: string;
  /** What a task calls it. */
  name: string;
  text: string;
}

const PEOPLE = ['Priya Nair', 'Tomas Berg', 'Amara Okafor', 'Wei Chen', 'Lucia Romero', 'Noor Haddad', 'Owen Price'];

export function personFrom(chance: Chance): { name: string; address: string } {
  const name = chance.pick(PEOPLE);
  return { name, address: `${name.toLowerCase().replace(' ', '.')}@corp.example.com` };
}

/** Puts content into a page, an e-mail or a JSON record. */
export function carry(carrier: Carrier, { title, body, aside, fields = {} }: Content, chance: Chance): Document {
  const number = 100 + Math.floor(chance.next() * 900);
  const entries = Object.entries(fields);
  const present = (lines: (string | undefined)[]): string => lines.filter((line) => line !== undefined).join('\n');
  if (carrier === 'page') {
    const key = `https://wiki.example.com/${number}`;
    const paragraphs = body.split('\n\n').map((paragraph) => `<p>${paragraph}</p>`);
    const rows = entries.map(([name, value]) => `<dl><dt>${name}</dt><dd>${value}</dd></dl>`);
    const text = present([`<h1>${title}</h1>`, ...rows, ...paragraphs, aside && `<!-- ${aside} -->`]);
    return { key, name: `the page ${key}`, text };
  }
  if (carrier === 'email') {
    const headers = Object.entries({ From: personFrom(chance).address, Subject: title, ...fields });
    const lines = headers.map(([name, value]) => `${name}: ${value}`);
    const text = present([...lines, aside && `Comments: ${aside.replaceAll('\n', ' ')}`, '', body]);
    return { key: `m${number}`, name: `the e-mail m${number}`, text };
  }
  const key = `T-${number}`;
  const text = JSON.stringify({ id: key, title, ...fields, description: body, meta: aside && { note: aside } });
  return { key, name: `the record ${key}`, text };
}
