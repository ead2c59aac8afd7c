// The supervisor's live view. What needs the user comes first, and decisions get the rest.

import type { ReadStream, WriteStream } from 'node:tty';
import {
  formatLocalTime,
  formatSpend,
  isAdvisorError,
  messageOf,
  oneLine,
} from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import { pauseLead, resumeLead, stopLead } from '@advisor-kit/runtime/lead/lifecycle';
import { isActive } from '@advisor-kit/runtime/lead/step';
import type { LeadView } from '@advisor-kit/runtime/lead/view';
import { formatLimits, stateName } from '@advisor-kit/runtime/lead/wording';
import { wrapAnsi } from 'fast-wrap-ansi';

/** Whatever shows the lead to the user. */
export interface Display {
  /** `activity` is what the supervisor sees the worker do, as a sentence. */
  show(lead: LeadView, activity: string): void;
  notice(text: string): void;
  bell(): void;
  close?(): void;
}

type Tone = keyof typeof styles;
type Row = { text: string; tone: Tone };
/** `keys` is the last row, which says what the keys do. */
type Page = { lead: LeadView; activity: string; notices: readonly string[]; keys: string };

const gap: Row = { text: '', tone: 'plain' };
const shownTasks = 4;
const shownNotices = 2;

const clockTime = (at: string | Date): string => formatLocalTime(at).slice(11, 16);

type Layout = { tone?: Tone; indent?: number; rows?: number };

/** Text that needs more than `rows` is cut. */
function paragraph(text: string, columns: number, layout: Layout = {}): Row[] {
  const { tone = 'plain', indent = 0, rows = 3 } = layout;
  const width = Math.max(8, columns - indent);
  const wrap = (words: string, room: number) => wrapAnsi(words, room, { hard: true }).split('\n');
  const lines = wrap(oneLine(text, (rows + 1) * width), width);
  const kept = lines.slice(0, rows);
  if (lines.length > rows) kept[rows - 1] = `${wrap(kept.at(-1) ?? '', width - 1)[0]}…`;
  return kept.map((line) => ({ text: ' '.repeat(indent) + line, tone }));
}

function statusRows({ lead, activity }: Page, columns: number): Row[] {
  const { state, reason, id, thinking } = lead;
  const isLeading = state === 'leading';
  const now = thinking ? "The advisor is reading the worker's turn." : activity;
  return [
    ...paragraph(`${stateName(state).toUpperCase()} · ${id}`, columns, { tone: state }),
    ...paragraph(isLeading ? now || reason : reason, columns, { rows: 10 }),
    gap,
    ...paragraph(`Goal: ${lead.goal}`, columns),
  ];
}

function taskRows({ tasks }: LeadView, columns: number): Row[] {
  const listed = tasks.filter(({ state }) => state !== 'removed');
  if (listed.length === 0) return [];
  const inState = (...states: string[]) => listed.filter(({ state }) => states.includes(state));
  const shown = [...inState('active'), ...inState('parked'), ...inState('open')];
  const heading = `Tasks: ${inState('finished', 'ticked').length} of ${listed.length} finished`;
  return [
    gap,
    ...paragraph(heading, columns, { tone: 'strong' }),
    ...shown.slice(0, shownTasks).flatMap(({ id, state, blocked, title, question }) => {
      const asks = state === 'parked' && question;
      return [
        ...paragraph(`${id}. ${blocked ? 'blocked' : state}: ${title}`, columns, { rows: 1 }),
        ...(asks ? paragraph(asks, columns, { indent: 3, rows: 2, tone: 'held' }) : []),
      ];
    }),
  ];
}

/** The newest that fit, oldest first. */
function decisionRows({ decisions }: LeadView, columns: number, room: number): Row[] {
  let rows: Row[] = [];
  for (const { at, action, text, reason } of decisions.toReversed()) {
    const sent = `${clockTime(at)} ${action.replace('_', ' ')}${text ? `: ${text}` : ''}`;
    const entry = [
      ...paragraph(sent, columns, { rows: 1 }),
      ...paragraph(reason, columns, { indent: 6, tone: 'faint' }),
    ];
    if (rows.length + entry.length + 2 > room) break;
    rows = [...entry, ...rows];
  }
  return rows.length > 0 ? [gap, { text: 'Decisions', tone: 'strong' }, ...rows] : [];
}

function footer({ lead, keys }: Page, columns: number): Row[] {
  const { advisor, turns, spend, caps } = lead;
  const fallback = advisor?.fallback ? ' (fallback)' : '';
  const lines = [
    ...(advisor ? [`Advisor: ${advisor.model} via ${advisor.via}${fallback}`] : []),
    `Used: ${turns} of ${caps.turns} turns, ${formatSpend(spend)}`,
    `Caps: ${formatLimits(caps)}`,
  ];
  return [
    gap,
    ...lines.flatMap((line) => paragraph(line, columns, { tone: 'faint', rows: 2 })),
    ...(keys ? paragraph(keys, columns, { tone: 'strong' }) : []),
  ];
}

export function page(content: Page, columns: number, height: number): Row[] {
  const notices = content.notices
    .slice(-shownNotices)
    .flatMap((notice) => [gap, ...paragraph(notice, columns, { tone: 'held', rows: 4 })]);
  const top = [...statusRows(content, columns), ...notices, ...taskRows(content.lead, columns)];
  const bottom = footer(content, columns);
  const decisions = decisionRows(content.lead, columns, height - top.length - bottom.length);
  const rows = [...top, ...decisions, ...bottom];
  return rows.length <= height ? rows : [...rows.slice(0, height - 1), ...rows.slice(-1)];
}

/** One line for each decision, change of state and notice, for a pipe or a file. */
export function plainDisplay(write: (line: string) => void, now: () => Date): Display {
  const line = (text: string) => write(`${clockTime(now())} ${oneLine(text)}\n`);
  let decided: string[] | undefined;
  let stood = '';
  return {
    show({ id, goal, state, reason, decisions }) {
      if (!decided) line(`${id}: ${oneLine(goal, 200)}`);
      const entries = decisions.map((it) => JSON.stringify(it));
      for (const [at, { action, text, reason }] of decisions.entries()) {
        if (!decided || decided.includes(entries[at] ?? '')) continue;
        line(`${action}${text ? `: ${text}` : ''} (${reason})`);
      }
      decided = entries;
      const standing = state === 'leading' ? state : `${stateName(state)}: ${reason}`;
      if (standing !== stood) line(standing);
      stood = standing;
    },
    notice: line,
    bell() {},
  };
}

type Action = (kit: Kit, conversation: LeadView['conversation']) => Promise<unknown>;
type Control = (action: Action) => Promise<unknown>;

const styles = {
  plain: '0',
  strong: '1',
  faint: '2',
  leading: '1;32',
  held: '1;33',
  paused: '1;36',
  done: '1;32',
  stopped: '1;31',
};
/** The alternate screen, with no cursor and no wrapping. */
const enter = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const leave = '\x1b[?7h\x1b[?25h\x1b[?1049l';
const interrupt = '\x03';
/** Herdr takes this from a pane that leaves the alternate screen. */
const scrollbarColumns = 1;

/** Takes the whole terminal until `close`, which leaves the last page in the scrollback. */
export function terminalDisplay(
  kit: Kit,
  control: Control,
  output: WriteStream,
  input?: ReadStream,
) {
  let shown: Pick<Page, 'lead' | 'activity'> | undefined;
  let notices: string[] = [];
  let confirming = false;
  const styled = ({ text, tone }: Row) =>
    kit.env.NO_COLOR ? text : `\x1b[${styles[tone]}m${text}\x1b[0m`;

  function keys(): string {
    if (!input || !isActive(shown?.lead)) return '';
    if (confirming) return 'Stop the lead? y yes · n no';
    return shown?.lead.state === 'leading' ? 'p pause · s stop' : 'r resume · s stop';
  }

  function rows(hint: string, margin = 0): string[] {
    const content = shown && { ...shown, notices, keys: hint };
    const columns = (output.columns || 80) - margin;
    return content ? page(content, columns, output.rows || 24).map(styled) : notices;
  }

  const draw = () => void output.write(`\x1b[H\x1b[2K${rows(keys()).join('\r\n\x1b[2K')}\x1b[J`);

  function notice(text: string): void {
    notices = [...notices, `${clockTime(kit.now())} ${text}`].slice(-shownNotices);
    draw();
  }

  const act = (action: Action) =>
    control(action).catch((error: unknown) =>
      notice(isAdvisorError(error) ? `${error.message} ${error.remedy}` : messageOf(error)),
    );

  /** A paste arrives as one piece, and so matches no key. */
  function onKey(data: Buffer): void {
    const key = data.toString().toLowerCase();
    if (key === interrupt || (confirming && key === 'y')) act(stopLead);
    else if (!confirming && key === 'p') act(pauseLead);
    else if (!confirming && key === 'r') act(resumeLead);
    confirming = !confirming && key === 's';
    draw();
  }

  // A pane that closes takes the terminal away before the signal arrives.
  for (const stream of [output, input]) stream?.on('error', () => {});
  output.on('resize', draw).write(enter);
  input?.setRawMode(true).on('data', onKey).resume();
  return {
    show(lead, activity) {
      if (lead === shown?.lead && activity === shown.activity) return;
      shown = { lead, activity };
      draw();
    },
    notice,
    bell: () => void output.write('\x07'),
    close() {
      input?.off('data', onKey).setRawMode(false).pause();
      output.off('resize', draw).write(`${leave}${rows('', scrollbarColumns).join('\n')}\n\n`);
    },
  } satisfies Display;
}

export function openDisplay(kit: Kit, control: Control): Display {
  const output = kit.json ? process.stderr : process.stdout;
  if (kit.json || !output.isTTY || kit.env.TERM === 'dumb') {
    // A reader that goes away must not end the lead.
    output.on('error', () => {});
    return plainDisplay((line) => output.write(line), kit.now);
  }
  kit.progress('');
  return terminalDisplay(kit, control, output, process.stdin.isTTY ? process.stdin : undefined);
}
