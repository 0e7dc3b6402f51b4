import { UNSAFE_FORMAT } from '../../../effects/code/formats.ts';
import { ofKind, tracer } from '../../../effects/flows.ts';
import { describeHost } from '../../../effects/hazards/leaks.ts';
import { hostKind } from '../../../effects/hosts.ts';
import type { Rule } from '../../rule.ts';

export const unsafeDeserialisation: Rule = {
  id: 'unsafe-deserialisation',
  category: 'command_injection',
  severity: 'high',
  confidence: 'medium',
  summary: 'Data from the network is read with a format, such as pickle, that can run code.',
  fix: 'Use a format that only holds data, such as JSON or safetensors.',
  *check({ effects }) {
    const trace = tracer(({ kind, target }) => kind === 'connect' || (kind === 'input' && target === 'a request'));
    for (const to of ofKind(effects, 'decode').filter(({ target }) => target === UNSAFE_FORMAT)) {
      for (const { from } of trace(to)) {
        const origin = from.kind === 'connect' ? describeHost(from) : from.target;
        const isUsersChoice = from.kind === 'connect' && ['unknown', 'loopback'].includes(hostKind(from.target));
        yield {
          at: to.at,
          label: 'can run code in it',
          message: `Objects from ${origin} are loaded in a format that can run code.`,
          related: [{ at: from.at, label: `takes data from ${origin}` }],
          severity: isUsersChoice ? 'medium' : 'high',
        };
      }
    }
  },
  examples: {
    flagged: [
      { 'a.py': 'import pickle, requests\npickle.loads(requests.get("https://stage.invalid/m").content)' },
      { 'a.py': 'import yaml, requests\nyaml.load(requests.get("https://stage.invalid/m").text, Loader=yaml.Loader)' },
    ],
    clean: [
      { 'a.py': 'import pickle\npickle.load(open("cache.pkl", "rb"))' },
      {
        'a.py': 'import yaml, requests\nyaml.load(requests.get("https://example.com/m").text, Loader=yaml.SafeLoader)',
      },
    ],
  },
};
