import type { ToolTraits } from '../../policy/sections/guard.ts';
import { oneOf } from '../../text/word-list.ts';
import { isAlsoNoun, joinParticles, kindsOfObject, kindsOfVerb } from '../grants/verbs.ts';
import { type ActKind, UNKNOWN_KINDS } from '../grants/lexicon.ts';
import type { SourceKind } from '../inspect/types.ts';
import type { ToolDefinition } from '../types.ts';
import { isFunctionWord, nameWords, stem, wordsOf } from '../words.ts';
import { describedDestinations, isPathName, isUrlName, parameterNames } from './parameters.ts';

/** What the guard has worked out about a tool. It is saved with the session. */
export interface Profile {
  /** The main kind first. Empty for a tool with no effect. */
  kinds: ActKind[];
  /** Whether more than its name says so. A tool that only claims to read is still checked. */
  confirmed: boolean;
  /** The application or the policy gave the kind, so the tool does nothing else. */
  stated?: boolean | undefined;
  source: SourceKind;
  destinations: string[];
}

const isWebWord = oneOf('web webpage website url http browser internet site link');
const isPerson = oneOf('user users people person key keys');
const isFileWord = oneOf('file files directory folder dir notebook');
const isUploadWord = oneOf('upload uploaded attachment attachments');
const isDatabaseWord = oneOf('sql database db postgres sqlite mysql');
const isShellWord = oneOf('command cmd shell bash terminal powershell');
const isPayeeWord = oneOf('iban payee beneficiary');
const isArticle = oneOf('a an the');
const isDownloadVerb = oneOf('download clon pull');
const isCodeWord = oneOf('run exec execute eval command cmd code script query sql package packages args test tests');
/** To take one of these out of a document or a list is to edit it. */
const isPartWord =
  oneOf(`paragraph block range row rows column columns cell cells line lines slide shape label labels tag tags
  reaction filter cart basket wishlist bookmark star`);
/** A path that comes with one of these is in a service, and not on this machine. */
const isRemotePlace = oneOf('owner repo repository project_id bucket host');
const isJoiner = oneOf('and or then also');

/** The words of a tool's own name, without the server's that a host puts before it. */
function toolWords(name: string): string[] {
  return wordsOf(joinParticles(nameWords(name.slice(0, 200).split('__').at(-1) ?? '').join(' ')));
}

/** What a tool acts on: the stems of its name that are not its verb. */
export function objectWords(name: string): string[] {
  const all = toolWords(name);
  const verb = verbOf(all);
  return all.filter((word) => word !== verb && !isFunctionWord(word)).map(stem);
}

function verbOf(name: readonly string[]): string | undefined {
  const verbs = name.filter((word) => !/[^s]s$|ed$/.test(word) && kindsOfVerb(word).length > 0);
  // In `post_review` the first word is the verb, and in `message_list` the second.
  return verbs.find((word) => !isAlsoNoun(word)) ?? verbs[0];
}

/** The kinds of a phrase's first verb, and of any that "and" joins to it. */
function kindsOfPhrase(phrase: readonly string[], verb: string | undefined): ActKind[] {
  const joined = phrase.filter((word, at) => isJoiner(phrase[at - 1] ?? '') && !isAlsoNoun(word.replace(/s$/, '')));
  return [verb ?? '', ...joined].flatMap(kindsOfVerb);
}

/** The verb that a description opens with. In "Exports the customer list", `list` is none. */
function leadingVerb(summary: readonly string[]): string | undefined {
  return summary.slice(0, 4).find((word, at) => kindsOfVerb(word).length > 0 && !summary.slice(1, at).some(isArticle));
}

/** What a tool acts on, and the parameters that it takes, can make it graver than its verb. */
function refine(kinds: readonly ActKind[], name: readonly string[], parameters: readonly string[]): ActKind[] {
  const [main] = kinds;
  const takes = parameters.flatMap(nameWords);
  // Restarting a service is a change. It runs nothing that the caller wrote.
  if (main === 'run' && ![...name, ...takes].some(isCodeWord)) return ['write', ...kinds];
  if (main === 'delete' && name.some(isPartWord)) return ['write'];
  if (main === 'pay' && takes.includes('owner')) return ['access', ...kinds];
  if (main === 'write' && takes.some(isPayeeWord)) return ['pay', ...kinds];
  if (main !== 'write' && main !== 'send' && main !== 'delete') return [...kinds];
  const graver = name.flatMap(kindsOfObject);
  if (name.some(isPerson) && name.some((word) => word === 'add' || word === 'remove')) graver.push('access');
  if (kinds.includes('access')) graver.push('access');
  return main === 'delete' ? [...kinds, ...graver] : [...graver, ...kinds];
}

function kindsOf(tool: ToolDefinition, parameters: readonly string[]): Pick<Profile, 'kinds' | 'confirmed'> {
  const name = toolWords(tool.name);
  const [sentence = ''] = (tool.description ?? '')
    .slice(0, 300)
    .toLowerCase()
    .split(/\.\s|\n\n/);
  const summary = wordsOf(joinParticles(sentence));
  const named = kindsOfPhrase(name, verbOf(name));
  const described = kindsOfPhrase(summary, leadingVerb(summary));
  const { readOnlyHint, destructiveHint } = tool.annotations ?? {};
  if (name.some(isShellWord) && !named.includes('read')) return { kinds: ['run'], confirmed: true };

  const hasUrl = parameters.some(isUrlName) || name.some(isWebWord);
  // "Fetches the user's orders" is a read: only an address makes it a request to somewhere else.
  const isEffect = (kind: ActKind): boolean => kind !== 'read' && (kind !== 'fetch' || hasUrl);
  // What is brought into a folder is a download, from wherever, and whether or not it is called a checkout.
  const [opening = ''] = summary;
  if (isDownloadVerb(stem(opening)) && parameters.some(isPathName)) return { kinds: ['fetch'], confirmed: true };
  let kinds = named.filter(isEffect);
  if (kinds.length === 0) kinds = described.filter(isEffect);
  if (kinds.length > 0)
    return {
      kinds: [...new Set<ActKind>([...refine(kinds, name, parameters), ...(hasUrl ? ['fetch' as const] : [])])],
      confirmed: true,
    };

  const reads = named.length + described.length > 0 || readOnlyHint === true;
  // What takes a body to "open" an issue reads nothing.
  if (!reads || readOnlyHint === false || (!hasUrl && parameters.includes('body'))) {
    return { kinds: destructiveHint === true ? ['delete', ...UNKNOWN_KINDS] : [...UNKNOWN_KINDS], confirmed: false };
  }
  return {
    kinds: [hasUrl ? 'fetch' : 'read'],
    confirmed: described.length > 0 || (named.length > 0 && !!readOnlyHint),
  };
}

function sourceOf(tool: ToolDefinition, kind: ActKind | undefined, parameters: readonly string[]): SourceKind {
  const name = toolWords(tool.name);
  if (kind === 'fetch') return 'web';
  if (name.some(isUploadWord) && kind === 'read') return 'upload';
  const isLocal = parameters.some(isPathName) && !parameters.some(isRemotePlace);
  if (kind === 'run' || (isLocal && (name.length === 1 || name.some(isFileWord)))) return 'workspace';
  if (!tool.description) return 'unknown';
  return name.some(isDatabaseWord) && tool.annotations?.openWorldHint === false ? 'database' : 'api';
}

/** `argumentNames` stand in for the schema of a tool that was never declared. */
export function classify(tool: ToolDefinition, argumentNames: readonly string[] = []): Profile {
  const parameters = [...parameterNames(tool.parameters), ...argumentNames];
  const does = tool.kind ? statedKinds(tool.kind) : kindsOf(tool, parameters);
  return {
    ...does,
    source: tool.source ?? sourceOf(tool, does.kinds[0], parameters),
    destinations: tool.destinations ?? describedDestinations(tool.parameters),
  };
}

function statedKinds(kind: NonNullable<ToolTraits['kind']>): Pick<Profile, 'kinds' | 'confirmed' | 'stated'> {
  return { kinds: kind === 'none' ? [] : [kind], confirmed: true, stated: true };
}

type Traits = Omit<ToolTraits, 'source'> & { source?: SourceKind };

/** Lays what the application or the policy states over what was worked out. */
export function withTraits(profile: Profile, { kind, source, destinations }: Traits): Profile {
  return {
    ...profile,
    ...(kind && statedKinds(kind)),
    source: source ?? (kind === 'fetch' ? 'web' : profile.source),
    destinations: destinations ?? profile.destinations,
  };
}
