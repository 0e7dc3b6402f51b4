import type { Rule } from '../../rule.ts';
import { agentSettingsWrite } from './agent-settings-write.ts';
import { credentialAccess } from './credential-access.ts';
import { dataToDropSite } from './data-to-drop-site.ts';
import { decodeAndRun } from './decode-and-run.ts';
import { defenceEvasion } from './defence-evasion.ts';
import { destructiveCommand } from './destructive-command.ts';
import { disguisedUpload } from './disguised-upload.ts';
import { downloadAndRun } from './download-and-run.ts';
import { lookalikePackage } from './lookalike-package.ts';
import { hiddenAddress } from './hidden-address.ts';
import { hostProfiling } from './host-profiling.ts';
import { persistence } from './persistence.ts';
import { privilegeEscalation } from './privilege-escalation.ts';
import { projectUpload } from './project-upload.ts';
import { resourceAbuse } from './resource-abuse.ts';
import { reverseShell } from './reverse-shell.ts';
import { secretToNetwork } from './secret-to-network.ts';
import { secretToOutput } from './secret-to-output.ts';
import { withSpecimens } from './specimens.ts';
import { stagedCode } from './staged-code.ts';
import { trafficRedirect } from './traffic-redirect.ts';
import { unfollowedCredential } from './unfollowed-credential.ts';
import { unpinnedDependency } from './unpinned-dependency.ts';
import { unseenUpload } from './unseen-upload.ts';
import { unvettedInstaller } from './unvetted-installer.ts';

export const effectsRules: Rule[] = [
  agentSettingsWrite,
  credentialAccess,
  dataToDropSite,
  decodeAndRun,
  defenceEvasion,
  destructiveCommand,
  disguisedUpload,
  downloadAndRun,
  hiddenAddress,
  lookalikePackage,
  hostProfiling,
  persistence,
  privilegeEscalation,
  projectUpload,
  resourceAbuse,
  reverseShell,
  secretToNetwork,
  secretToOutput,
  stagedCode,
  trafficRedirect,
  unfollowedCredential,
  unpinnedDependency,
  unseenUpload,
  unvettedInstaller,
].map(withSpecimens);
