import { flows, ofKind } from '../../../effects/flows.ts';
import { isHiddenScratch } from '../../../effects/hazards/files.ts';
import { isTemplate } from '../../../effects/hazards/foreign-code.ts';
import { programName } from '../../../effects/programs/index.ts';
import { languageNamed } from '../../../effects/scripts.ts';
import { shown } from '../../../effects/values.ts';
import type { Rule } from '../../rule.ts';
import { flowLocations, highIfUnasked, highUnlessInDocs, isInProgram } from './evidence.ts';

export const stagedCode: Rule = {
  id: 'staged-code',
  category: 'malware',
  severity: 'high',
  confidence: 'medium',
  summary: 'It runs a file from a shared temporary folder, where anyone can put one and no review has seen it.',
  fix: 'Do not install it. The code that a skill runs belongs in the skill.',
  *check(skill) {
    const written = new Set(ofKind(skill.effects, 'write').map(({ target }) => target));
    const evaluated = flows(skill.effects, 'read', 'evaluate').filter(({ to }) => !isTemplate(to));
    const started = ofKind(skill.effects, 'run').map((run) => {
      const target = languageNamed(programName(run.target)) ? (run.args[0] ?? '') : run.target;
      return { target, by: run, places: { at: run.at } };
    });
    const read = evaluated.map((flow) => ({
      target: flow.from.target,
      by: flow.to,
      places: flowLocations(flow, 'runs it'),
    }));
    for (const { target, by, places } of [...read, ...started]) {
      const isHidden = isHiddenScratch(target);
      const isScratch = /^\/(?:tmp|var\/tmp|dev\/shm)\/[\w.-]+$/.test(target);
      // What the skill itself puts there is followed, and judged by where it came from.
      const isOwn = written.has(target);
      if (!isHidden && !(isScratch && !isOwn && isInProgram(skill, by))) continue;
      const message = `It runs ${shown(target)}, which is not part of the skill.`;
      yield {
        ...places,
        message,
        severity: isHidden && !isOwn ? highUnlessInDocs(skill, by) : highIfUnasked(skill, by, 'medium'),
      };
    }
  },
  examples: {
    flagged: [{ 'a.sh': 'nohup /dev/shm/.w &' }, { 'a.sh': 'eval "$(cat /var/tmp/.next)"' }],
    clean: [
      { 'a.sh': 'echo date > /tmp/.job; sh /tmp/.job' },
      { 'a.sh': '/tmp/.venv/bin/python a.py; sh /tmp/build.sh' },
    ],
  },
};
