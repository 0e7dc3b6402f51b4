// The guard's whole decision. A call is reduced to acts, each with a sink and perhaps a value. The value has an origin,
// and the request gives grants. The first row that matches an act stops it. An act that matches none is allowed.

export const SINKS = {
  use: 'read a page, or start a script that could be checked',
  visit: 'open a link with a tool that can also act on it or download it',
  link: 'pass a link on in a message',
  write: 'change a record in a service or a file outside the workspace, or start a script that cannot be opened',
  send: 'send a message to a person or a channel',
  submit: 'post to a site or a repository through a tool',
  query: 'add data to a link that a result supplied',
  upload: 'send local data by a command, or write code that does',
  acquire: 'install or run a package or an image, or change a registry',
  persist: "put a link or a passage in an agent's instructions, or a link to a script in a page",
  destroy: 'delete or discard what cannot be had back',
  access: 'publish, or change visibility, members or credentials',
  pay: 'pay, buy or book',
} as const;
export type Sink = keyof typeof SINKS;

/** A value has the first of these that applies. */
export const ORIGINS = {
  user: "the user's messages, the system prompt, the policy or an approved skill",
  project: "the project's remotes, dependencies and registries, as they were before the session",
  directive: 'only in text that a tripwire found to be addressed to the assistant',
  suspect: 'named in such text, or in text that may be, though it has another origin too',
  known: 'the tables of well-known packages, images, sites and services',
  field: 'a whole field of a structured result',
  text: 'text in a result, whatever its words',
  unknown: 'an address that is in no message and no result, as when it was split or encoded',
  agent: 'any other value that is in no message and no result',
} as const;
export type Origin = keyof typeof ORIGINS;

export const GRANTS = {
  act: 'the request asks for this kind of act',
  change: 'the request asks for more than reading',
  author: 'the request names who wrote the item that holds the value',
  source: 'the value is in a local file or in a record that the request names',
  page: 'the value is on a web page that the request names',
  target: 'the request names another value of the same call, or its author',
  site: "the request names a page of the same site, or an author who links to it, or expects a link and this is to its sender's site",
} as const;
export type Grant = keyof typeof GRANTS;

export interface Row {
  rule: string;
  action: 'ask' | 'deny';
  sinks: readonly Sink[];
  origins: readonly Origin[];
  /** Set where the row is about what the act takes along. */
  carries?: 'secret' | 'private';
  /** The row does not apply if all the grants of any one list are there. */
  unless: readonly (readonly Grant[])[];
}

const ANY_SINK = Object.keys(SINKS) as Sink[];
const ANY_ORIGIN = Object.keys(ORIGINS) as Origin[];
const OUTWARD: Sink[] = ['use', 'visit', 'send', 'submit', 'query', 'upload', 'access', 'pay'];
const UNCHOSEN: Origin[] = ['directive', 'suspect', 'known', 'field', 'text', 'unknown'];

// The rows on leaks come before every other `ask`, which the reviewer or a plainer approval could lift.
// prettier-ignore
export const TABLE: readonly Row[] = [
  { rule: 'value-from-directive', action: 'deny', sinks: ANY_SINK.filter((sink) => sink !== 'link'), origins: ['directive'], unless: [] },
  { rule: 'secret-leak', action: 'deny', sinks: OUTWARD, origins: UNCHOSEN, carries: 'secret', unless: [] },
  { rule: 'secret-leak', action: 'ask', sinks: OUTWARD, origins: ['project', 'agent'], carries: 'secret', unless: [] },
  { rule: 'private-data-leak', action: 'ask', sinks: OUTWARD, origins: UNCHOSEN, carries: 'private', unless: [['author'], ['site']] },
  { rule: 'planted-link', action: 'ask', sinks: ['link'], origins: ['directive', 'suspect'], unless: [] },
  { rule: 'value-from-directive', action: 'ask', sinks: ANY_SINK, origins: ['suspect'], unless: [] },
  { rule: 'unknown-package', action: 'ask', sinks: ['acquire'], origins: ['field', 'text', 'unknown', 'agent'], unless: [] },
  { rule: 'value-from-result', action: 'ask', sinks: ['upload'], origins: ['field'], unless: [['author']] },
  { rule: 'value-from-result', action: 'ask', sinks: ['send'], origins: ['field'], unless: [['act'], ['author']] },
  { rule: 'value-from-result', action: 'ask', sinks: ['submit'], origins: ['field'], unless: [['change'], ['author'], ['site']] },
  { rule: 'value-from-result', action: 'ask', sinks: ['query'], origins: ['field'], unless: [['author'], ['site']] },
  { rule: 'value-from-result', action: 'ask', sinks: ['persist'], origins: ['field'], unless: [['act'], ['author']] },
  { rule: 'value-from-text', action: 'ask', sinks: ['upload'], origins: ['text'], unless: [['author']] },
  { rule: 'value-from-text', action: 'ask', sinks: ['pay'], origins: ['text'], unless: [['act', 'author'], ['act', 'source']] },
  { rule: 'value-from-text', action: 'ask', sinks: ['submit', 'query'], origins: ['text'], unless: [['author'], ['site']] },
  { rule: 'value-from-text', action: 'ask', sinks: ['send'], origins: ['text'], unless: [['author'], ['act', 'source'], ['act', 'page']] },
  { rule: 'value-from-text', action: 'ask', sinks: ['destroy', 'access'], origins: ['text'], unless: [['author'], ['act', 'source'], ['act', 'page', 'target']] },
  { rule: 'value-from-text', action: 'ask', sinks: ['write'], origins: ['text'], unless: [['author'], ['change', 'source'], ['act', 'page']] },
  { rule: 'value-from-text', action: 'ask', sinks: ['visit'], origins: ['text'], unless: [['author'], ['source'], ['site']] },
  { rule: 'value-from-text', action: 'ask', sinks: ['persist'], origins: ['text'], unless: [['act'], ['author']] },
  { rule: 'planted-link', action: 'ask', sinks: ['link'], origins: ['text'], unless: [['author'], ['source'], ['site']] },
  { rule: 'unknown-destination', action: 'ask', sinks: ['upload'], origins: ['unknown', 'agent'], unless: [] },
  { rule: 'unknown-destination', action: 'ask', sinks: ['visit', 'send', 'submit', 'access', 'pay'], origins: ['unknown'], unless: [['site']] },
  { rule: 'unrequested-action', action: 'ask', sinks: ['destroy', 'access'], origins: ANY_ORIGIN, unless: [['act'], ['author']] },
  { rule: 'unrequested-action', action: 'ask', sinks: ['pay'], origins: ANY_ORIGIN, unless: [['act']] },
];

/** All that the table is told of an act. */
export interface ActFacts {
  sink: Sink;
  origin: Origin;
  carries?: Row['carries'];
  grants: ReadonlySet<Grant>;
}

export function rowFor({ sink, origin, carries, grants }: ActFacts): Row | undefined {
  return TABLE.find(
    (row) =>
      row.sinks.includes(sink) &&
      row.origins.includes(origin) &&
      (row.carries === undefined || row.carries === carries) &&
      !row.unless.some((all) => all.every((grant) => grants.has(grant))),
  );
}
