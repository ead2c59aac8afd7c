import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { badInput, oneLine } from '@advisor-kit/core';
import type { LeadView } from '../lead/view.js';
import { endOf, isRefused, type Run } from '../run/state.js';
import { type RunView, viewOfRun } from '../run/view.js';
import { readJournal } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';
import type { LivePage } from './details.js';

export interface ReportRequest {
  run?: string;
  /** A length such as `8h`, or a local date and time. */
  since?: string;
  /** Adds what only the page shows of a run's tasks, such as their diffs. */
  details?: boolean;
  /** For the live page, which is not passed on, and has the details of its `open` tasks alone. */
  live?: LivePage;
}

export interface Scope {
  lead?: LeadView | RunView;
  /** Undefined outside a repository, where a period covers every project. */
  project?: string;
  from: string;
  to: string;
}

/** The period of a report when no lead has run. */
export const defaultHours = 24;

const minutesIn: Record<string, number> = { m: 1, h: 60, d: 1440, w: 10_080 };
const longestMs = 366 * 86_400_000;

function localTime(text: string): number {
  const [, day, time = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d\S*))?$/.exec(text) ?? [];
  // Date reads the 31st of a short month as the next month's 1st.
  return day && new Date(day).toJSON()?.startsWith(day) ? Date.parse(`${day}T${time}`) : Number.NaN;
}

function readSince(text: string, now: Date): string {
  const [, amount, unit = ''] =
    /^(\d+(?:\.\d+)?) ?(m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)$/i.exec(text) ?? [];
  const minutes = Number(amount) * (minutesIn[unit.charAt(0).toLowerCase()] ?? 0);
  const age = amount ? minutes * 60_000 : now.getTime() - localTime(text);
  if (age > 0 && age <= longestMs) return new Date(now.getTime() - age).toISOString();
  throw badInput(
    'bad_input',
    `--since "${oneLine(text, 60)}" is not a time in the past year.`,
    'Write a length such as 90m, 8h or 2d, or a time such as "2026-03-01 18:00".',
  );
}

/** A lead or a run. Only the chosen run has its tasks read. */
type Choice = Pick<LeadView, 'id' | 'cwd' | 'startedAt' | 'endedAt'> &
  ({ lead: LeadView } | { run: Run });

function requireLead(leads: Choice[], id: string): Choice {
  const lead = leads.find((it) => [id, `lead-${id}`, `run-${id}`].includes(it.id));
  if (lead) return lead;
  const known = leads.map((it) => it.id).reverse();
  throw badInput(
    'unknown_run',
    `No stored run or lead is called "${oneLine(id, 60)}".`,
    known.length > 0 ? `The latest are: ${known.slice(0, 10).join(', ')}` : 'Leave out the id.',
  );
}

/** Undefined when this project has newer work to tell than any lead of its own. */
async function latestLead(kit: Kit, leads: Choice[], project: string, since: string) {
  const isRecent = ({ endedAt }: Choice) => endedAt === undefined || endedAt >= since;
  const own = leads.filter(({ cwd }) => projectRoot(cwd) === project);
  const current = own.findLast(isRecent);
  if (current || leads.length === 0) return current;
  const work = await readJournal(kit, { project, since });
  if (work.some(({ mode }) => mode !== 'install' && mode !== 'lead')) return undefined;
  return own.at(-1) ?? leads.findLast(isRecent);
}

export async function scopeOf(
  kit: Kit,
  stored: { leads: LeadView[]; runs: Run[] },
  { run, since }: ReportRequest,
): Promise<Scope> {
  if (run !== undefined && since !== undefined) {
    throw badInput('bad_input', 'An id and --since exclude each other.', 'Pass one of them.');
  }
  const now = kit.now();
  const here = projectRoot(kit.cwd);
  const from = readSince(since ?? `${defaultHours}h`, now);
  const leads: Choice[] = [
    ...stored.leads.map((lead) => ({ ...lead, lead })),
    ...stored.runs.map((it) => ({ ...it, endedAt: endOf(it), run: it })),
  ].sort((a, b) => a.startedAt.localeCompare(b.startedAt));
  const named = run === undefined ? undefined : requireLead(leads, run);
  const started = leads.filter((it) => !('run' in it && isRefused(it.run)));
  const chosen =
    since === undefined ? (named ?? (await latestLead(kit, started, here, from))) : undefined;
  if (chosen) {
    const lead = 'run' in chosen ? await viewOfRun(kit, chosen.run) : chosen.lead;
    const to = lead.endedAt ?? now.toISOString();
    return { lead, project: projectRoot(lead.cwd), from: lead.startedAt, to };
  }
  return {
    project: existsSync(join(here, '.git')) ? here : undefined,
    from,
    to: now.toISOString(),
  };
}
