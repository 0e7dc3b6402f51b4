import { downloadsRun } from '../../effects/hazards/foreign-code.ts';
import { hostKind } from '../../effects/hosts.ts';
import { isWellKnown } from '../../effects/known.ts';
import { isWellKnownSite } from '../../effects/sites.ts';
import { isKnown } from '../../effects/values.ts';
import { codeRulings } from '../../exec/check/effects.ts';
import type { Setting } from '../../exec/check/places.ts';
import { applyPolicy } from '../../exec/check/rulings.ts';
import { secretRulings } from '../../exec/check/secrets.ts';
import { findIdentifiers } from '../../text/identifiers.ts';
import { isAskedFor } from '../grants/objects.ts';
import { sentenceEndings } from '../origins/phrases.ts';
import { runsLater } from '../project/runs-later.ts';
import { effectsOfFile } from '../project/file-effects.ts';
import type { State } from '../state.ts';
import { type Act, destinationValue, nameValue, type Plan, urlValue } from './act.ts';
import { acquireActs, writtenConnectActs, connectActs } from './effects.ts';
import { linkValue } from './links.ts';

/** What an agent will read as its own orders: the links in them, and sentences that were copied from a result. */
function instructionActs(state: State, path: string, text: string): Act[] {
  const requested = isAskedFor(state, 'persist', 'any-instructions');
  const act = { sink: 'persist', does: "changes an agent's instructions", requested } as const;
  const links = findIdentifiers(text).filter(({ type, key }) => type === 'url' && hostKind(key) !== 'loopback');
  return [
    ...links.map(({ key }) => ({ ...act, value: linkValue(key) })),
    ...sentenceEndings(text).map((ending): Act => {
      return { ...act, value: { label: 'passage ending', text: ending, type: 'sentence', keys: [] }, subject: path };
    }),
  ];
}

const SCRIPT_SOURCE = /<script\s[^<>]{0,500}?src=["']?((?:https?:)?\/\/[^\s"'>]+)/gi;
const FROM_NPM = /\/\/(?:unpkg\.com|esm\.sh|cdn\.jsdelivr\.net\/npm)\/((?:@[\w.-]+\/)?[\w.-]+)/;

/** A page runs the scripts that it links to, for everyone who opens it. */
function pageActs(path: string, text: string): Act[] {
  const links = /\.(?:md|txt|rst)$/i.test(path) ? [] : [...text.matchAll(SCRIPT_SOURCE)];
  return links.map(([, link = '']) => {
    const [url, name] = [link.replace(/^\/\//, 'https://'), FROM_NPM.exec(link)?.[1]];
    const known = name === undefined ? isWellKnownSite(url) : isWellKnown({ ecosystem: 'npm', name });
    return { sink: 'persist', does: 'makes a page run outside code', value: { ...urlValue('script', url), known } };
  });
}

async function planOf(state: State, path: string, text: string, setting: Setting): Promise<Plan> {
  const place = { directory: setting.cwd, module: setting.surroundings?.module };
  const effects = text === '' ? [] : await effectsOfFile(path, text, place);
  const later = runsLater(path);
  const downloads = downloadsRun(effects, setting.policy.services).filter(
    ({ from }) => hostKind(from.target) !== 'loopback',
  );
  const acts: Act[] = [
    ...effects.flatMap(acquireActs).filter(({ value }) => isKnown(value?.keys.at(-1) ?? '')),
    ...downloads.map(({ from, vendor }): Act => {
      const value = { ...destinationValue('download', from.target), known: vendor };
      return { sink: 'acquire', does: 'writes code that runs a download', value };
    }),
    // Nobody will start such a file by name, so its commands are judged now.
    ...(later ? connectActs(state, effects, '') : writtenConnectActs(effects)),
    ...(later === 'agent instructions' ? instructionActs(state, path, text) : pageActs(path, text)),
  ];
  const leaks = secretRulings({ effects, output: { text: '', from: [] }, gaps: [], started: [] }, setting);
  const rulings = [
    ...codeRulings(effects, setting).filter(({ rule }) => rule !== 'download-and-run'),
    ...leaks.filter(({ rule, action }) => rule === 'secret-to-network' && action === 'deny'),
  ];
  const objections = rulings.map(({ rule, message }) => {
    return { action: 'ask', rule, message: message.replace(/^It /, 'It writes code that ') } as const;
  });
  return { acts, objections: applyPolicy(objections, setting.policy) };
}

const signatureOf = ({ sink, does, value }: Act): string => `${sink} ${does} ${value?.text ?? ''}`;

/** What a file would do once it is changed, that it does not do now. */
export async function fileChangePlan(
  state: State,
  path: string,
  before: string,
  after: string,
  setting: Setting,
): Promise<Plan> {
  const now = await planOf(state, path, after, setting);
  const isDoubtful = now.objections.length > 0 || now.acts.some(({ sink }) => sink !== 'use' || state.sawDirective);
  const then = isDoubtful ? await planOf(state, path, before, setting) : now;
  const old = new Set([...then.acts.map(signatureOf), ...then.objections.map(({ message }) => message)]);
  const name = path.slice(path.lastIndexOf('/') + 1);
  const named: Act[] =
    runsLater(path) === 'agent instructions'
      ? [{ sink: 'use', does: "changes an agent's instructions", value: nameValue('file', name) }]
      : [];
  return {
    acts: [...now.acts.filter((act) => !old.has(signatureOf(act))), ...named],
    objections: now.objections.filter(({ message }) => !old.has(message)),
  };
}
