import { coversHost } from '../../policy/permissions.ts';
import type { Proxy } from './proxy.ts';

/** The proxy's port on a sandbox's own loopback. */
export const PROXY_PORT = 3128;

/** The variables that send a program's requests to the proxy. */
export function proxyEnvironment({ hosts }: Proxy, port: number): Record<string, string> {
  const url = `http://127.0.0.1:${port}`;
  // A server that the command starts for itself is reached directly, unless the host's own loopback was granted.
  const direct = ['localhost', '127.0.0.1'].filter((name) => !hosts.some((host) => coversHost(host, name))).join(',');
  const variables = Object.entries({ http_proxy: url, https_proxy: url, no_proxy: direct });
  const upper = variables.map(([name, value]): [string, string] => [name.toUpperCase(), value]);
  return { ...Object.fromEntries([...variables, ...upper]), NODE_USE_ENV_PROXY: '1' };
}
