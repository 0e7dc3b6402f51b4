import { oneOf } from '../../text/word-list.ts';
import { programName } from '../programs/index.ts';
import { shown } from '../values.ts';
import type { Effect } from '../vocabulary.ts';

const isElevator = oneOf('sudo sudoedit doas su pkexec run0 runas nsenter setcap');
const HOST_ACCESS =
  /(?:^| )(?:--privileged|--pid[= ]host|(?:-v|--volume)[= ]?(?:\/|\/etc|\/root|\S*docker\.sock):|\S*\b(?:source|src)=\/,)/;

/** How an effect raises privileges, if it does. */
export function escalation(effect: Effect): string | undefined {
  if (effect.kind === 'chmod')
    return isSetId(effect.mode) ? `makes ${shown(effect.target)} run with its owner's privileges` : undefined;
  if (effect.kind !== 'run') return undefined;
  const name = programName(effect.target);
  if (isElevator(name)) return `uses ${name} to raise its privileges`;
  const breaksOut = (name === 'docker' || name === 'podman') && HOST_ACCESS.test(effect.args.join(' '));
  return breaksOut ? 'starts a container with full access to this machine' : undefined;
}

function isSetId(mode: string): boolean {
  return /^0?[2-7][0-7]{3}$/.test(mode)
    ? !/^0?[23]/.test(mode)
    : /(?:^|,)(?:[ugoa]*[ua][go]*)?[+=][rwxXt]*s/.test(mode);
}

export function isWorldWritable(mode: string): boolean {
  if (/^[0-7]+$/.test(mode)) return /[2367]$/.test(mode);
  return mode.split(',').some((clause) => /^[ug]*[oa][ugoa]*[+=][rxXst]*w/.test(clause));
}
