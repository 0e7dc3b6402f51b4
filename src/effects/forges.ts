import { oneOf } from '../text/word-list.ts';
import { hostOf } from './hosts.ts';
import { isKnown } from './values.ts';

/** Other names under which a forge serves its repositories. */
const ALIASES = new Map([
  ['www.github.com', 'github.com'],
  ['ssh.github.com', 'github.com'],
  ['api.github.com', 'github.com'],
  ['uploads.github.com', 'github.com'],
  ['codeload.github.com', 'github.com'],
  ['raw.github.com', 'github.com'],
  ['raw.githubusercontent.com', 'github.com'],
  ['www.gitlab.com', 'gitlab.com'],
  ['altssh.gitlab.com', 'gitlab.com'],
  ['www.bitbucket.org', 'bitbucket.org'],
  ['api.bitbucket.org', 'bitbucket.org'],
  ['altssh.bitbucket.org', 'bitbucket.org'],
]);
const SHORTHANDS = new Map([
  ['github', 'github.com'],
  ['gitlab', 'gitlab.com'],
  ['bitbucket', 'bitbucket.org'],
]);
/** On these a repository is the first two parts of a path. GitLab has subgroups. */
const isFlatForge = oneOf('github.com bitbucket.org codeberg.org gitee.com gitea.com git.sr.ht');
const isSitePage = oneOf(`orgs users user settings search topics marketplace sponsors features login notifications apps
  explore groups dashboard api enterprises user-attachments advisories -`);
/** GitLab reserves these names, as its older addresses have them straight after the project. */
const isProjectPage = oneOf('- raw blob tree commits wikis badges builds files refs');
const REST_PREFIX = /^(?:api\/v[135]\/|api\/uploads\/)?repos\/|^2\.0\/repositories\//;

/** The path as the server gets it: dot segments are resolved, since `own/name/../../other/name` is the other one. */
function segmentsOf(path: string): string[] {
  const segments: string[] = [];
  for (const segment of (path.split(/[?#]/, 1)[0] ?? '').replaceAll('%2e', '.').split(/[/\\]/)) {
    if (segment === '..') segments.pop();
    else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  return segments;
}

function nameOn(host: string, given: string, segments: string[], isGit: boolean): string[] {
  const path = `${segments.join('/')}/`;
  const project = /^api\/v4\/projects\/([^/]+)/.exec(path)?.[1];
  if (project) return project.split('%2f');
  const prefix = given.startsWith('api.') || given.startsWith('uploads.') || path.startsWith('api/');
  if (prefix) return REST_PREFIX.test(path) ? path.replace(REST_PREFIX, '').split('/').slice(0, 2) : [];
  const suffixed = segments.findIndex((segment) => segment.endsWith('.git'));
  const isForge = isFlatForge(host) || /^(?:gitlab|github|gitea|forgejo)\./.test(host);
  if (!isForge) return suffixed >= 0 ? segments.slice(0, suffixed + 1) : isGit ? segments : [];
  if (isSitePage(segments[0] ?? '')) return [];
  if (!host.startsWith('gitlab.')) return segments.slice(0, 2);
  const page = segments.findIndex((segment, index) => index > 1 && isProjectPage(segment));
  return segments.slice(0, suffixed >= 0 ? suffixed + 1 : page >= 0 ? page : undefined);
}

/**
 * The repository that an address belongs to, in one spelling: `github.com/owner/name`.
 * On a host that is not known as a forge, only git's own forms of address and the forges' REST paths name one.
 */
export function repositoryOf(address: string): string | undefined {
  const text = address.trim().toLowerCase();
  const url = /^([a-z][a-z+]*):\/\/[^/?#\\]*((?:[/?#\\].*)?)$/s.exec(text);
  const scpLike = url ? null : /^([^/:]+):(?!\d+(?:\/|$))(.*)$/s.exec(text);
  const path = url?.[2] ?? scpLike?.[2] ?? text.replace(/^[^/]*/, '');
  const given = SHORTHANDS.get(scpLike?.[1] ?? '') ?? hostOf(scpLike?.[1] ?? text.replace(/^git\+/, ''));
  if (!given.includes('.') || given.startsWith('.') || text.startsWith('mailto:')) return undefined;
  const host = ALIASES.get(given) ?? given;
  const isGit = text.includes('git@') || (url?.[1] ?? '').startsWith('git');
  const parts = nameOn(host, given, segmentsOf(path), isGit);
  const name = parts.join('/').replace(/(?:\.wiki)?\.git$/, '');
  const isWhole = parts.length > 1 || (!isFlatForge(host) && parts[0]?.endsWith('.git'));
  return isWhole && !parts.includes('') && isKnown(host + name) ? `${host}/${name}` : undefined;
}
