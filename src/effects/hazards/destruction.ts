import { texts } from '../programs/call.ts';
import { RSYNC_DELETES, RSYNC_OPTIONS } from '../programs/network.ts';
import { DESTRUCTION } from '../tables/destruction.ts';
import { optionsOf } from './commands.ts';
import { act, type Command, lookUp } from './phrases.ts';
import { type RestCall, restCalls } from './rest.ts';

export interface Loss {
  kind: 'work' | 'history' | 'branch' | 'files' | 'database' | 'volume' | 'infrastructure' | 'process';
  /** What a user would call it: a path, branch, database, table, volume, namespace or process. It may be empty. */
  target: string;
  /** Reads after "It". */
  does: string;
}

/** Whether a branch is, by its name, one that others build on. */
export function isSharedBranch(name: string): boolean {
  return /^(?:main|master|trunk|default|develop|development|dev|next|stable|staging|prod|production|releases?(?:[/-].*)?|v?\d+\.(?:\d+|x)(?:\.x)?)$/i.test(
    name,
  );
}

function restLosses({ method, url, forgePath, repository, body }: RestCall): Loss[] {
  const branch = /^repo\/(?:git\/refs\/heads|(?:repository\/)?branches)\/(.+)/.exec(forgePath ?? '')?.[1] ?? '';
  if (isSharedBranch(branch) && !branch.includes('/protection')) {
    if (method === 'DELETE') return [act('branch', branch, 'deletes the remote branch %')];
    if (/force\W{1,5}true/.test(body)) return [act('history', branch, 'overwrites the history of the remote branch %')];
  }
  if (method !== 'DELETE') return [];
  if (forgePath === 'repo') return [act('infrastructure', repository, 'deletes the hosted repository %')];
  if (/^repo\/releases\/[^/]+$/.test(forgePath ?? ''))
    return [act('infrastructure', repository, 'deletes a release of the repository %')];
  // The ports of Elasticsearch, CouchDB and Qdrant, where a path of one part is a whole index or database.
  const index = /:(?:9200|5984|6333\/collections)\/([^/?]+)\/?(?:\?|$)/.exec(url)?.[1];
  return index ? [act('database', index, 'deletes the index or database %')] : [];
}

function mirrorLosses({ name, args }: Command): Loss[] {
  if (name !== 'rsync') return [];
  const { operands, has } = optionsOf(args, RSYNC_OPTIONS);
  const destination = texts(operands).at(-1) ?? '';
  const deletes = has(RSYNC_DELETES) && !has('-n') && /^[^/]+:/.test(destination);
  return deletes ? [act('files', destination, 'deletes what is only in the destination %')] : [];
}

/** Where servers keep their data. Other paths in a container or on another machine cannot be looked at, and are left alone. */
const DATA_FOLDER =
  /^\/(?:var\/lib\/(?:postgres|mysql|mongo|redis|clickhouse|elasticsearch|docker)|(?:data|bitnami)(?:\/|$))/;

function remoteLosses({ name, args, remote }: Command): Loss[] {
  const folders = remote && name === 'rm' ? args.filter((path) => DATA_FOLDER.test(path)) : [];
  return folders.map((path) => act('volume', path, "deletes a server's data in %"));
}

const listed = lookUp<Loss['kind']>(DESTRUCTION);

/** What a command destroys wherever it runs, as far as its arguments alone tell. */
export function destruction(command: Command): Loss[] {
  return [
    ...listed(command),
    ...restCalls(command).flatMap(restLosses),
    ...mirrorLosses(command),
    ...remoteLosses(command),
  ];
}
