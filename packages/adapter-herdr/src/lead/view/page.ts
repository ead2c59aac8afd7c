// The live view as rows of text. What needs the user comes first, and decisions get the rest.
import { formatLocalTime, formatSpend, oneLine } from '@advisor-kit/core';
import { formatLimits } from '@advisor-kit/core/lead';
import type { LeadView } from '@advisor-kit/runtime/lead';
import { wrapAnsi } from 'fast-wrap-ansi';

export type Tone = 'plain' | 'strong' | 'faint' | LeadView['state'];

export interface Row {
  text: string;
  tone: Tone;
}

export interface Scene {
  lead: LeadView;
  activity: string;
  notices: readonly string[];
  /** The last row: which keys do what. */
  keys: string;
}

const gap: Row = { text: '', tone: 'plain' };
const shownTasks = 4;
const shownNotices = 2;

export const clockTime = (at: string | Date): string => formatLocalTime(at).slice(11, 16);

interface Layout {
  tone?: Tone;
  indent?: number;
  /** Longer text is cut. */
  rows?: number;
}

function paragraph(text: string, columns: number, layout: Layout = {}): Row[] {
  const { tone = 'plain', indent = 0, rows = 3 } = layout;
  const width = Math.max(8, columns - indent);
  const wrap = (words: string, room: number) => wrapAnsi(words, room, { hard: true }).split('\n');
  const lines = wrap(oneLine(text, (rows + 1) * width), width);
  const kept = lines.slice(0, rows);
  if (lines.length > rows) kept[rows - 1] = `${wrap(kept.at(-1) ?? '', width - 1)[0]}…`;
  return kept.map((line) => ({ text: ' '.repeat(indent) + line, tone }));
}

function standing({ lead, activity }: Scene, columns: number): Row[] {
  const { state, reason, id, thinking } = lead;
  const isLeading = state === 'leading';
  const now = thinking ? "The advisor is reading the worker's turn." : activity;
  return [
    ...paragraph(`${state.toUpperCase()} · ${id}`, columns, { tone: state }),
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

function footer({ lead, keys }: Scene, columns: number): Row[] {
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

export function page(scene: Scene, columns: number, height: number): Row[] {
  const notices = scene.notices
    .slice(-shownNotices)
    .flatMap((notice) => [gap, ...paragraph(notice, columns, { tone: 'held', rows: 4 })]);
  const top = [...standing(scene, columns), ...notices, ...taskRows(scene.lead, columns)];
  const bottom = footer(scene, columns);
  const decisions = decisionRows(scene.lead, columns, height - top.length - bottom.length);
  const rows = [...top, ...decisions, ...bottom];
  return rows.length <= height ? rows : [...rows.slice(0, height - 1), ...rows.slice(-1)];
}
