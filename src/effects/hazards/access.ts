import { hostKind } from '../hosts.ts';
import { ACCESS } from '../tables/access.ts';
import type { Effect } from '../vocabulary.ts';
import { commandsOf } from './commands.ts';
import { act, lookUp } from './phrases.ts';
import { type RestCall, restCalls } from './rest.ts';

export interface Exposure {
  kind: 'publish' | 'visibility' | 'member' | 'key' | 'protection';
  /** The package, image, repository, bucket, member or key, as the command names it. It is empty if it names none. */
  target: string;
  /** Reads after "It". */
  does: string;
}

const PUBLIC = /private\W{1,5}false|visibility\W{1,5}(?:public|internal)|public\W{1,5}true/i;

/** Paths of the forges' REST interfaces. A group in the path is the target, and otherwise the repository is. */
const REST: readonly (readonly [methods: string, path: RegExp, kind: Exposure['kind'], does: string, body?: RegExp])[] =
  [
    [
      'PATCH PUT POST',
      /^(?:repo|user\/repos|orgs\/[^/]+\/repos|projects)$/,
      'visibility',
      'makes a repository (%) public',
      PUBLIC,
    ],
    ['POST', /^(?:gists|snippets)$/, 'publish', 'publishes a gist', PUBLIC],
    ['POST', /^repo\/(?:releases(?:\/\d+\/assets)?|pages)$/, 'publish', 'publishes from the repository %'],
    ['POST PUT', /^repo\/transfer$/, 'member', 'gives the repository % to another owner'],
    [
      'PUT POST PATCH',
      /\/(?:collaborators|members|memberships|invitations|share|permissions-config\/users)(?:\/([^/]+))?$/,
      'member',
      'grants access (%)',
    ],
    ['PUT', /\/teams\/([^/]+)\/repos\//, 'member', 'grants access to the team %'],
    ['POST PUT', /(?:^|\/)(?:keys|gpg_keys|ssh_signing_keys|ssh-keys|deploy[_-]keys)$/, 'key', 'adds a key (%)'],
    ['POST', /(?:^|\/)(?:\w+_tokens|tokens|authorizations|registration-token)$/, 'key', 'creates a token (%)'],
    ['POST PUT PATCH', /(?:^|\/)hooks(?:\/\d+(?:\/config)?)?$/, 'key', 'sets a webhook (%)'],
    ['POST PUT', /\/secrets\/([^/]+)$/, 'key', 'sets the secret %'],
    [
      'DELETE PUT PATCH',
      /\/branches\/(.+)\/(?:protection|unprotect)\b/,
      'protection',
      'changes the protection of the branch %',
    ],
    [
      'DELETE PUT PATCH',
      /\/(?:protected_branches|branch_protections)\/(.+)/,
      'protection',
      'changes the protection of the branch %',
    ],
    [
      'DELETE PUT PATCH',
      /\/(?:rulesets|branch-restrictions)\//,
      'protection',
      'changes the rules that protect the repository %',
    ],
    ['DELETE', /\/(?:vulnerability-alerts|automated-security-fixes)$/, 'protection', 'turns off security checks (%)'],
    [
      'POST',
      /^graphql$/,
      'protection',
      'changes the protection of a branch',
      /(?:delete|update)(?:BranchProtectionRule|RepositoryRuleset)/,
    ],
  ];

function restExposures({ method, forgePath = '', repository, body }: RestCall): Exposure[] {
  return REST.flatMap(([methods, path, kind, does, needed]) => {
    const match = methods.includes(method) && needed?.test(body) !== false ? path.exec(forgePath) : null;
    return match ? [act(kind, match[1] ?? repository, does)] : [];
  });
}

const listed = lookUp<Exposure['kind']>(ACCESS);

/** The ways in which an effect lets others see or reach something: what it publishes, and whom or what it lets in. */
export function exposures(effect: Effect): Exposure[] {
  if (effect.kind !== 'run') return [];
  return commandsOf(effect)
    .flatMap((command) => [...listed(command), ...restCalls(command).flatMap(restExposures)])
    .filter(({ kind, target }) => kind !== 'publish' || !target.includes('/') || hostKind(target) !== 'loopback');
}
