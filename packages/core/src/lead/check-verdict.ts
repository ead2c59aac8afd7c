import type { Turn } from '../turn/index.js';
import { citedNumbers, listedItems } from './offers.js';
import type { Lead, Verdict } from './state.js';
import { isUnfinished } from './tasks.js';
import { bareWord, triggerFault } from './triggers.js';
import { type Reading, readVerdict } from './verdict.js';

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
