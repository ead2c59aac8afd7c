// A run's journal as it grows: plain lines in a pipe, and in a terminal a status under them that is
// drawn again and again. It reads no keys, so Ctrl-C stays a signal.
import { styleText } from 'node:util';
import {
  formatDuration,
  formatLocalTime,
  formatSpend,
  oneLine,
  plainText,
} from '@advisor-kit/core';
import { taskOutcomes } from '@advisor-kit/core/run';
import type { Conversation } from '@advisor-kit/core/turn';
import type { Kit } from '@advisor-kit/runtime';
import {
  type JournalEntry,
  listSegments,
  readJournal,
  segmentPath,
} from '@advisor-kit/runtime/journal';
import { findLead, type LeadView } from '@advisor-kit/runtime/lead';
import { stampOf } from '@advisor-kit/runtime/store';
import { hanging } from './text.js';

type Colour = 'green' | 'yellow' | 'red' | 'cyan' | 'dim';
type Mark = [sign: string, colour: Colour];

const marks: Record<string, Mark> = {
  task_active: ['▸', 'cyan'],
  task_committed: ['✓', 'green'],
  task_unchanged: ['=', 'yellow'],
  task_parked: ['■', 'yellow'],
  task_removed: ['-', 'dim'],
  task_rolled_back: ['↩', 'dim'],
  task_returned: ['↺', 'yellow'],
  task_escalated: ['↑', 'yellow'],
  check_failed: ['✗', 'red'],
  commit_refused: ['✗', 'red'],
  call_failed: ['!', 'red'],
  worker_retried: ['!', 'red'],
  overage: ['$', 'red'],
  advisor: ['·', 'dim'],
  resumed: ['·', 'dim'],
  paused: ['·', 'yellow'],
};
const stateColours = { done: 'green', unchanged: 'yellow', parked: 'red', open: 'dim' } as const;
const frames = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const frameMs = 250;
/** Spend changes without a line in the journal. */
const looksForSpend = 8;
const barCells = 24;

function lineOf({ mode, event, text, data = {} }: JournalEntry): [Mark, string] | undefined {
  const mark = marks[event];
  if (event === 'task_active' && mark) return [mark, `Task ${data.task}: ${data.title}`];
  if (mark) return [mark, text];
  // A hold that does not lift by itself ends the run, whose last lines give it.
  if (event === 'hold' && mode === 'lead') return data.until ? [['…', 'yellow'], text] : undefined;
  if (event === 'decision' && data.text && data.action !== 'park')
    return [['»', 'dim'], `Advisor: ${data.text}`];
  if (mode === 'watch' && event === 'note') return [['»', 'yellow'], `Watch: ${text}`];
  return mode === 'guard' && event !== 'call' ? [['⊘', 'red'], `Guard: ${text}`] : undefined;
}

/** Each call gives the run's entries since the last. The worker's hooks write some of them. */
function followJournal(kit: Kit, run: string): () => Promise<JournalEntry[]> {
  let since = kit.now().toISOString();
  let seenAtSince = 0;
  let stamp = '';
  return async () => {
    const [newest = 1] = await listSegments(kit);
    const before = stamp;
    stamp = stampOf([segmentPath(kit, newest)]);
    if (stamp === before) return [];
    const entries = await readJournal({ ...kit, warn() {} }, { run, since });
    const fresh = entries.slice(seenAtSince);
    since = entries.at(-1)?.at ?? since;
    seenAtSince = entries.filter(({ at }) => at === since).length;
    return fresh;
  };
}

export function openLiveView(kit: Kit) {
  const stream = kit.json ? process.stderr : process.stdout;
  const isLive = stream.isTTY && kit.env.TERM !== 'dumb';
  const paint = (colour: Colour, text: string) =>
    isLive && stream.hasColors(kit.env) ? styleText(colour, text, { validateStream: false }) : text;
  const openedAt = Date.now();
  let activity = { text: '', since: openedAt };
  let lead: LeadView | undefined;
  let look = async () => {};
  let looking = Promise.resolve();
  let drawn = 0;
  // The night goes on when nobody reads: a closed pipe, or a terminal that is gone.
  stream.on('error', () => {});

  function statusLines(): string[] {
    const now = Date.now();
    const cut = (text: string, taken: number) =>
      oneLine(text, Math.max(10, (stream.columns || 80) - taken - 1));
    const took = formatDuration(Math.round((now - activity.since) / 1000) * 1000);
    const doing = `${paint('cyan', frames[Math.floor(now / frameMs) % frames.length] ?? '')} ${cut(activity.text, took.length + 4)}  ${paint('dim', took)}`;
    if (!lead) return activity.text ? [doing] : [];
    const tasks = taskOutcomes(lead.tasks);
    const cells = Math.min(barCells, tasks.length);
    const bar = Array.from({ length: cells }, (_, at) => {
      const state = tasks[Math.floor((at * tasks.length) / cells)]?.state ?? 'open';
      return paint(stateColours[state], state === 'open' ? '░' : '█');
    });
    const count = (state: string) => tasks.filter((it) => it.state === state).length;
    const others = ['unchanged', 'parked'].flatMap((it) => (count(it) ? `${count(it)} ${it}` : []));
    const progress = [`${count('done')} of ${tasks.length} done`, ...others].join(', ');
    const totals = `${progress} · ${formatSpend(lead.spend)} · ${formatDuration(Math.round((now - openedAt) / 1000) * 1000)}`;
    return ['', doing, `${bar.join('')} ${cut(totals, cells + 1)}`];
  }

  /** Lines are not wrapped while the status is drawn, so each takes one row, however wide it is. */
  function write(text: string, status = isLive ? statusLines() : []): void {
    const erase = '\x1b[F\x1b[2K'.repeat(drawn);
    const rows = status.length > 0 ? `\x1b[?7l${status.join('\n')}\n\x1b[?7h` : '';
    drawn = status.length;
    if (erase || text || rows) stream.write(`${erase}${text}${rows}`);
  }

  function show(entry: JournalEntry): void {
    const [[sign, colour] = [], text] = lineOf(entry) ?? [];
    if (!sign || !colour || !text) return;
    write(
      `${paint('dim', formatLocalTime(entry.at).slice(11))} ${paint(colour, sign)} ${hanging(11, oneLine(text, 400), stream)}\n`,
    );
  }

  let isBusy = false;
  const timer = setInterval(() => {
    if (isLive) write('');
    if (isBusy) return;
    isBusy = true;
    // A look that fails is made again, and the run itself reports a store that is broken.
    looking = look()
      .catch(() => {})
      .finally(() => {
        isBusy = false;
      });
  }, frameMs).unref();

  return {
    print: (text: string) => write(`${plainText(text)}\n`),
    warn: (text: string) => (isLive ? write(`${plainText(text)}\n`) : kit.warn(text)),
    progress(text: string): void {
      if (text !== activity.text) activity = { text, since: Date.now() };
    },
    /** Shows what the journal gains from now on. */
    follow(conversation: Conversation): void {
      const newEntries = followJournal(kit, conversation.session);
      let looks = 0;
      look = async () => {
        const entries = await newEntries();
        if (isLive && (entries.length > 0 || looks++ % looksForSpend === 0))
          lead = await findLead(kit, conversation);
        entries.forEach(show);
      };
    },
    async close(): Promise<void> {
      clearInterval(timer);
      await looking;
      await look();
      write('', []);
    },
  };
}
