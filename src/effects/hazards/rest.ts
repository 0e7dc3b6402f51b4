import { repositoryOf } from '../forges.ts';
import { texts } from '../programs/call.ts';
import { API_OPTIONS } from '../programs/forges.ts';
import { CURL_VALUED, WGET_VALUED } from '../programs/http.ts';
import { optionsOf } from './commands.ts';
import type { Command } from './phrases.ts';

/** A request that changes something through a REST interface. */
export interface RestCall {
  method: string;
  url: string;
  /** Its path on a forge, with `repo` for the part that names the repository: `repo/hooks`, `user/keys`. */
  forgePath?: string;
  /** `owner/name`, where the path has it. */
  repository: string;
  body: string;
}

type Request = readonly [method: string | undefined, urls: string[], body: string[]];

function requestOf({ name, args, input = '' }: Command): Request | undefined {
  if (name === 'gh' || name === 'glab') {
    const { operands, all, last } = optionsOf(args, API_OPTIONS);
    const [group, path = ''] = texts(operands);
    const root = name === 'gh' ? 'https://api.github.com/' : 'https://gitlab.com/api/v4/';
    const body = texts(all('-f -F --field --raw-field')).concat(last('--input') ? [input] : []);
    const url = path.includes('://') ? path : root + path.replace(/^\//, '');
    return group === 'api' ? [last('-X --method')?.text, [url], body] : undefined;
  }
  if (name === 'curl' || name === 'wget') {
    const { operands, all, last } = optionsOf(args, name === 'curl' ? CURL_VALUED : WGET_VALUED);
    const data = '-d -F --data --data-raw --data-binary --data-urlencode --json --form --post-data --body-data';
    const body = texts(all(data)).map((text) => (text === '@-' ? input : text));
    return [last('-X --request --method')?.text, texts([...operands, ...all('--url')]), body];
  }
  if (name !== 'http' && name !== 'https' && name !== 'xh') return undefined;
  const operands = texts(optionsOf(args, '-a -A -o --auth').operands);
  const method = /^[A-Z]+$/i.test(operands[0] ?? '') ? operands.shift() : undefined;
  return [method, operands.slice(0, 1), operands.slice(1).filter((item) => item.includes('='))];
}

const FORGE_API =
  /^(?:https?:\/\/)?(?:(?:api|uploads)\.github\.com|api\.bitbucket\.org\/2\.0|[^/]+\/api\/v[134])\/([^?#]*)/i;
const REPOSITORY = /^(?:(?:repos|repositories)\/[^/]+\/[^/]+|projects\/[^/]+)/;

export function restCalls(command: Command): RestCall[] {
  const [given, urls = [], body = []] = requestOf(command) ?? [];
  const method = given?.toUpperCase() ?? (body.length > 0 ? 'POST' : 'GET');
  if (method === 'GET' || method === 'HEAD') return [];
  return urls.map((url) => ({
    method,
    url,
    forgePath: FORGE_API.exec(url)?.[1]?.replace(REPOSITORY, 'repo').replace(/\/$/, ''),
    repository: /[{:]owner/.test(url) ? '' : (repositoryOf(url)?.replace(/^[^/]*\//, '') ?? ''),
    body: body.join(' '),
  }));
}
