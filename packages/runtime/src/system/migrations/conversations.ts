// Conversations, their backups and past leads all hold a lead, so they share these migrations.
import { type Fields, fieldsOf, type Migrations, unchanged } from './migration.js';

interface OldTask extends Fields {
  id: number;
  state: string;
  question?: string;
  answer?: string;
  answers?: string[];
  lastTry?: string;
}

interface OldLead extends Fields {
  state: string;
  reason: string;
  hold?: { cause: string; reason: string; until?: string; risks?: string[]; byDriver?: boolean };
  lastCheck?: string;
  tasks: OldTask[];
}

/** Version 2 stored sentences, which cannot be turned back into causes. They are kept as `stated`. */
function statusOf({ state, reason, hold, pausedBy = 'user', endedAt, startedAt }: OldLead) {
  const wait = hold && {
    cause: hold.byDriver ? 'driver' : 'stated',
    code: hold.cause,
    text: hold.reason,
    until: hold.until,
    risks: hold.risks,
  };
  const stated = { cause: 'stated', text: reason };
  if (state === 'leading') return { kind: state, activity: stated };
  if (state === 'held') return { kind: 'waiting', wait: wait ?? { ...stated, code: 'advisor' } };
  if (state !== 'paused') return { kind: state, at: endedAt ?? startedAt, why: stated };
  const why = { cause: 'stated', text: reason.replace(/ To go on: advisor lead resume$/, '') };
  return { kind: state, by: pausedBy, why, wait };
}

function migrateTask({ state, question = '', answer, answers = [], lastTry, ...task }: OldTask) {
  const { blocks, risks, failure, cause = risks ? 'risk' : 'question' } = task;
  const setback = { cause: 'stated', code: cause, text: question, blocks, risks, mark: failure };
  const earlier = answers.map((sentence) => {
    const [asked = '', ...text] = sentence.split("\nThe user's own answer: ");
    const question = asked.replace('You needed the user for this task: ', '');
    return { question, text: text.join('\n') };
  });
  const all = answer ? [...earlier, { question, text: answer }] : earlier;
  return {
    ...task,
    status: state === 'parked' ? { kind: state, setback } : { kind: state },
    answers: all.length > 0 ? all : undefined,
    riskCleared: answer ? true : undefined,
    lastTry: lastTry ? { cause: 'stated', code: 'stalled', text: lastTry } : undefined,
  };
}

function lastCheckOf(sentence: string) {
  const task = Number(/^(?:They passed for|For) Task (\d+)/.exec(sentence)?.[1]) || undefined;
  if (sentence.startsWith('They passed')) return { task, result: { result: 'passed' } };
  const [, command = '', summary = sentence, output = ''] =
    /^For .*?, `(.*)` (.*):\n.*\n([\s\S]*)\n.*$/.exec(sentence) ?? [];
  return { task, result: { result: 'failed', command, summary, output } };
}

function migrateLead(lead: OldLead) {
  const { stalledTurns, retries, failedChecks, tree, seenTools, nothingLeft, failing } = lead;
  const counters = { stalledTurns, retries, failedChecks, tree, seenTools, nothingLeft, failing };
  return {
    ...lead,
    status: statusOf(lead),
    progress: { ...counters, countedTurn: lead.weighed, advice: lead.said },
    openTurn: lead.open,
    riskyPatterns: [],
    lastCheck: lead.lastCheck ? lastCheckOf(lead.lastCheck) : undefined,
    tasks: lead.tasks.map(migrateTask),
  };
}

export function toStatusUnion({ lead, ...rest }: Fields): Fields {
  return { ...rest, lead: lead && migrateLead(lead as OldLead) };
}

/** A run has documents of its own since version 4. run/upgrade.ts makes them from this very file. */
const withoutRun = (data: Fields): Fields =>
  fieldsOf(data.lead).run ? { conversation: data.conversation, messages: 0, seenTurns: [] } : data;

export const migrations: Migrations = { 1: unchanged, 2: toStatusUnion, 3: withoutRun };

/** Backups began with the data of a conversation's version 2. */
export const backupMigrations: Migrations = { 1: toStatusUnion, 2: withoutRun };
