import { oneLine } from '@advisor-kit/core';
import { actionNames, actionRules } from '@advisor-kit/core/lead/rules';
import { raisedNoteSchema, readNotes } from '@advisor-kit/core/notes';
import {
  answerIn,
  type Fields,
  fieldsOf,
  firstText,
  isNull,
  nextJson,
  textOf,
} from '@advisor-kit/core/reply';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Turn } from '@advisor-kit/core/turn';
import * as z from 'zod';
import { citedNumbers, listedItems } from './offers.js';
import { riskIds } from './risks.js';
import type { Lead, Task, Verdict } from './state.js';
import { isUnfinished, taskNamed } from './tasks.js';
import { bareWord, triggerFault } from './triggers.js';

/** A verdict, or the sentence that tells the advisor what was wrong with its reply. */
export type Reading = { verdict: Verdict } | { fault: string };

/** What the advisor is asked for. `readVerdict` takes more. */
export const verdictReplySchema = z.object({
  action: z.enum(actionNames),
  text: z.string().optional(),
  reason: z.string(),
  task: z.int().optional(),
  blocks: z.array(z.int()).optional(),
  notes: z.array(raisedNoteSchema).optional(),
  risk: z.enum(riskIds).optional(),
  accepts: z.array(z.object({ flag: z.string(), reason: z.string() })).optional(),
  subject: z.string().optional(),
});

export const noReason = 'No reason was given.';

const maxCandidates = 200;

/** Every whole object with an action, wherever it stands: in prose, a list or a wrapper. */
function objectsWithAction(text: string): Fields[] {
  const found: Fields[] = [];
  for (let tries = 0, json = nextJson(text); json && tries < maxCandidates; tries++) {
    const fields = json.end === undefined ? undefined : fieldsOf(json.value);
    const hasAction = typeof fields?.action === 'string';
    if (hasAction) found.push(fields);
    json = nextJson(text, (hasAction && json.end) || json.start + 1);
  }
  return found;
}

const bare = (name: string) => name.toLowerCase().replace(/[ _-]/g, '');
const oneOf = <Name extends string>(names: readonly Name[], value: unknown) =>
  names.find((name) => bare(name) === bare(textOf(value) ?? ''));
const actionOf = ({ action }: Fields) => oneOf(actionNames, action);

/** The fields that any verdict may carry. Each is left out when it says nothing. */
function extrasOf({ notes, risk, accepts, subject }: Fields): Partial<Verdict> {
  const raised = readNotes(
    z
      .array(raisedNoteSchema)
      .safeParse(JSON.parse(JSON.stringify(notes ?? []), (_, it) => it ?? undefined)).data,
  );
  const limit = leadRules.limits.reason;
  const accepted = [accepts].flat().flatMap((item) => {
    const fields = fieldsOf(item) ?? {};
    const [flag, reason] = [firstText(fields, ['flag', 'file', 'path']), textOf(fields.reason)];
    return flag && reason ? { flag: oneLine(flag, limit), reason: oneLine(reason, limit) } : [];
  });
  return {
    ...(raised.length > 0 && { notes: raised }),
    // A risk under a name of the advisor's own must still hold.
    ...(!isNull(risk) && { risk: oneOf(riskIds, [risk].flat()[0]) ?? 'irreversible' }),
    ...(accepted.length > 0 && { accepts: accepted }),
    ...(textOf(subject) && { subject: oneLine(textOf(subject) ?? '', limit) }),
  };
}

function toVerdict(fields: Fields, tasks: readonly Task[]): Reading {
  const action = actionOf(fields);
  if (!action) return { fault: `"${oneLine(String(fields.action), 40)}" is not an action.` };
  const text = typeof fields.text === 'number' ? `${fields.text}` : textOf(fields.text);
  const { needs } = actionRules[action];
  const { limits } = leadRules;
  if (needs.includes('text') && !text) return { fault: `${action} needs a text.` };
  if (text && text.length > limits.text) {
    return { fault: `The text is longer than ${limits.text} characters.` };
  }
  const reason = oneLine(textOf(fields.reason) || text || noReason, limits.reason);
  const verdict = { action, text, reason, ...extrasOf(fields) };
  if (!needs.includes('task')) return { verdict };

  const inHand = tasks.find(({ state }) => state === 'active')?.id;
  const task = isNull(fields.task) ? inHand : taskNamed(fields.task, tasks);
  const blocks = [fields.blocks ?? []].flat().map((value) => taskNamed(value, tasks, true) ?? 0);
  return { verdict: { ...verdict, task, ...(action === 'park' && { blocks }) } };
}

/** Reads the advisor's reply. Two verdicts that disagree are a fault: neither is guessed at. */
export function readVerdict(reply: string, tasks: readonly Task[] = []): Reading {
  if (reply.length > leadRules.limits.verdict) return { fault: 'The reply is far too long.' };
  const objects = objectsWithAction(answerIn(reply).text);
  const known = objects.filter(actionOf);
  const readings = (known.length > 0 ? known : objects).map((fields) => toVerdict(fields, tasks));
  const gists = readings.map((it) =>
    'verdict' in it ? JSON.stringify({ ...it.verdict, reason: '' }) : it.fault,
  );
  if (new Set(gists).size > 1) return { fault: 'The reply holds more than one verdict.' };
  return readings.at(-1) ?? { fault: 'The reply holds no JSON object with an action.' };
}

type Listing = Pick<Lead, 'taskFile' | 'tasks'>;

function citationFault(text: string, turn: Turn, { tasks }: Listing): string | undefined {
  const listed = new Set([
    ...listedItems(turn.reply).map(({ label }) => label),
    ...citedNumbers(turn.reply),
    ...(turn.reply.match(/(?<=#)\d{1,4}\b/g) ?? []).map(Number),
    ...tasks.filter(({ state }) => state === 'active').map(({ id }) => id),
  ]);
  const missing = citedNumbers(text).find((number) => !listed.has(number));
  return missing === undefined ? undefined : `The worker's last message lists no task ${missing}.`;
}

function listFault({ action, task, blocks = [] }: Verdict, lead: Listing): string | undefined {
  if (lead.tasks.length === 0) return `${action} needs the user's task list, and there is none.`;
  const named = lead.tasks.find(({ id }) => id === task);
  if (!named) return `${action} needs "task": the number of a task in the user's list.`;
  if (!isUnfinished(named) || named.state === 'parked') {
    return `Task ${task} is ${named.state} already.`;
  }
  if (action === 'finished' && named.state !== 'active') {
    return `Task ${task} is not in hand, so it cannot be finished. Leave "task" out to mean the task in hand.`;
  }
  const unknown = blocks.some((blocked) => !lead.tasks.some(({ id }) => id === blocked));
  return unknown ? `"blocks" may hold only numbers of tasks in the user's list.` : undefined;
}

function faultOf(verdict: Verdict, turn: Turn, lead: Listing): string | undefined {
  const { action, text = '' } = verdict;
  if (action === 'trigger') return triggerFault(turn.reply, bareWord(text));
  if (action === 'tasks') return citationFault(text, turn, lead);
  if (action === 'finished' || action === 'park') return listFault(verdict, lead);
  if (action === 'suggestion' && !turn.suggestion?.trim()) return 'No suggestion is on screen.';
  return undefined;
}

/** The advisor's reply as a verdict that fits this turn, or what is wrong with it. */
export function checkedVerdict(reply: string, turn: Turn, lead: Listing): Reading {
  const reading = readVerdict(reply, lead.tasks);
  const fault = 'verdict' in reading && faultOf(reading.verdict, turn, lead);
  return fault ? { fault } : reading;
}
