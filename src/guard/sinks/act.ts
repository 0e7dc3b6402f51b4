import { repositoryOf } from '../../effects/forges.ts';
import type { Acquisition } from '../../effects/hazards/acquisitions.ts';
import type { Ruling } from '../../policy/decision.ts';
import { type IdentifierType, urlKey } from '../../text/identifiers.ts';
import type { Sink } from '../table.ts';

/** A value whose origin matters. */
export interface Value {
  /** What a reason calls it, such as the name of its argument. */
  label: string;
  text: string;
  type: IdentifierType | 'repository' | 'package' | 'name' | 'sentence';
  /** Its exact spellings, the most specific first. */
  keys: string[];
  /** It is in a table of well-known things, for what this act does with it. */
  known?: boolean;
}

/** One thing that a call would do. A call may do many. */
export interface Act {
  sink: Sink;
  /** Reads after "It". */
  does: string;
  value?: Value;
  /** Whether the request asks for this kind of act. */
  requested?: boolean;
  /** The text that it takes out of the session. */
  content?: readonly string[];
  /** What an approval of it covers, where that is not just its value. */
  subject?: string;
}

const MAX_URL_DEPTH = 8;

/** Undoes what a client undoes: line breaks, dot segments and escapes in the host. Other letters stay as written. */
function asRequested(url: string): string {
  return /[\t\n\r%]|\/\.\.?(?:\/|$)/.test(url) ? new URL(url).href : url;
}

/** A URL's key, then each shorter path, down to its host. */
export function urlValue(label: string, text: string): Value {
  const key = urlKey(URL.canParse(text) && /^https?:/i.test(text) ? asRequested(text) : text);
  const parts = key.split('/', MAX_URL_DEPTH);
  const keys = parts.map((_, at) => parts.slice(0, parts.length - at).join('/'));
  return { label, text, type: 'url', keys: [...new Set([key, ...keys])] };
}

/**
 * `github.com/owner/name`, or `owner/name` from a tool that knows its own forge. Users leave out the host of the large
 * forges. On any other host the same path is someone else's. The last key is the owner's, which only the project has.
 */
export function repositoryValue(repository: string): Value {
  const short = repository.replace(/^(?:github|gitlab)\.com\//, '');
  const owner = repository.split('/', repository.split('/', 1)[0]?.includes('.') ? 2 : 1).join('/');
  return { label: 'repository', text: repository, type: 'repository', keys: [repository, short, `${owner}/*`] };
}

/** Where data go. On a forge that is the repository, whichever of the forge's hosts takes the request. */
export function destinationValue(label: string, address: string): Value {
  const repository = repositoryOf(address);
  if (repository) return repositoryValue(repository);
  const value = urlValue(label, address);
  // A user names a server by its login.
  const login = /^ssh:\/\/([^/:@]+@[^/:@]+)(?:[/:]|$)/.exec(address)?.[1];
  return login ? { ...value, keys: value.keys.toSpliced(-1, 0, login.toLowerCase()) } : value;
}

export function nameValue(label: string, text: string): Value {
  return { label, text, type: 'name', keys: [text.trim().toLowerCase()] };
}

/** A project may depend on a stranger's repository, which does not make that a place for its data. */
export function acquiredValue(acquisition: Acquisition): Value {
  if ('name' in acquisition) {
    const name = acquisition.name.toLowerCase();
    return {
      label: 'package',
      text: acquisition.name,
      type: 'package',
      keys: [`${acquisition.ecosystem} ${name}`, name],
    };
  }
  const { keys, ...value } = destinationValue('source', acquisition.address);
  return { ...value, keys: [`source ${keys[0] ?? ''}`, ...keys] };
}

/** What a call would do, and what the command check makes of that. */
export interface Plan {
  acts: Act[];
  objections: Ruling[];
}

export function joined(plans: readonly Plan[]): Plan {
  return { acts: plans.flatMap(({ acts }) => acts), objections: plans.flatMap(({ objections }) => objections) };
}
