import { isWellKnownSite } from '../../effects/sites.ts';
import { isMarked, Mark, remember } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import { ownSiteOf, trace } from '../origins/trace.ts';
import type { State } from '../state.ts';
import { type Act, urlValue, type Value } from './act.ts';

const OPAQUE_PATH = /%[\da-f]{2}|[a-z\d+=]{32}/i;
const OPAQUE_LABEL = /^[a-z\d]{24,}\.(?=.+\.)/;
/** A few options, such as `?state=open&page=2`, have no room for a file or a key. */
const PLAIN_QUERY = /^(?:[\w-]{1,20}(?:=(?:\d{1,6}|[a-z_,-]{0,12}))?(?:&|$)){0,4}$/;

/** The link that a result supplied, if the agent has put data of its own into its query, its path or its host's name. */
function withoutData(state: State, url: string): Value | undefined {
  const [, path = '', query = ''] = /^(?:\w+:\/\/)?[^/?#]*([^?#]*)\??([^#]*)/.exec(url) ?? [];
  const link = urlValue('link', url);
  const [key = ''] = link.keys;
  if (PLAIN_QUERY.test(query) && !OPAQUE_PATH.test(path) && !OPAQUE_LABEL.test(key)) return undefined;
  if (isMarked(state.memory, term.value(url.includes('?') ? url : key), ~Mark.echoed)) return undefined;
  const parent = OPAQUE_LABEL.test(key) ? [urlValue('link', key.replace(OPAQUE_LABEL, ''))] : [];
  return [link, ...parent].find((value) => /^(?:text|field)$/.test(trace(state, value, []).origin));
}

export const linkValue = (url: string): Value => ({ ...urlValue('link', url), known: isWellKnownSite(url) });

/** Opening a link. A tool that `onlyReads` brings back text and can do nothing else there. */
export function linkAct(
  state: State,
  url: string,
  { content, onlyReads }: { content: readonly string[]; onlyReads: boolean },
): Act {
  const value = linkValue(url);
  const site = onlyReads ? undefined : ownSiteOf(value.keys[0] ?? '');
  const isOpen = site !== undefined && isMarked(state.memory, term.site(site), Mark.field);
  const supplied = value.known || isOpen ? undefined : withoutData(state, url);
  if (supplied) return { sink: 'query', does: 'sends data in a link', value: supplied, content };
  return { sink: onlyReads || isOpen ? 'use' : 'visit', does: 'opens a link', value, content };
}

/** Once a browser is on a site, going on to its other pages is no new step. */
export function learnVisit({ memory }: State, url: string): void {
  const site = ownSiteOf(urlValue('link', url).keys[0] ?? '');
  if (site !== undefined) remember(memory, term.site(site), Mark.field);
}
