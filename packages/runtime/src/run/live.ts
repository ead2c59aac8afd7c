// A run's progress: its journal as it grows and, in a terminal, a line for each worker below that.
import { styleText } from 'node:util';
import {
  formatDuration,
  formatLocalTime,
  formatSpend,
  noSpend,
  oneLine,
  plainText,
} from '@advisor-kit/core';
import { followJournal, type JournalEntry } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import type { StoredRun } from './state.js';
import { hanging } from './summary.js';
import {
  countOutcomes,
  outcomeOfTask,
  type RunView,
  spendOfRun,
  viewOfStored,
  workerLine,
} from './view.js';

type Colour = 'green' | 'yellow' | 'red' | 'cyan' | 'dim';
type Mark = [sign: string, colour: Colour];

const marks: Partial<Record<string, Mark>> = {
  task_committed: ['✓', 'green'],
  task_unchanged: ['=', 'yellow'],
  task_skipped: ['=', 'dim'],
  task_carried: ['+', 'dim'],
  task_parked: ['■', 'yellow'],
  task_removed: ['-', 'dim'],
  task_dropped: ['-', 'dim'],
  task_rolled_back: ['↩', 'dim'],
  task_returned: ['↺', 'yellow'],
  task_conflict: ['↺', 'yellow'],
  task_escalated: ['↑', 'yellow'],
  check_failed: ['✗', 'red'],
  check_flaky: ['~', 'yellow'],
  commit_refused: ['✗', 'red'],
  call_failed: ['!', 'red'],
  worker_retried: ['!', 'red'],
  overage: ['$', 'red'],
  advisor: ['·', 'dim'],
  branch_moved: ['·', 'dim'],
  branch_reviewed: ['·', 'dim'],
  resumed: ['·', 'dim'],
  paused: ['·', 'yellow'],
};
const outcomeColours = {
  done: 'green',
  unchanged: 'yellow',
  parked: 'red',
  dropped: 'dim',
  open: 'dim',
} as const;
const frames = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const frameMs = 250;
const barCells = 24;

function lineOf(entry: JournalEntry): [Mark, string] | undefined {
  const { mode, event, text, task, data } = entry;
  if (event === 'task_active') return [['▸', 'cyan'], `Task ${task}: ${data.title}`];
  if (mode === 'guard') return [['⊘', 'red'], `Guard: ${text}`];
  if (mode === 'watch' && event === 'note') return [['»', 'yellow'], `Watch: ${text}`];
  // A wait that does not end by itself ends the run, whose last lines give the reason.
  if (event === 'hold' && data.until) return [['…', 'yellow'], text];
  if (event === 'decision' && data.text && data.action !== 'park')
    return [['»', 'dim'], `Advisor: ${data.text}`];
  const mark = marks[event];
  return mark && [mark, text];
}

const timeSince = (start: number) => formatDuration(Math.round((Date.now() - start) / 1000) * 1000);

/** Plain lines in a pipe. It reads no keys, so Ctrl-C stays a signal. */
export function openLiveView(kit: Kit) {
  const stream = kit.json ? process.stderr : process.stdout;
  const isLive = stream.isTTY && kit.env.TERM !== 'dumb';
  const paint = (colour: Colour, text: string) =>
    isLive && stream.hasColors(kit.env) ? styleText(colour, text, { validateStream: false }) : text;
  const cut = (text: string, taken: number) =>
    oneLine(text, Math.max(10, (stream.columns || 80) - taken - 1));
  const openedAt = Date.now();
  let activity = { text: '', since: openedAt };
  let stored: StoredRun | undefined;
  let spend = noSpend;
  let refresh = async () => {};
  let refreshing: Promise<void> | undefined;
  let drawn = 0;
  // The run goes on when nobody reads: a closed pipe, or a terminal that is gone.
  stream.on('error', () => {});

  function busyLine(text: string, since: number): string {
    const took = timeSince(since);
    const frame = frames[Math.floor(Date.now() / frameMs) % frames.length] ?? '';
    return `${paint('cyan', frame)} ${cut(text, took.length + 4)}  ${paint('dim', took)}`;
  }

  function progressLine({ tasks }: RunView): string {
    const outcomes = tasks.flatMap((task) => outcomeOfTask(task) ?? []);
    const cells = Math.min(barCells, outcomes.length);
    const bar = Array.from({ length: cells }, (_, at) => {
      const outcome = outcomes[Math.floor((at * outcomes.length) / cells)] ?? 'open';
      return paint(outcomeColours[outcome], outcome === 'open' ? '░' : '█');
    });
    const totals = [countOutcomes(outcomes).join(', '), formatSpend(spend), timeSince(openedAt)];
    return `${bar.join('')} ${cut(totals.join(' · '), cells + 1)}`;
  }

  function statusLines(): string[] {
    const own = activity.text ? [busyLine(activity.text, activity.since)] : [];
    if (!stored) return own;
    const view = viewOfStored(kit, stored, { spend, isAlive: true });
    // Rows that have scrolled off the screen could not be erased.
    const room = Math.max(1, (stream.rows || 24) - 4);
    const workers = view.workers
      .slice(0, room)
      .map((worker) => busyLine(workerLine(worker), Date.parse(worker.since)));
    return ['', ...(workers.length > 0 ? workers : own), progressLine(view)];
  }

  /** Lines are not wrapped while the status is drawn, so each takes one row, however wide it is. */
  function write(text: string, status = isLive ? statusLines() : []): void {
    const erase = '\x1b[F\x1b[2K'.repeat(drawn);
    const rows = status.length > 0 ? `\x1b[?7l${status.join('\n')}\n\x1b[?7h` : '';
    drawn = status.length;
    if (erase || text || rows) stream.write(`${erase}${text}${rows}`);
  }

  function textOf(entry: JournalEntry): string {
    const [[sign, colour] = [], said] = lineOf(entry) ?? [];
    if (!sign || !colour || !said) return '';
    // With several workers, the line above does not tell whose this one is.
    const isUnclear = stored?.run.jobs !== 1 && entry.task && !said.startsWith('Task ');
    const text = oneLine(isUnclear ? `Task ${entry.task}: ${said}` : said, 400);
    const time = formatLocalTime(entry.at).slice(11);
    return `${paint('dim', time)} ${paint(colour, sign)} ${hanging(11, text, stream)}\n`;
  }

  const timer = setInterval(() => {
    if (isLive) write('');
    // A refresh that fails is tried again, and the run itself reports a store that is broken.
    refreshing ??= refresh()
      .catch(() => {})
      .finally(() => {
        refreshing = undefined;
      });
  }, frameMs).unref();

  return {
    print: (text: string) => write(`${plainText(text)}\n`),
    warn: (text: string) => (isLive ? write(`${plainText(text)}\n`) : kit.warn(text)),
    progress(text: string): void {
      if (text !== activity.text) activity = { text, since: Date.now() };
    },
    /** Shows the run from now on. `live` is the object that the engine keeps changing. */
    async follow(live: StoredRun): Promise<void> {
      const newEntries = await followJournal(kit, { run: live.run.id });
      stored = live;
      activity.text = '';
      refresh = async () => {
        const entries = await newEntries();
        if (entries.length === 0) return;
        if (isLive) spend = await spendOfRun(kit, live.run.id);
        write(entries.map(textOf).join(''));
      };
    },
    async close(): Promise<void> {
      clearInterval(timer);
      await refreshing;
      await refresh();
      write('', []);
    },
  };
}
