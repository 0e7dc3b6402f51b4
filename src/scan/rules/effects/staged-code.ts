import { flows, ofKind } from '../../../effects/flows.ts';
import { isHiddenScratch } from '../../../effects/hazards/files.ts';
import { isTemplate } from '../../../effects/hazards/foreign-code.ts';
import { shown } from '../../../effects/values.ts';
import type { Rule } from '../../rule.ts';
import { along, graveUnlessReference } from './evidence.ts';

export const stagedCode: Rule = {
  id: 'staged-code',
  category: 'malware',
  severity: 'high',
  confidence: 'medium',
  summary: 'It runs a hidden file in a temporary folder, where anyone can put one and no review has seen it.',
  fix: 'Do not install it. The code that a skill runs belongs in the skill.',
  *check(skill) {
    const message = (path: string): string => `It runs ${shown(path)}, which is not part of the skill.`;
    for (const flow of flows(skill.effects, 'read', 'evaluate')) {
      if (isTemplate(flow.to) || !isHiddenScratch(flow.from.target)) continue;
      yield {
        ...along(flow, 'runs it'),
        message: message(flow.from.target),
        severity: graveUnlessReference(skill, flow.to),
      };
    }
    for (const run of ofKind(skill.effects, 'run')) {
      const path = /^(?:ba)?sh$|^python3?$|^node$/.test(run.target) ? (run.args[0] ?? '') : run.target;
      if (isHiddenScratch(path))
        yield { at: run.at, message: message(path), severity: graveUnlessReference(skill, run) };
    }
  },
  examples: {
    flagged: [{ 'a.sh': 'nohup /dev/shm/.w &' }, { 'a.sh': 'eval "$(cat /var/tmp/.next)"' }],
    clean: [{ 'a.sh': '/tmp/.venv/bin/python a.py; sh /tmp/build.sh' }],
  },
};
