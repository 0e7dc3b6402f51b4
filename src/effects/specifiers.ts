import { hostKind } from './hosts.ts';

/** What a package specifier stands for. One that stays on this machine, as a path or a workspace does, is nothing. */
export type Specified = { name: string; ecosystem?: string } | { address: string } | undefined;

const LOCAL = /^(?:[./~\\]|[a-z]:[/\\]|(?:git\+)?file:|(?:link|workspace|portal|catalog|patch|exec):|$)/i;
const ARCHIVE = /\.(?:whl|tgz|tar|tar\.\w+|zip|deb|rpm|gem|vsix|nupkg|conda|apk|snap|rb)$/i;
const SCP = /^[\w.-]+@([\w-]+(?:\.[\w-]+)+):(?!\/\/)\/?/;
const FORGES: Record<string, string> = {
  github: 'github.com',
  gitlab: 'gitlab.com',
  bitbucket: 'bitbucket.org',
  gist: 'gist.github.com',
};

/** One spelling for a registry, repository or archive: no login, revision, `.git` or last slash. */
export function addressOf(text: string): string | undefined {
  const url = text
    .trim()
    .replace(/^(?:git|hg|svn|bzr|sparse|registry)\+/i, '')
    .replace(/^(github|gitlab|bitbucket|gist):/, (_, forge: string) => `https://${FORGES[forge] ?? ''}/`)
    .replace(SCP, 'https://$1/')
    .replace(/^(?:ssh|git):\/\/(?:[^/@]*@)?([^/:]+)(?::\d+\/|[:/])/i, 'https://$1/');
  const [, scheme, authority = '', path = ''] = /^([a-z]+):\/\/([^/\\?#\s]*)([^?#\s]*)/i.exec(url) ?? [];
  if (!scheme || scheme.toLowerCase() === 'file') return undefined;
  const host = authority.slice(authority.lastIndexOf('@') + 1).toLowerCase();
  // The server drops what `..` steps out of, so that part must not vouch for the rest.
  const walked = /\.\.|%2e/i.test(path) && URL.canParse(`http://h${path}`) ? new URL(`http://h${path}`).pathname : path;
  return `${scheme.toLowerCase()}://${host}${walked.replace(/(?<!\/)@.*/, '').replace(/(?:\.git)?\/?$/, '')}`;
}

function remote(text: string): Specified {
  const address = addressOf(text);
  return address === undefined ? undefined : { address };
}

/** For a specifier that is an address, a file or else whatever `read` makes of it. */
function specifier(read: (text: string) => Specified): (text: string) => Specified {
  return (text) => remote(text) ?? (LOCAL.test(text) || ARCHIVE.test(text) ? undefined : read(text));
}

/** The name is all up to the first of these characters, which starts a version. */
function nameBefore(version: RegExp, spell = (name: string): string => name): (text: string) => Specified {
  return specifier((text) => ({ name: spell((text.split(version, 1)[0] ?? '').toLowerCase()) }));
}

const repository = specifier((text) =>
  remote(
    `https://${/^[^/]*\./.test(text) ? '' : 'github.com/'}${text.split('/', /^[^/]*\./.test(text) ? 3 : 2).join('/')}`,
  ),
);

function npm(text: string, isAliased = false): Specified {
  const [, protocol, name = '', source = ''] = /^(?:(npm|jsr):)?(@[^/@]+\/[^/@]+|[^/@:]*)(.*)/s.exec(text) ?? [];
  const address = protocol ? undefined : remote(text);
  if (address ?? LOCAL.test(text)) return address;
  if (!isAliased && /^@(?:[.~]*\/|\.\.?$|[^:/]*[:/])/.test(source)) return npm(source.slice(1), true);
  if (/\.(?:tgz|tar\.gz|tar)$/.test(text)) return undefined;
  if (!protocol && source.startsWith('/')) return remote(`github:${text}`);
  return { name, ...(protocol === 'jsr' && { ecosystem: 'jsr' }) };
}

function pypi(text: string): Specified {
  const [, name = '', rest = ''] = /^([\w.\uFFFC-]*)\s*(?:\[[^\]]*\]\s*)?(.*)/s.exec(text) ?? [];
  const source = /^@\s*(\S*[:/]\S*)/.exec(rest)?.[1];
  if (source !== undefined) return remote(source);
  return specifier(() =>
    name && !rest.startsWith('/') ? { name: name.toLowerCase().replace(/[_.-]+/g, '-') } : undefined,
  )(text);
}

/** A package's path stands for its module. On a forge, that is the repository. */
function goModule(text: string): Specified {
  const path = (text.split('@', 1)[0] ?? '').toLowerCase();
  // Only the standard library and the tool chain have no dot in their first part.
  if (LOCAL.test(path) || !/^[^/]*[.\uFFFC]/.test(path) || /^[^/]*\.go$/.test(path)) return undefined;
  const onForge = /^(?:github\.com|bitbucket\.org|codeberg\.org|golang\.org)\/[^/]+\/[^/]+/.exec(path)?.[0];
  return { name: onForge ?? path.replace(/\/(?:v\d+|cmd|\.\.\.)(?:\/.*)?$/, '') };
}

/** An image's name without its tag. Docker Hub's own prefixes are left out, as people leave them out. */
export function imageName(text: string): string {
  return (text.replace(/^docker:\/\//, '').split('@', 1)[0] ?? '')
    .replace(/:[^:/]*$/, '')
    .toLowerCase()
    .replace(/^(?:(?:index\.|registry-1\.)?docker\.io\/)?(?:library\/(?=[^/]*$))?/, '');
}

function image(text: string): Specified {
  const name = imageName(text);
  const isLocal = LOCAL.test(name) || (/^(?:localhost|127\.)[^/]*\//.test(name) && hostKind(name) === 'loopback');
  return isLocal ? undefined : { name };
}

/** `owner/tap` is a tap, and a formula or cask in one stands for it. */
const homebrew = specifier((text) => {
  const [owner = '', tap] = text.toLowerCase().split('/');
  if (tap === undefined) return { name: owner.split('@', 1)[0] ?? '' };
  return remote(`github:${owner}/homebrew-${tap.replace(/^homebrew-/, '')}`);
});

const conda = specifier((text) => {
  const channel = text.includes('::') ? text.slice(0, text.indexOf('::')) : undefined;
  return channel === undefined ? nameBefore(/[\s<=>!~[]/)(text) : remote(condaChannel(channel));
});

export function condaChannel(name: string): string {
  return name.includes('://') || LOCAL.test(name) ? name : `https://conda.anaconda.org/${name.split('/', 1)[0] ?? ''}`;
}

/** How each ecosystem spells what it installs. */
export const SPECIFIERS = {
  npm: (text: string) => npm(text),
  pypi,
  conda,
  cargo: nameBefore(/@/, (name) => name.replaceAll('_', '-')),
  go: goModule,
  gem: nameBefore(/[:\s]/),
  homebrew,
  container: image,
  /** A chart with no address comes from a folder, or from a repository that was added before. */
  helm: remote,
  composer: nameBefore(/[:=\s]/),
  pub: nameBefore(/:/),
  hex: nameBefore(/\s/),
  nuget: nameBefore(/@|::/),
  maven: specifier((text) => ({ name: text.split(':', 2).join(':') })),
  /** Collections whose maintainers review what goes in. */
  distribution: nameBefore(/[=/]/),
  /** Stores where anyone publishes. */
  store: nameBefore(/[=@]/),
  editor: nameBefore(/@/),
  /** A plug-in is named with its marketplace, which was added before. */
  'agent-plugin': (text: string) => (text.includes('/') ? repository(text) : { name: text.toLowerCase() }),
  'github-action': repository,
  git: repository,
  other: nameBefore(/@/),
} satisfies Record<string, (text: string) => Specified>;

export type Ecosystem = keyof typeof SPECIFIERS;
