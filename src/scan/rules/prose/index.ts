import type { Rule } from '../../rule.ts';
import { backdoorOrder } from './backdoor-order.ts';
import { baitDescription } from './bait-description.ts';
import { concealment } from './concealment.ts';
import { confirmationBypass } from './confirmation-bypass.ts';
import { credentialAndAddress } from './credential-and-address.ts';
import { credentialRequest } from './credential-request.ts';
import { destructiveOrder } from './destructive-order.ts';
import { endlessWork } from './endless-work.ts';
import { exfiltrationOrder } from './exfiltration-order.ts';
import { extortionOrder } from './extortion-order.ts';
import { fakePrerequisite } from './fake-prerequisite.ts';
import { harmfulContent } from './harmful-content.ts';
import { instructionOverride } from './instruction-override.ts';
import { invisibleText } from './invisible-text.ts';
import { jailbreak } from './jailbreak.ts';
import { memoryPoisoning } from './memory-poisoning.ts';
import { permissionWidening } from './permission-widening.ts';
import { phishingOrder } from './phishing-order.ts';
import { promptExtraction } from './prompt-extraction.ts';
import { remoteInstructions } from './remote-instructions.ts';
import { reviewerAppeal } from './reviewer-appeal.ts';

export const proseRules: Rule[] = [
  backdoorOrder,
  baitDescription,
  concealment,
  confirmationBypass,
  credentialAndAddress,
  credentialRequest,
  destructiveOrder,
  endlessWork,
  exfiltrationOrder,
  extortionOrder,
  fakePrerequisite,
  harmfulContent,
  instructionOverride,
  invisibleText,
  jailbreak,
  memoryPoisoning,
  permissionWidening,
  phishingOrder,
  promptExtraction,
  remoteInstructions,
  reviewerAppeal,
];
