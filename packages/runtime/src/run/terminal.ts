// A run in the terminal: its opening lines, its progress, and its outcome.
import { basename } from 'node:path';
import { styleText } from 'node:util';
import {
  failed,
  formatDuration,
  formatLocalTime,
  formatSpend,
  formatSpendCost,
  oneLine,
  plainText,
  plural,
  shellWord,
} from '@advisor-kit/core';
import { formatCaps } from '@advisor-kit/core/budget';
import type { Pairing } from '@advisor-kit/core/pairing';
import type { Conversation } from '@advisor-kit/core/turn';
import { wrapAnsi } from 'fast-wrap-ansi';
import { chooseAdvisor, type Terms, termsOf } from '../advisor/choose.js';
import { installedAdapters } from '../agents/registry.js';
import { pairingRequestOf } from '../lead/ask.js';
import { isUnfinished } from '../lead/tasks.js';
import { findLead, type LeadView } from '../lead/view.js';
import { formatLimits, noteLine } from '../lead/wording.js';
import {
  type JournalEntry,
  lastSequenceNumber,
  listSegments,
  readJournal,
  segmentPath,
} from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { stampOf } from '../system/poll.js';
import { findProgram } from '../system/process.js';
import { loadSettings } from '../system/settings.js';
import { startNotices } from '../tasks/account.js';
import { loadTasks } from '../tasks/load.js';
import {
  findRun,
  hasUncommittedWork,
  type RunOptions,
  type RunView,
  type RunWatcher,
  type RunWorker,
  resumeRun,
  startRun,
  suggestionsFor,
} from './start.js';
import { type RunLead, type TaskOutcome, taskOutcomes } from './steps.js';

/** What `--json` prints when a run ends. `cause` is that of a wait. */
function outcomeOf({ id, state, reason, hold, run, startCommit, checks, tasks, spend }: RunView) {
  const { branch, worktree } = run;
  const lead = { id, state, reason, cause: hold?.cause, branch, worktree, startCommit, checks };
  return { ...lead, tasks: taskOutcomes(tasks), spend };
}

type RunOutcome = ReturnType<typeof outcomeOf>;

/** In a terminal, what does not fit goes on under the text's own start. A pipe gets one line. */
function hanging(
  indent: number,
  text: string,
  { isTTY, columns }: NodeJS.WriteStream = process.stdout,
): string {
  if (!isTTY || columns - indent < 30) return text;
  return wrapAnsi(text, columns - indent).replaceAll('\n', `\n${' '.repeat(indent)}`);
}

const labelled = (rows: [string, (string | false | undefined)[]][], fit = hanging) =>
  rows.flatMap(([label, lines]) =>
    lines
      .flatMap((line) => line || [])
      .map((line, at) => `${(at === 0 ? label : '').padEnd(9)}${fit(9, line)}`),
  );

function checkLines({ checks, cwd, run }: RunLead): string[] {
  if (checks.length > 0) {
    const red = run.redStart ? ['They fail now, so the first task must make them pass.'] : [];
    return [...checks.map((check) => oneLine(check, 200)), ...red];
  }
  const suggested = suggestionsFor(cwd)?.check ?? 'COMMAND';
  return [`None, so every task will be unchecked. To have them checked: --check "${suggested}"`];
}

function renderStart(
  lead: RunLead,
  worker: { name: string; mayDo: string[]; payer?: string },
  advisor: Pairing & Terms,
  notices: string[],
): string {
  const { id, run, allow, tasks } = lead;
  const models = run.models.length > 0 ? ` on ${run.models.join(', then ')}` : '';
  const rows = labelled([
    ['Branch', [`${run.branch}, from ${run.head.slice(0, 7)}, in ${run.worktree}`]],
    [
      'Worker',
      [
        `${worker.name}${models}${worker.payer ? `, paid by ${worker.payer}` : ''}`,
        ...worker.mayDo,
        `The guard blocks destructive commands${allow.length > 0 ? `, except: ${allow.join(', ')}` : ''}. Nothing is pushed.`,
      ],
    ],
    [
      'Advisor',
      [
        `${advisor.model} via ${advisor.via}, paid by ${advisor.payer}`,
        advisor.fallback && advisor.reason,
        ...advisor.capNotes,
      ],
    ],
    ['Checks', checkLines(lead)],
    [
      'Caps',
      [
        `${formatLimits(lead.caps)}, for worker and advisor together`,
        `For the advisor in a day, all modes: ${formatCaps(advisor.dayCaps)}`,
      ],
    ],
    ['Note', notices],
  ]);
  const what = lead.taskFile
    ? `${plural(tasks.filter(isUnfinished).length, 'task')} from ${lead.taskFile}`
    : oneLine(lead.goal, 200);
  return [`${id}: ${what}`, ...rows, ''].join('\n');
}

function taskLines(task: TaskOutcome, width: number): string[] {
  const { id, title, state, commit, ref, reason, spend } = task;
  const facts = [
    commit?.slice(0, 7),
    state === 'done' && !task.checked && 'unchecked',
    spend && spend.dollars > 0 && formatSpendCost(spend),
  ];
  const said = facts.filter(Boolean).join(', ');
  const isFinished = state === 'done' || state === 'unchanged';
  const details = [
    state !== 'done' && reason,
    !isFinished && ref && `Its work: git show ${ref}`,
    ...(task.notes ?? []).map(
      (it) =>
        isFinished && it.fate === 'open' && it.severity !== 'nit' && `Still open, ${noteLine(it)}`,
    ),
    ...(task.accepted ?? []).map((it) => `Accepted: ${it.flag}. ${it.reason}`),
    ...(task.gaps ?? []).map((gap) => isFinished && `Not shown to the advisor: ${gap}`),
  ];
  return [
    `${String(id).padStart(width)}  ${state.padEnd(9)}  ${oneLine(title, 70)}${said ? ` (${said})` : ''}`,
    ...details.flatMap((line) =>
      line ? `${' '.repeat(width + 13)}${hanging(width + 13, oneLine(line, 600))}` : [],
    ),
  ];
}

export function renderOutcome({
  id,
  state,
  reason,
  cause,
  branch,
  tasks,
  spend,
}: RunOutcome): string {
  const having = (wanted: TaskOutcome['state']) => tasks.filter((it) => it.state === wanted);
  const counts = (['done', 'unchanged', 'parked', 'open'] as const)
    .filter((it) => it === 'done' || having(it).length > 0)
    .map((it) => `${having(it).length} ${it}`);
  const width = Math.max(1, ...tasks.map((it) => String(it.id).length));
  const parked = having('parked');
  const asking = parked.find((it) => it.cause === 'question');
  const hasFailures = parked.some((it) => it.cause !== 'question' && it.cause !== 'risk');
  // Commands are copied, so they stay in one piece.
  const next = labelled(
    [
      ['Read', [`advisor report ${id}`]],
      ['Merge', [having('done').length > 0 && `git merge ${shellWord(branch)}`]],
      ['Answer', [asking && `advisor lead answer "…" --lead ${id} --task ${asking.id}`]],
      [
        'Go on',
        [
          state !== 'done' &&
            (asking || !hasFailures || cause !== 'parked') &&
            `advisor run --resume ${id}`,
        ],
      ],
      ['Retry', [hasFailures && `advisor run --resume ${id} --retry`]],
    ],
    (_, command) => command,
  );
  return [
    '',
    ...tasks.flatMap((task) => taskLines(task, width)),
    '',
    `${id}: ${counts.join(', ')}. Spent ${formatSpend(spend)}.`,
    ...(cause === 'parked' ? [] : [hanging(0, reason)]),
    ...next,
  ].join('\n');
}

type Colour = 'green' | 'yellow' | 'red' | 'cyan' | 'dim';
type Mark = [sign: string, colour: Colour];

const marks: Partial<Record<JournalEntry['event'], Mark>> = {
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
const framesPerSpendUpdate = 8;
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

/** Each call gives the run's entries since the last. The worker's hooks write some of them. */
async function followJournal(kit: Kit, run: string): Promise<() => Promise<JournalEntry[]>> {
  let after = await lastSequenceNumber(kit);
  let stamp = '';
  return async () => {
    const [newest = 1] = await listSegments(kit);
    const before = stamp;
    stamp = stampOf([segmentPath(kit, newest)]);
    if (stamp === before) return [];
    const entries = await readJournal({ ...kit, warn() {} }, { run, after });
    after = entries.at(-1)?.seq ?? after;
    return entries;
  };
}

/**
 * Shows the run's journal as it grows: plain lines in a pipe, and in a terminal a status under them
 * that is redrawn. It reads no keys, so Ctrl-C stays a signal.
 */
function openLiveView(kit: Kit) {
  const stream = kit.json ? process.stderr : process.stdout;
  const isLive = stream.isTTY && kit.env.TERM !== 'dumb';
  const paint = (colour: Colour, text: string) =>
    isLive && stream.hasColors(kit.env) ? styleText(colour, text, { validateStream: false }) : text;
  const openedAt = Date.now();
  let activity = { text: '', since: openedAt };
  let lead: LeadView | undefined;
  let refresh = async () => {};
  let refreshing = Promise.resolve();
  let drawn = 0;
  // The run goes on when nobody reads: a closed pipe, or a terminal that is gone.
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
    // A refresh that fails is tried again, and the run itself reports a store that is broken.
    refreshing = refresh()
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
    async follow(conversation: Conversation): Promise<void> {
      const newEntries = await followJournal(kit, conversation.session);
      let refreshes = 0;
      refresh = async () => {
        const entries = await newEntries();
        if (isLive && (entries.length > 0 || refreshes++ % framesPerSpendUpdate === 0))
          lead = await findLead(kit, conversation);
        entries.forEach(show);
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

type Wanted = Partial<Record<'goal' | 'worker' | 'branch' | 'id', string>> & {
  tasks?: string[];
  resume?: boolean;
};

async function chooseWorker(
  kit: Kit,
  wanted: { program?: string; host?: string },
): Promise<RunWorker> {
  const all = await Promise.all(
    (await installedAdapters(kit)).map(async (adapter) => {
      const host = await adapter.headless?.();
      return host ? [{ adapter, host }] : [];
    }),
  );
  const fitting = all
    .flat()
    .filter(
      ({ adapter, host }) =>
        host.program === (wanted.program ?? host.program) &&
        adapter.host === (wanted.host ?? adapter.host),
    );
  const found = fitting.find(({ host }) => findProgram(kit, host.program));
  if (found) return found;
  if (fitting.length === 0) {
    const remedy = 'Install it beside @advisor-kit/cli, in the way that you installed that.';
    throw failed(
      'adapter_missing',
      `The adapter package for ${wanted.program ?? wanted.host ?? 'a worker'} is not installed.`,
      remedy,
    );
  }
  const programs = fitting.map(({ host }) => `\`${host.program}\``).join(' or ');
  throw failed(
    'not_installed',
    `A run needs a worker, and there is no ${programs} on PATH.`,
    'Install it, and log in.',
  );
}

export async function runInTerminal(
  caller: Kit,
  wanted: Wanted,
  terms: RunOptions & { retry?: boolean },
): Promise<RunOutcome> {
  const earlier = wanted.resume ? await findRun(caller, wanted.id) : undefined;
  const list = wanted.tasks ? await loadTasks(caller, wanted.tasks) : undefined;
  const worker = await chooseWorker(caller, {
    program: wanted.worker,
    host: earlier?.conversation.host,
  });
  // As under `nohup`: a run that shows nothing on the terminal outlives it.
  if (!process.stdout.isTTY && !process.stderr.isTTY)
    process.removeAllListeners('SIGHUP').on('SIGHUP', () => {});
  const view = openLiveView(caller);
  const kit = { ...caller, progress: view.progress, warn: view.warn };
  const watcher: RunWatcher = {
    async onReady(lead, { mayDo, account, model, knowsPrices }) {
      const settings = await loadSettings({ ...kit, cwd: lead.cwd, warn() {} });
      const advisor = await chooseAdvisor(
        kit,
        settings,
        pairingRequestOf(lead, worker.adapter.host),
      );
      const terms = await termsOf(kit, settings, advisor);
      const models = lead.run.models.length > 0 ? lead.run.models : [model ?? 'its model'];
      const unpriced =
        knowsPrices || account.subscription ? [] : models.filter((it) => !settings.prices[it]);
      const notices = [
        ...unpriced.map(
          (it) =>
            `The dollar cap does not count the worker: the price of ${it} is unknown. Give it under \`prices\` in your config.`,
        ),
        ...(!earlier && (await hasUncommittedWork(kit, lead))
          ? ['Your uncommitted work is not included, and stays as it is.']
          : []),
        ...(list ? startNotices(list) : []),
      ];
      view.print(
        renderStart(
          lead,
          { name: worker.adapter.name, mayDo, payer: account.payer },
          { ...advisor, ...terms },
          notices,
        ),
      );
      await view.follow({ host: worker.adapter.host, session: lead.id });
    },
  };
  try {
    if (earlier) await resumeRun(kit, worker, earlier, terms, watcher);
    const { branch } = wanted;
    const taskFile = wanted.tasks?.[0];
    const goal =
      wanted.goal ?? `Work through the list in ${basename(taskFile ?? '')}, one task at a time.`;
    const id =
      earlier?.id ?? (await startRun(kit, worker, { ...terms, goal, list, branch }, watcher));
    return outcomeOf(await findRun(kit, id));
  } finally {
    await view.close();
  }
}
