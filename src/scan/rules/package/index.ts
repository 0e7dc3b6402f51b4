import type { Rule } from '../../rule.ts';
import { archiveEscape } from './archive-escape.ts';
import { automaticCommand } from './automatic-command.ts';
import { broadAllowedTools } from './broad-allowed-tools.ts';
import { deceptiveName } from './deceptive-name.ts';
import { disguisedFile } from './disguised-file.ts';
import { embeddedSecret } from './embedded-secret.ts';
import { encryptedArchive } from './encrypted-archive.ts';
import { frontmatterProblem } from './frontmatter-problem.ts';
import { linkLeavesSkill } from './link-leaves-skill.ts';
import { officeMacro } from './office-macro.ts';
import { paddedOutOfSight } from './padded-out-of-sight.ts';
import { settingsRedirectAgent } from './settings-redirect-agent.ts';
import { settingsWidenPermissions } from './settings-widen-permissions.ts';

export const packageRules: Rule[] = [
  archiveEscape,
  automaticCommand,
  broadAllowedTools,
  deceptiveName,
  disguisedFile,
  embeddedSecret,
  encryptedArchive,
  frontmatterProblem,
  linkLeavesSkill,
  officeMacro,
  paddedOutOfSight,
  settingsRedirectAgent,
  settingsWidenPermissions,
];
