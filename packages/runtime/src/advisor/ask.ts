import type { Pairing } from '@advisor-kit/core/pairing';
import type { Settings } from '@advisor-kit/core/settings';
import { fenced, keepEnds } from '@advisor-kit/core/text';
import type { ZodType } from 'zod';
import type { Kit } from '../system/kit.js';
import { addCall } from './backend.js';
import {
  type Advisor,
  type AdvisorCall,
  type CallFacts,
  type CallFailure,
  type CallResult,
  callAdvisor,
} from './call.js';
import { type AdvisorPreference, chooseAdvisor } from './choose.js';
import { describeReads } from './file-tools.js';
import { portableSchema, type ReplyFormat, readReply } from './reply.js';
import { recordAnswer, recordFailure } from './track-record.js';

/**
 * Calls `first` or the paired advisor, and after a usage limit or a refused log-in each model that
 * the pairing offers in its place. `pairingNotice` gives what the user should then hear.
 */
export async function callWithFallback(
  kit: Kit,
  settings: Settings,
  preference: AdvisorPreference,
  call: (advisor: Pairing) => Promise<CallResult>,
  first?: Pairing,
): Promise<{ asked: Pairing; result: CallResult }> {
  const tried: Pairing[] = [];
  let refused: string | undefined;
  for (let asked = first ?? (await chooseAdvisor(kit, settings, preference)); ; ) {
    tried.push(asked);
    const result = await call(asked);
    const code = result.ok ? undefined : result.failure.code;
    if (code !== 'usage_limit' && code !== 'auth') return { asked, result };
    if (code === 'auth') refused = asked.via;
    const spare = await chooseAdvisor(kit, settings, { ...preference, refused });
    const isTried = tried.some(({ via, model }) => via === spare.via && model === spare.model);
    if (isTried || spare.via === refused) return { asked, result };
    asked = spare;
  }
}

export interface Question<T>
  extends Omit<AdvisorCall, 'session' | 'schema'>,
    AdvisorPreference,
    ReplyFormat<T> {
  /** Asked in place of the one that the pairing would choose. */
  advisor?: Advisor;
  /** Hears of each reply that is turned down. */
  onRefused?(fault: string, reply?: string): Promise<void>;
}

/** `usage`, `durationMs` and `reads` cover both calls, where there were two. */
export type Answer<T> = CallFacts & ({ ok: true; value: T } | { ok: false; failure: CallFailure });

/** What was wrong with a reply, where the model could do better if it were told. */
interface Refusal {
  fault: string;
  reply?: string;
}

const quotedCharacters = 8000;

/** No conversation is kept, so the reply is quoted: a warning in it must not be lost. */
const correctionFor = ({ fault, reply }: Refusal, schema: ZodType) =>
  [
    `Your last reply could not be used. ${fault}`,
    ...(reply ? [`It was:\n${fenced(keepEnds(reply, quotedCharacters))}`] : []),
    'Answer again, with one JSON object that holds all you have to say, and no other text.',
    `It must fit this JSON Schema: ${JSON.stringify(portableSchema(schema))}`,
  ].join('\n');

async function askOnce<T>(
  kit: Kit,
  settings: Settings,
  question: Question<T>,
  changes?: Pick<AdvisorCall, 'prompt'>,
): Promise<{ answer: Answer<T>; refusal?: Refusal }> {
  const call = (advisor: Advisor) =>
    callAdvisor(kit, settings, advisor, { ...question, ...changes });
  const result = question.advisor
    ? await call(question.advisor)
    : (await callWithFallback(kit, settings, question, call)).result;
  if (!result.ok) {
    const { code, message, resetsAt } = result.failure;
    const mayRetry = code === 'empty_reply' && !resetsAt;
    return { answer: result, refusal: mayRetry ? { fault: message } : undefined };
  }
  const { text, ...made } = result;
  const reading = readReply(question, text, `${question.brief}\n${question.prompt}`);
  if ('value' in reading) return { answer: { ...made, value: reading.value } };
  const failure = {
    code: 'unreadable_reply',
    message: `The advisor's reply cannot be read. ${reading.fault}`,
    remedy: 'Ask again, or choose another model with --model or `advisor config set model`.',
  };
  return { answer: { ...made, ok: false, failure }, refusal: { ...reading, reply: text } };
}

/**
 * The one way to get a structured answer. It sends the schema, validates the reply, and asks once
 * more if that fails. A second invalid reply is the failure `unreadable_reply`.
 */
export async function ask<T>(
  kit: Kit,
  settings: Settings,
  question: Question<T>,
): Promise<Answer<T>> {
  let { answer, refusal } = await askOnce(kit, settings, question);
  if (refusal) {
    await question.onRefused?.(refusal.fault, refusal.reply);
    const first = answer;
    const correction = correctionFor(refusal, question.schema);
    ({ answer, refusal } = await askOnce(kit, settings, question, {
      prompt: [question.prompt, describeReads(first.reads), correction]
        .filter(Boolean)
        .join('\n\n'),
    }));
    answer = {
      ...answer,
      usage: addCall(first.usage, answer),
      durationMs: first.durationMs + answer.durationMs,
      reads: [...first.reads, ...answer.reads],
    };
  }
  if (answer.ok) await recordAnswer(kit, answer.advisor, question.mode);
  if (answer.ok || !refusal) return answer;

  await question.onRefused?.(refusal.fault, refusal.reply);
  // `callAdvisor` has counted every other failure, and a reply that cannot be read costs as much.
  if (question.byHand || answer.failure.code !== 'unreadable_reply') return answer;
  const failure = await recordFailure(kit, answer.advisor, question.mode, answer.failure);
  return { ...answer, failure };
}
