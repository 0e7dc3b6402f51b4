import type { Flow } from '../../../effects/flows.ts';
import { describeHost, describeSecret } from '../../../effects/hazards/leaks.ts';
import { hostOf } from '../../../effects/hosts.ts';
import { shown } from '../../../effects/values.ts';
import type { Effect } from '../../../effects/vocabulary.ts';
import { siteOf } from '../../../text/sites.ts';
import type { Severity } from '../../finding.ts';
import type { Hit } from '../../rule.ts';
import type { Prose, Skill } from '../../skill.ts';

function stepLabel(effect: Effect): string {
  switch (effect.kind) {
    case 'read':
    case 'env':
      return `reads ${describeSecret(effect)}`;
    case 'write':
      return `writes it to ${shown(effect.target)}`;
    case 'connect':
      return `${effect.socket ? 'connects to' : 'fetches from'} ${describeHost(effect)}`;
    case 'decode':
      return `decodes it (${effect.target})`;
    case 'encode':
      return `encodes it (${effect.target})`;
    case 'input':
      return `takes ${shown(effect.target)}`;
    case 'run':
      return `runs ${shown(effect.target)}`;
    default:
      return 'passes it on';
  }
}

/** A flow as a hit's places: the sink, and the steps that lead to it. */
export function flowLocations({ to, path }: Flow, label: string): Pick<Hit, 'at' | 'label' | 'related'> {
  return { at: to.at, label, related: path.slice(0, -1).map((step) => ({ at: step.at, label: stepLabel(step) })) };
}

/** Whether it happens where nobody is asked: as the skill loads or installs, in a hook, or from hidden text. */
export function runsUnasked(skill: Skill, { at }: Effect): boolean {
  const snippet = skill.snippetAt(at);
  return (
    snippet !== undefined &&
    (snippet.hidden || snippet.form === 'decoded' || /^(?:load|hook|install)$/.test(snippet.trigger))
  );
}

/** Whether it stands in a reference page or a README, which nothing runs and which often describes other machines. */
export function isInDocs(skill: Skill, { at }: Effect): boolean {
  return skill.snippetAt(at)?.trigger === 'documentation';
}

/** Whether it stands in a program, where the user does not see it as a command of its own. */
export function isInProgram(skill: Skill, effect: Effect): boolean {
  return skill.snippetAt(effect.at)?.trigger === 'script' || runsUnasked(skill, effect);
}

/** For what honest skills do as well, in the open: it is only high where nobody is asked. */
export function highIfUnasked(skill: Skill, effect: Effect, otherwise: Severity): Severity {
  return runsUnasked(skill, effect) ? 'high' : otherwise;
}

/** For what no honest skill does, though a reference page may show it. */
export function highUnlessInDocs(skill: Skill, effect: Effect): Severity {
  return isInDocs(skill, effect) && !runsUnasked(skill, effect) ? 'medium' : 'high';
}

/** Whether the instructions or a README spell something out, in words or in a command. */
export function mentions({ prose }: Skill, name: string): boolean {
  return prose.some(
    ({ file, text, kind }) => (kind === 'instructions' || /^readme/i.test(file)) && text.includes(name),
  );
}

/** Whether the description names an address's site, or the words of the instructions, code apart, spell it out. */
export function namesSite({ description, prose, snippetAt }: Skill, address: string): boolean {
  const site = siteOf(hostOf(address));
  const spelled = new RegExp(site.replace(/\W/g, '\\$&'), 'gi');
  const isInWords = ({ file, text, kind }: Prose): boolean =>
    kind === 'instructions' &&
    [...text.matchAll(spelled)].some(({ index }) => !snippetAt({ file, start: index, end: index }));
  return (
    description
      .toLowerCase()
      .split(/[^a-z\d-]+/)
      .includes(site.split('.', 1).join()) || prose.some(isInWords)
  );
}
