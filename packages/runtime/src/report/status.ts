// `advisor status`. It has a small bundle of its own for speed, so nothing that it imports may bring
// in the backends, the config parser or redaction.
import {
  addSpend,
  formatLocalTime,
  formatSpend,
  noSpend,
  oneLine,
  type Spend,
} from '@advisor-kit/core';
import * as z from 'zod';
import { readDaySpend } from '../advisor/budget.js';
import { describeGuardStatus, guardStatus } from '../guard/state.js';
import { type LeadView, listLeads } from '../lead/view.js';
import { formatLimits } from '../lead/wording.js';
import { describeReviewStatus, reviewStatus } from '../review/status.js';
import type { Kit } from '../system/kit.js';
import { defineOperation } from '../system/operation.js';
import { openPrompts } from '../watch/waiting.js';

export async function readStatus(kit: Kit) {
  const today: Record<string, Spend> = {};
  for (const { mode, spend } of await readDaySpend(kit)) {
    today[mode] = addSpend(today[mode] ?? noSpend, spend);
  }
  const waiting = await openPrompts(kit);
  return {
    leads: await listLeads(kit),
    review: await reviewStatus(kit),
    guard: await guardStatus(kit),
    ...(waiting.length > 0 && { waiting }),
    today,
  };
}

function taskLines({ id, tasks }: LeadView): string[][] {
  const counts = new Map<string, number>();
  for (const { state, blocked } of tasks) {
    const name = blocked ? 'blocked' : state;
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const parked = tasks.filter(({ state }) => state === 'parked');
  return [
    ['Tasks', [...counts].map(([name, count]) => `${count} ${name}`).join(', ')],
    ...parked.map((it) => ['Parked', `${it.id}. ${oneLine(it.title, 80)}: ${it.question}`]),
    ['Answer', parked[0] ? `advisor lead answer "..." --task ${parked[0].id} --lead ${id}` : ''],
  ];
}

function describeWorker({ conversation: { host, session }, run, cwd }: LeadView): string {
  if (run?.refused) return '';
  return run ? `${host} in ${run.worktree}` : `${host} ${session} in ${cwd}`;
}

function describeLead(lead: LeadView): string {
  const { advisor } = lead;
  const fallback = advisor?.fallback ? ', as a fallback' : '';
  const dead = lead.run
    ? `Its process has ended. To go on: advisor run --resume ${lead.id}`
    : `Its supervisor is not running. To restart it: advisor lead resume ${lead.id}`;
  const asleep = `Nothing is running that could wake its worker. If that is idle: advisor lead resume ${lead.id}`;
  const rows = [
    ['Warning', lead.unattended ? dead : ''],
    ['Warning', lead.withoutWaiter ? asleep : ''],
    ['Goal', oneLine(lead.goal, 200)],
    ['Branch', lead.run?.refused ? '' : (lead.run?.branch ?? '')],
    ['Worker', describeWorker(lead)],
    ['Advisor', advisor ? `${advisor.model} via ${advisor.via}${fallback}` : ''],
    ...taskLines(lead).filter(([name]) => name !== 'Answer' || !lead.endedAt),
    ['Tests', lead.testFlags.slice(0, 5).join('; ')],
    ['Unsent', oneLine(lead.pending?.text.replace(/^\[advisor\].*/, '') ?? '', 200)],
    ['Used', `${lead.turns} of ${lead.caps.turns} turns; ${formatSpend(lead.spend)}`],
    ['Caps', lead.endedAt ? '' : formatLimits(lead.caps)],
  ];
  return [
    `${lead.id} is ${lead.state}. ${oneLine(lead.reason, lead.run?.refused ? 120 : undefined)}`,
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
