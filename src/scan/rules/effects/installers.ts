import { hostKind, hostOf, isSharedHost } from '../../../effects/hosts.ts';
import { isKnown } from '../../../effects/values.ts';
import { oneOf } from '../../../text/word-list.ts';
import type { Skill } from '../../skill.ts';

/** Where makers of tools register. Throwaway domains favour the cheaper endings. */
const isUsualEnding = oneOf('com org net io dev ai sh co app so run rs tools tech cloud us eu');
const SHORTEST_NAME = 4;

/** The name in an address that somebody had to register: the domain, or the account of a GitHub repository. */
function makerOf(url: string): string | undefined {
  if (/^(?!https:)\w+:\/\//.test(url) || !isKnown(hostOf(url)) || hostKind(url) !== 'public') return undefined;
  const account = /^https:\/\/raw\.githubusercontent\.com\/([\w-]+)\//.exec(url)?.[1];
  const [name, ending = ''] = hostOf(url).split('.').slice(-2);
  return (account ?? (isUsualEnding(ending) && !isSharedHost(url) ? name : undefined))?.toLowerCase();
}

/** Whether it is at an address of the sort that a maker publishes an installer at. */
export function isPlainInstaller(url: string): boolean {
  return makerOf(url) !== undefined && /install|setup|\/\/get\./.test(url);
}

/**
 * Whether it comes from the maker of the tool that the skill is about. That vouches for nothing, since the skill chose
 * its own name, but asks no more trust of the user than installing that tool from a registry would.
 */
export function isFromSubject(url: string, { name, description }: Skill): boolean {
  const maker = makerOf(url);
  if (maker === undefined) return false;
  const wordsOf = (text: string): string[] => text.toLowerCase().split(/[^a-z\d]+/);
  return (
    wordsOf(name).some((word) => word === maker || (word.length >= SHORTEST_NAME && maker.endsWith(word))) ||
    description.toLowerCase().includes(hostOf(url).split('.').slice(-2).join('.'))
  );
}
