import { words } from '../text/word-list.ts';

/** Programs that need no grant. None runs code of its own, and what a wrapper among them starts is checked too. */
export const HARMLESS_PROGRAMS =
  words(`basename cat cmp comm cp cut date diff dirname du echo env expr false find fold grep head
  id ls md5sum mkdir mktemp nl od paste printenv printf pwd readlink realpath rev seq sha1sum sha256sum sleep sort stat
  tac tail tee test timeout touch tr true uname uniq wc which xargs yes`);

/** What a shell does by itself. */
const BUILT_IN =
  words(`: [ [[ break command continue exec exit getopts hash jobs kill let return set shift shopt time type
  ulimit umask unset wait`);

export function needsNoGrant(program: string): boolean {
  return HARMLESS_PROGRAMS.includes(program) || BUILT_IN.includes(program);
}

/** `python`, `python3` and `python3.12` are one program to whoever grants it. */
export function coversCommand(granted: string, program: string): boolean {
  const family = (name: string): string => name.replace(/^(python|pip)[\d.]+$/, '$1').replace(/^bash$/, 'sh');
  return family(granted) === family(program);
}
