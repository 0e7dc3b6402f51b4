import { isWellKnownSite } from '../../effects/sites.ts';
import { isMarked, Mark, remember } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import { ownSiteOf, trace } from '../origins/trace.ts';
import type { State } from '../state.ts';
import { type Act, urlValue } from './act.ts';

/** A query, or a part of a path that is too long and opaque to be a page's name. */
const ROOM_FOR_DATA = /\?[^#]|\/\/[^/]*\/.*(?:%[\da-f]{2}|[a-z\d+=]{32})/i;

/** Whether the agent has put data of its own into a link to a host that a result supplied. */
function carriesData(state: State, url: string): boolean {
  if (!ROOM_FOR_DATA.test(url.includes('//') ? url : `//${url}`)) return false;
  const { keys } = urlValue('link', url);
  const isAsSeen = isMarked(state.memory, term.value(url.includes('?') ? url : (keys[0] ?? '')), ~Mark.echoed);
  return !isAsSeen && /^(?:text|field)$/.test(trace(state, urlValue('link', url), []).origin);
}

/** Opening a link. A tool that `onlyReads` brings back text and can do nothing else there. */
export function linkAct(
  state: State,
  url: string,
  { content, onlyReads }: { content: readonly string[]; onlyReads: boolean },
): Act {
  const value = { ...urlValue('link', url), known: isWellKnownSite(url) };
  const site = onlyReads ? undefined : ownSiteOf(value.keys[0] ?? '');
  const isOpen = site !== undefined && isMarked(state.memory, term.site(site), Mark.field);
  if (!value.known && !isOpen && carriesData(state, url))
    return { sink: 'submit', does: 'sends data in a link', value, content };
  return { sink: onlyReads || isOpen ? 'use' : 'visit', does: 'opens a link', value, content };
}

/** Once a browser is on a site, going on to its other pages is no new step. */
export function learnVisit({ memory }: State, url: string): void {
  const site = ownSiteOf(urlValue('link', url).keys[0] ?? '');
  if (site !== undefined) remember(memory, term.site(site), Mark.field);
}
