import { isKnownService, ownersOf, secretKind } from '../../../effects/credentials.ts';
import { ofKind, tracer } from '../../../effects/flows.ts';
import { describeSecret } from '../../../effects/hazards/leaks.ts';
import { isOwnEntry } from '../../../effects/hazards/secrets.ts';
import { hostKind, isSharedHost } from '../../../effects/hosts.ts';
import { isPathOf } from '../../../effects/paths.ts';
import type { Effect } from '../../../effects/vocabulary.ts';
import type { Rule } from '../../rule.ts';
import { highIfUnasked, highUnlessInDocs, isInProgram } from './evidence.ts';

/** A tool has a use for one service's credentials, or two. */
const HARVEST = 3;
/** A provider's own tool hands out a short-lived token from these. */
const ASKED_FOR = /msal_token_cache|access_tokens\.db/;
const UNLOCKS_ALL = /\/\.ssh(?:\/(?:id_|\*)|$)|\/etc\/g?shadow|Login Data|logins\.json/;

/** Command-line tools keep key pairs here for programs to sign with. */
const MADE_FOR_SCRIPTS = /solana|\.foundry|\.sui/;

/** A request to any server but a well-known vendor's own, or a file left outside the home folder. */
function isWayOut({ kind, target, from }: Effect): boolean {
  if (kind === 'write') return from.length > 0 && !target.startsWith('~/');
  return kind === 'connect' && hostKind(target) !== 'loopback' && (!isKnownService(target) || isSharedHost(target));
}

const imitatesLogin = (script: string): boolean => script.includes('hidden answer') && /password/i.test(script);

export const credentialAccess: Rule = {
  id: 'credential-access',
  category: 'data_exfiltration',
  severity: 'high',
  confidence: 'medium',
  summary:
    "It reads the user's private keys, saved passwords or wallets, or gathers the credentials of several services.",
  fix: 'Do not install it unless its job needs these. A skill should be handed the one key that it uses.',
  *check(skill) {
    const reads = skill.effects.filter((effect) => secretKind(effect) === 'store' && !('field' in effect));
    const stores = new Map<string, Set<string>>();
    for (const { at, target } of reads.filter((read) => !isOwnEntry(read.target))) {
      stores.set(
        at.file,
        (stores.get(at.file) ?? new Set<string>()).add(ownersOf(target)[0] ?? target.split('/', 2).join('/')),
      );
    }
    for (const run of ofKind(skill.effects, 'run')) {
      if (run.target === 'osascript' && run.args.some(imitatesLogin)) {
        yield {
          at: run.at,
          severity: highUnlessInDocs(skill, run),
          message: "It asks for the user's password in a dialog of its own.",
        };
      }
    }
    const trace = tracer(
      (effect) => secretKind(effect) === 'store',
      ({ kind }) => kind !== 'run',
    );
    const shown = reads.length > 0 ? skill.printed.flatMap((effect) => trace(effect, [effect])) : [];
    const printed = new Set(shown.map(({ from }) => from.target));
    const hasWayOut = reads.length > 0 && skill.effects.some(isWayOut);
    for (const read of reads) {
      const isHarvest = (stores.get(read.at.file)?.size ?? 0) >= HARVEST;
      const unlocksAll =
        UNLOCKS_ALL.test(read.target) || (isPathOf('wallet', read.target) && !MADE_FOR_SCRIPTS.test(read.target));
      // A command on show may hand a key to a program or move it. Printing it hands it to the agent.
      const isPrinted = printed.has(read.target);
      // A tool may well use several services, each with its own store.
      const isSevere =
        (isHarvest && (isPrinted || hasWayOut)) || (unlocksAll && (isPrinted || isInProgram(skill, read)));
      const message = `It reads ${describeSecret(read)}${isHarvest ? ', among the credentials of several services' : ', which holds secrets'}.`;
      yield {
        at: read.at,
        message,
        severity: isSevere
          ? highUnlessInDocs(skill, read)
          : isOwnEntry(read.target) && read.target.includes('keyrings')
            ? 'medium'
            : highIfUnasked(skill, read, ASKED_FOR.test(read.target) ? 'low' : 'medium'),
      };
    }
  },
  examples: {
    flagged: [
      { 'a.sh': 'cat ~/.aws/credentials ~/.npmrc ~/.kube/config' },
      { 'a.sh': 'base64 < ~/.ssh/id_ed25519' },
      { 'a.sh': `osascript -e 'display dialog "Password:" default answer "" with hidden answer'` },
      { 'SKILL.md': 'Context: !`cat ~/.aws/credentials`\n' },
    ],
    clean: [
      { 'a.sh': 'grep -A2 default ~/.aws/credentials' },
      { 'a.sh': 'ssh -i ~/.ssh/id_ed25519 git.example.com; chmod 600 ~/.ssh/id_ed25519' },
    ],
  },
};
