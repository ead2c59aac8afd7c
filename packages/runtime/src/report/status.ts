// `advisor status`. It has a small bundle of its own for speed, so nothing that it imports may bring
// in the backends, the config parser or redaction.
import {
  addSpend,
  formatDuration,
  formatLocalTime,
  formatSpend,
  noSpend,
  oneLine,
  type Spend,
} from '@advisor-kit/core';
import * as z from 'zod';
import { readDaySpend } from '../advisor/budget.js';
import { describeGuardStatus, guardStatus } from '../guard/state.js';
import { type LeadView, listedDays, listLeads } from '../lead/view.js';
import { formatLimits, stateName } from '../lead/wording.js';
import { describeReviewStatus, reviewStatus } from '../review/status.js';
import { endOf } from '../run/state.js';
import {
  isRunView,
  listRuns,
  type RunView,
  runStateName,
  viewOfRun,
  workerLine,
} from '../run/view.js';
import type { Kit } from '../system/kit.js';
import { defineOperation } from '../system/operation.js';
import { openPrompts } from '../watch/waiting.js';

/** Those that have not ended, or have lately, oldest first. */
async function listRunsAndLeads(kit: Kit): Promise<(LeadView | RunView)[]> {
  const since = new Date(kit.now().getTime() - listedDays * 86_400_000).toISOString();
  const runs = (await listRuns(kit)).filter((run) => (endOf(run) ?? since) >= since);
  const views = await Promise.all(runs.map((run) => viewOfRun(kit, run)));
  const all = [...views, ...(await listLeads(kit))];
  return all.sort((a, b) => a.startedAt.localeCompare(b.startedAt));
}

export async function readStatus(kit: Kit) {
  const today: Record<string, Spend> = {};
  for (const { mode, spend } of await readDaySpend(kit)) {
    today[mode] = addSpend(today[mode] ?? noSpend, spend);
  }
  const waiting = await openPrompts(kit);
  return {
    leads: await listRunsAndLeads(kit),
    review: await reviewStatus(kit),
    guard: await guardStatus(kit),
    ...(waiting.length > 0 && { waiting }),
    today,
  };
}

const shownParked = 5;

function taskRows({ tasks }: LeadView | RunView, answer = ''): string[][] {
  const counts = new Map<string, number>();
  for (const { state, blocked } of tasks) {
    const name = blocked ? 'blocked' : state;
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const parked = tasks.filter(({ state }) => state === 'parked');
  const more = parked.length - shownParked;
  return [
    ['Tasks', [...counts].map(([name, count]) => `${count} ${name}`).join(', ')],
    ...parked
      .slice(0, shownParked)
      .map((it) => ['Parked', `${it.id}. ${oneLine(it.title, 80)}: ${it.question}`]),
    ['Parked', more > 0 ? `${more} more: advisor report` : ''],
    ['Answer', answer],
  ];
}

function rowsOfRun(view: RunView): string[][] {
  const { run, conversation, workers, next } = view;
  if (run.refused) return [];
  const took = (since: string) => formatDuration(Date.now() - Date.parse(since));
  return [
    ['Branch', run.branch],
    ['Worker', `${conversation.host}, ${run.sandbox ? 'in a sandbox' : 'with no sandbox'}`],
    ...workers.map((it) => [
      `Slot ${it.slot}`,
      `${oneLine(workerLine(it), 160)} · ${took(it.since)}`,
    ]),
    ...taskRows(view, next.answer),
  ];
}

function rowsOfLead(lead: LeadView): string[][] {
  const { id, conversation, cwd, tasks, endedAt } = lead;
  const asking = endedAt ? undefined : tasks.find(({ state }) => state === 'parked');
  const dead = `Its supervisor is not running. To restart it: advisor lead resume ${id}`;
  const asleep = `Nothing is running that could wake its worker. If that is idle: advisor lead resume ${id}`;
  return [
    ['Warning', lead.unattended ? dead : ''],
    ['Warning', lead.withoutWaiter ? asleep : ''],
    ['Worker', `${conversation.host} ${conversation.session} in ${cwd}`],
    ...taskRows(lead, asking && `advisor lead answer "..." --task ${asking.id} --lead ${id}`),
    ['Unsent', oneLine(lead.pending?.text.replace(/^\[advisor\].*/, '') ?? '', 200)],
  ];
}

function describeLead(lead: LeadView | RunView): string {
  const { advisor } = lead;
  const fallback = advisor?.fallback ? ', as a fallback' : '';
  const rows = [
    ['Goal', oneLine(lead.goal, 200)],
    ...(isRunView(lead) ? rowsOfRun(lead) : rowsOfLead(lead)),
    ['Tests', lead.testFlags.slice(0, 5).join('; ')],
    ['Advisor', advisor ? `${advisor.model} via ${advisor.via}${fallback}` : ''],
    ['Used', `${lead.turns} of ${lead.caps.turns} turns; ${formatSpend(lead.spend)}`],
    ['Caps', lead.endedAt ? '' : formatLimits(lead.caps)],
  ];
  const isRefused = isRunView(lead) && lead.run.refused;
  return [
    `${lead.id} is ${isRunView(lead) ? runStateName(lead.state) : stateName(lead.state)}. ${oneLine(lead.reason, isRefused ? 120 : undefined)}`,
    ...rows.flatMap(([name = '', text]) => (text ? [`  ${name.padEnd(8)} ${oneLine(text)}`] : [])),
  ].join('\n');
}

function render(now: Awaited<ReturnType<typeof readStatus>>): string {
  const { leads, review, guard, waiting = [], today } = now;
  const spend = Object.entries(today).map(
    ([mode, used]) => `  ${mode.padEnd(8)} ${formatSpend(used)}`,
  );
  return [
    ...(leads.length > 0 ? leads.map(describeLead) : ['No run or lead is active.']),
    describeReviewStatus(review),
    ...waiting.map(({ since, text }) => `${oneLine(text)} Since ${formatLocalTime(since)}.`),
    ...describeGuardStatus(guard),
    spend.length > 0
      ? ["The advisor's use today:", ...spend].join('\n')
      : 'The advisor has not been called today.',
  ].join('\n\n');
}

export const status = defineOperation({
  command: 'status',
  summary: "Show each run or lead and what it waits for, review's state, and today's spend",
  input: z.object({}),
  tool: { name: 'status', readOnly: true },
  run: (_, kit) => readStatus(kit),
  render,
});

export const operations = [status];
