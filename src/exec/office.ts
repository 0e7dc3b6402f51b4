import { statSync } from 'node:fs';
import type { Permissions } from '../policy/permissions.ts';
import { MEGABYTE } from '../scan/limits.ts';
import { readIfPresent } from '../system/files.ts';
import { oneOf } from '../text/word-list.ts';
import { absolute } from './access.ts';
import type { Authority } from './authority.ts';

const isOffice = oneOf('soffice libreoffice');
const NAMES_OFFICE = /\b(?:soffice|libreoffice)\b/;

/** LibreOffice will not start unless it can listen on a Unix socket. A sandbox that allows it can connect to nothing. */
export function grantsOffice({ commands }: Permissions): boolean {
  return commands.some(isOffice);
}

/**
 * Where both LibreOffice and hosts are granted, a command gets one of them: LibreOffice if the line or a script that it
 * starts names it. Both are within the grant, so a wrong guess gives nothing away.
 */
export function withOfficeOrHosts(authority: Authority, command: string, started: readonly string[]): Authority {
  const { permissions, cwd } = authority;
  if (permissions.hosts.length === 0 || !grantsOffice(permissions)) return authority;
  const namesOffice = (path: string): boolean => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() === true && stats.size < MEGABYTE && NAMES_OFFICE.test(String(readIfPresent(path)));
  };
  const isWanted = NAMES_OFFICE.test(command) || started.some((path) => namesOffice(absolute(path, cwd)));
  return {
    ...authority,
    permissions: isWanted ? { ...permissions, hosts: [] } : permissions,
    onFailure: advice(isWanted),
  };
}

function advice(hasOffice: boolean): string {
  const had = hasOffice
    ? 'This one names LibreOffice, so it had no network. Fetch in a separate command.'
    : 'This one had the hosts. If it needs LibreOffice, end the line with: # soffice';
  return `A command can use LibreOffice or the granted hosts, but not both. ${had}`;
}
