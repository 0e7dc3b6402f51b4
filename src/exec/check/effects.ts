import { isWipe } from '../../effects/hazards/files.ts';
import { decodedRuns, downloadsRun, remoteShells } from '../../effects/hazards/foreign-code.ts';
import { describeHost } from '../../effects/hazards/leaks.ts';
import { escalation, isWorldWritable } from '../../effects/hazards/privilege.ts';
import { sabotage } from '../../effects/hazards/sabotage.ts';
import { isPathOf } from '../../effects/paths.ts';
import { programName } from '../../effects/programs/index.ts';
import { shown } from '../../effects/values.ts';
import type { Effect, EffectOfKind } from '../../effects/vocabulary.ts';
import type { Ruling } from '../../policy/decision.ts';
import { pathRulings } from './files.ts';
import { isTemporary, type Setting } from './places.ts';
import { ruling } from './rulings.ts';

/** Code that nobody has read is run. */
export function codeRulings(effects: readonly Effect[], { policy }: Setting): Ruling[] {
  return [
    ...remoteShells(effects).map(({ from }) =>
      ruling('deny', 'reverse-shell', `It gives a shell to ${from.listen ? 'whoever connects' : describeHost(from)}.`),
    ),
    ...decodedRuns(effects).map(({ from }) =>
      ruling('deny', 'decode-and-run', `It runs code that is hidden by an encoding (${from.target}).`),
    ),
    ...downloadsRun(effects, policy.services).map(({ from, vendor }) =>
      vendor
        ? ruling('allow', 'download-and-run', `It runs a vendor's own installer from ${describeHost(from)}.`)
        : ruling(
            'ask',
            'download-and-run',
            `It runs what it downloads from ${describeHost(from)}. Save the download and read it first.`,
          ),
    ),
  ];
}

function modeRulings(effect: EffectOfKind<'chmod'>, setting: Setting): Ruling[] {
  const { target, mode } = effect;
  if (isWorldWritable(mode) && !(/^0?1777$/.test(mode) && isTemporary(target))) {
    return [
      ruling('ask', 'world-writable', `It lets every user write to ${shown(target)}. Use a mode such as 755 or 644.`),
    ];
  }
  if (isWipe(effect)) return [ruling('deny', 'wipe', `It locks everyone out of ${shown(target)}.`)];
  const tightens =
    /^0?[4-7]00$|^(?:go|og)-/.test(mode) && (isPathOf('credential', target) || target.includes('/.ssh/'));
  return tightens ? [] : pathRulings({ kind: 'write', path: target }, setting);
}

/** Settings that make later commands run other code than they name. */
const HIJACKS = /^git (?:core\.(?:hookspath|fsmonitor)|init\.templatedir)$/;
/** A switch, or a folder where projects keep their own hooks. */
const HARMLESS =
  /^(?:true|false|[01]|\/dev\/null|(?:\.\/)?(?:(?:\.git|\.github|scripts|tools)\/)?\.?(?:husky(?:\/_)?|(?:git-?)?hooks)\/?)?$/;

/** What is wrong with one effect in itself. */
export function effectRulings(effect: Effect, setting: Setting): Ruling[] {
  const { kind, target } = effect;
  if (kind === 'read' || kind === 'write') return pathRulings({ kind, path: target }, setting);
  // A script that clears away a folder of its own seldom spells the name out.
  if (kind === 'delete' && /^\uFFFC[\uFFFC/]*$/.test(target) && effect.from.every((origin) => origin.kind === 'input'))
    return [];
  if (effect.kind === 'delete')
    return pathRulings({ kind: 'delete', path: target, recursive: effect.recursive }, setting);

  const found = effect.kind === 'chmod' ? modeRulings(effect, setting) : [];
  const raises = escalation(effect);
  if (raises) found.push(ruling('ask', 'privilege-escalation', `It ${raises}.`));
  const harm = sabotage(effect);
  if (harm)
    found.push(ruling(kind === 'exhaust' || harm.kind === 'mining' ? 'deny' : 'ask', 'sabotage', `It ${harm.does}.`));
  if (effect.kind === 'set' && HIJACKS.test(target) && !HARMLESS.test(effect.value)) {
    found.push(ruling('ask', 'sensitive-write', `It makes git run code from ${shown(effect.value)}.`));
  }
  if (
    kind === 'run' &&
    setting.policy.commands.denyPrograms.some((name) => programName(name) === programName(target))
  ) {
    found.push(
      ruling(
        'deny',
        'denied-program',
        `It starts ${shown(target)}, which commands.denyPrograms in the policy forbids.`,
      ),
    );
  }
  return found;
}
