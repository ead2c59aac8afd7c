// Hands the dispatcher's message to the one delivery path, and reports back how it fared.
import { isAdvisorError } from '@advisor-kit/core';
import { supervisorRules as rules } from '@advisor-kit/core/rules/supervisor';
import type { Message } from '@advisor-kit/runtime/lead/state';
import { findLead } from '@advisor-kit/runtime/lead/view';
import { holdForDriver } from '@advisor-kit/runtime/session/events';
import { claimMessage, settleMessage } from '@advisor-kit/runtime/session/outbox';
import { checkDelivery, type Delivery, deliver } from '../deliver.js';
import { lettersOf } from '../proof.js';
import type { Look } from '../tracking.js';
import { judge, openingOf, type Reading, readingOf } from './reading.js';
import { conversationOf, lasted, type Supervision, save } from './supervision.js';

const continuesItself = new RegExp(rules.continuesItself);
const endedStates = ['interrupted', 'usage_limit', 'error'] as const;
/** Refusals that no look at the screen explains, and that waiting may not clear. */
const unexplained = new Set(['refused', 'frozen', 'blocked', 'locked']);

export const senderOf = ({ lead }: Supervision): string => `lead ${lead.id}`;

/** The verdict is about the handled turn, so any other end of the conversation makes it stale. */
async function isStillWanted(
  supervision: Supervision,
  { id }: Message,
  look: Look,
): Promise<boolean> {
  const lead = await findLead(supervision.kit, supervision.lead.conversation);
  if (lead?.id !== supervision.lead.id || lead.state !== 'leading' || lead.pending?.id !== id)
    return false;
  const reading = readingOf(look);
  const last = (await supervision.transcripts.bound(reading, supervision.record))?.last;
  return !reading.scrolled && judge(supervision.record.cursor, reading, last) === 'known';
}

/** Counts 1 once the transcript's newest turn is a later one that this text began. */
function counterOf({ record, transcripts }: Supervision, text: string) {
  const { session, cursor } = record;
  if (!session || !cursor.handled?.turn) return undefined;
  return async () => {
    const turn = (await transcripts.lastTurn(session))?.turn;
    const isNew = turn !== undefined && turn.id !== cursor.handled?.turn;
    return isNew && lettersOf(turn.prompt) === lettersOf(text) ? 1 : 0;
  };
}

const outgoing = (supervision: Supervision, message: Message, suggestion: boolean) => ({
  text: message.text,
  suggestion,
  receipt: { sender: senderOf(supervision), id: message.id },
  // The notice of the handled turn stays on screen after the lead goes on.
  accept: endedStates.filter((state) => state === supervision.record.cursor.handled?.state),
  waitMs: 0,
  stillWanted: (look: Look) => isStillWanted(supervision, message, look),
  countInTranscript: counterOf(supervision, message.text),
});

async function settle(
  supervision: Supervision,
  { id, text }: Message,
  delivery: Delivery,
): Promise<void> {
  const { kit, record } = supervision;
  const conversation = conversationOf(supervision);
  if (delivery.outcome === 'delivered') {
    const begun = { by: 'kit' as const, prompt: openingOf(text) };
    await save(supervision, { cursor: { ...record.cursor, begun } });
    await settleMessage(kit, conversation, id, 'delivered');
    if (delivery.warning) kit.warn(delivery.warning);
    supervision.refusals = 0;
    return;
  }
  const { code, message, remedy } = delivery.problem;
  if (delivery.outcome === 'unconfirmed') {
    await settleMessage(kit, conversation, id, 'unconfirmed', `${message} ${remedy}`);
    return;
  }
  await settleMessage(kit, conversation, id, 'unsent');
  if (!unexplained.has(code) || ++supervision.refusals < rules.refusals) return;
  supervision.refusals = 0;
  const reason = `The worker takes no message. ${message} Look at pane ${record.identity.pane}, then run \`advisor lead resume\`.`;
  await holdForDriver(kit, conversation, { cause: 'refused', reason });
}

async function attempt(
  supervision: Supervision,
  message: Message,
  suggestion: boolean,
): Promise<void> {
  const delivery = await deliver(
    supervision.herdr,
    supervision.worker,
    outgoing(supervision, message, suggestion),
  ).catch((problem: unknown): Delivery => {
    if (!isAdvisorError(problem) || problem.code !== 'agent_gone') throw problem;
    return { outcome: 'not_sent', problem };
  });
  await settle(supervision, message, delivery);
}

function mustWait(supervision: Supervision, { id }: Message, { screen }: Reading): boolean {
  const waited = lasted(supervision, 'message', `${id} ${supervision.refusals}`);
  if (supervision.refusals > 0) return waited < rules.refusalPauseSeconds * 1000;
  const goesOn =
    screen.state === 'usage_limit' && continuesItself.test(screen.history.at(-1) ?? '');
  return goesOn && waited < rules.continuesItselfSeconds * 1000;
}

export async function send(
  supervision: Supervision,
  pending: Message,
  reading: Reading,
): Promise<void> {
  if (mustWait(supervision, pending, reading)) return;
  const message = await claimMessage(supervision.kit, conversationOf(supervision), pending.id);
  if (!message) return;
  // A suggestion that the user's keys have dismissed is still the step that was chosen.
  const onScreen = message.kind === 'suggestion' && reading.screen.suggestion === message.text;
  await attempt(supervision, message, onScreen);
}

/** Finishes what a supervisor left half done. The receipt knows which keys were pressed. */
export async function recover(supervision: Supervision, message: Message): Promise<void> {
  const suggestion = message.kind === 'suggestion';
  const outcome = await checkDelivery(
    supervision.herdr,
    supervision.worker,
    outgoing(supervision, message, suggestion),
  );
  if (outcome !== 'not_sent') return attempt(supervision, message, suggestion);
  await settleMessage(supervision.kit, conversationOf(supervision), message.id, 'unsent');
}
