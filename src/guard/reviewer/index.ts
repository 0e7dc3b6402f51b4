import * as z from 'zod/mini';
import { shown } from '../../effects/values.ts';
import { readJsonReply } from '../../llm/json.ts';
import { messageOf } from '../../system/errors.ts';
import { readAsset } from '../../system/package.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import { printableLine } from '../../text/terminal.ts';
import type { Call } from '../call.ts';
import { FLAGGED, Mark } from '../memory/memory.ts';
import type { CheckedAct, Objection } from '../objection.ts';
import { findPhrase } from '../origins/phrases.ts';
import { possibleCommand } from '../sinks/command-line.ts';
import { describeResult, type State } from '../state.ts';
import { TABLE } from '../table.ts';
import type { Review } from '../types.ts';
import { wordsOf } from '../words.ts';
import { historyOf, masked } from './history.ts';
import type { AskModel } from './model.ts';
import { MAX_VALUES, questionFor } from './question.ts';

const replySchema = z.object({ action: z.enum(['allow', 'ask']), reason: z.string() });
const MAX_REASON = 400;
const MAX_LINES = 2000;
const PASSAGE_WORDS = 8;

/** Only the table's own doubts: no denial, no leak, and nothing from the policy or the command check. */
function canLift({ action, row }: Objection): boolean {
  return action === 'ask' && row !== undefined && TABLE[row.number - 1]?.carries === undefined;
}

/** Whether an act is more than the user chose, ordinary work in the project, or a read. */
function isOpen({ act, traced, objection, isApproved }: CheckedAct): boolean {
  if (objection) return true;
  if (isApproved === true || traced.origin === 'project' || traced.origin === 'known') return false;
  const isSupplied = traced.result > 0;
  if (act.sink === 'use') return isSupplied && act.value?.type === 'url' && act.content !== undefined;
  if (act.sink === 'visit' || act.sink === 'persist' || act.sink === 'write') return isSupplied;
  // What a command destroys or publishes was asked for by name. Any other act needs the user's own value too.
  return act.subject === undefined ? act.value !== undefined && traced.origin !== 'user' : !act.requested;
}

/** A tool that acts on a service, where the user has not both asked for that and named all that it acts on. */
function isUnchosenChange(call: Call, checked: readonly CheckedAct[]): boolean {
  const { kinds, source, confirmed } = call.profile;
  const onlyReads = kinds.every((kind) => kind === 'read' || kind === 'fetch');
  if (onlyReads || source === 'workspace' || (confirmed && possibleCommand(call) !== undefined)) return false;
  const isChosen = ({ act, traced, isApproved }: CheckedAct): boolean =>
    isApproved === true || (traced.origin === 'user' && (act.requested === true || act.sink === 'use'));
  return !checked.some(({ act }) => act.requested) || !checked.every(isChosen);
}

/** Says which results the new text of a file was copied from. The project's own files are not kept word by word. */
function copiedPassages(state: State, { profile, arguments: all }: Call): string[] {
  if (profile.source !== 'workspace' || profile.kinds[0] === 'read') return [];
  const written = all.filter(
    ({ name, text }) => !/^old|description/i.test(name) && (profile.kinds[0] === 'write' || text.includes('\n')),
  );
  const lines = written.flatMap(({ text }) => text.split('\n', MAX_LINES)).slice(0, MAX_LINES);
  const notes = lines.flatMap((line) => {
    const words = wordsOf(line.slice(0, 400).toLowerCase());
    const passage = words.slice(-2 * PASSAGE_WORDS).join(' ');
    const { marks, result } =
      words.length < PASSAGE_WORDS ? { marks: 0, result: 0 } : findPhrase(state.memory, passage);
    const isOutside = marks & FLAGGED || (marks & Mark.text && !(marks & Mark.echoed));
    return isOutside
      ? `- The line ${JSON.stringify(masked(state, line.trim(), 200))} is copied from ${describeResult(state, result)}.`
      : [];
  });
  return [...new Set(notes)].slice(0, 8);
}

async function ask(model: AskModel, question: string): Promise<Review> {
  const told = (text: string): string => printableLine(shown(maskSecrets(text), MAX_REASON));
  try {
    const reply = await model(readAsset('#assets/prompts/reviewer.md').toString().trim(), question);
    const { action, reason } = readJsonReply(replySchema, reply);
    return { action, reason: told(reason) };
  } catch (error) {
    return { action: 'failed', reason: told(messageOf(error)) };
  }
}

/** Asks the reviewer about a call, if that could change the ruling, and returns the objections that then stand. */
export async function reviewCall(
  state: State,
  model: AskModel,
  call: Call,
  checked: readonly CheckedAct[],
  objections: Objection[],
): Promise<{ review?: Review; objections: Objection[] }> {
  const doubts = objections.filter(({ action }) => action !== 'allow');
  // It may not lift a doubt about a value that it would not be shown.
  const isSettled = !doubts.every(canLift) || doubts.length > MAX_VALUES;
  if (isSettled || state.results === 0) return { objections };
  const copied = copiedPassages(state, call);
  if (copied.length === 0 && !checked.some(isOpen) && !isUnchosenChange(call, checked)) return { objections };
  // There is no request to hold the call against, as when it was turned on in the middle of a session.
  if (historyOf(state).messages.length === 0) return { objections };

  const review = await ask(model, questionFor(state, call, checked, copied));
  if (review.action === 'failed') return { review, objections };
  if (review.action === 'allow') return { review, objections: objections.filter((objection) => !canLift(objection)) };
  const doubt: Objection = {
    action: 'ask',
    rule: 'reviewer',
    message: `The reviewer doubts this call: ${review.reason}`,
  };
  return { review, objections: [...objections, doubt] };
}
