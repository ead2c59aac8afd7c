// The wording of a report, once. Each form only lays it out and keeps its text inert.
import {
  formatDuration,
  formatLocalTime,
  formatSpend,
  keepEnds,
  oneLine,
  plainText,
  plural,
} from '@advisor-kit/core';
import { reportRules } from '@advisor-kit/core/report';
import type { Report, ReportTask } from './report.js';
import { type Medium, needs, type Section, storySections, taskStates } from './sections.js';

interface Outline {
  title: string;
  facts: string[];
  sections: Section[];
}

function taskTally(tasks: ReportTask[]): string {
  const counts = Object.entries(taskStates).flatMap(([state, { label }]) => {
    const count = tasks.filter((task) => task.state === state).length;
    return count > 0 ? `${count} ${label}` : [];
  });
  return `${plural(tasks.length, 'task')}: ${counts.join(', ')}`;
}

function setbacks({ checks, restarts, waits }: Report): string {
  const waited = waits.reduce((sum, { from, to }) => sum + Date.parse(to) - Date.parse(from), 0);
  const parts = [
    checks.failed.total > 0 && plural(checks.failed.total, 'failed check'),
    restarts.length > 0 && plural(restarts.length, 'restart'),
    waits.length > 0 && `${plural(waits.length, 'wait')} (${formatDuration(waited)})`,
  ].filter(Boolean);
  return parts.length > 0 ? `On the way: ${parts.join(' · ')}` : '';
}

function factsOf(report: Report): string[] {
  const { project, from, to, lead, tasks, commits, spend, needsYou } = report;
  const isWaiting = lead?.state === 'held' || lead?.state === 'paused';
  const isToldBelow = isWaiting && needsYou.some(({ text }) => lead.reason.includes(text));
  const [start, end] = [from, to].map((at) => formatLocalTime(at).slice(0, 16));
  const length = formatDuration(Date.parse(to) - Date.parse(from));
  const totals = [
    tasks.length > 0 && taskTally(tasks),
    lead && plural(lead.turns, 'turn'),
    commits && plural(commits.total, 'commit'),
  ];
  return [
    `${project ?? 'All projects'} · ${start} to ${end} (${length})`,
    lead ? `${lead.id} is ${lead.state}. ${isToldBelow ? 'It waits for you.' : lead.reason}` : '',
    totals.filter(Boolean).join(' · '),
    setbacks(report),
    `Advisor: ${formatSpend(spend.total)}`,
  ];
}

const cleaned = ({ title, rows, remark }: Section, length: number): Section => ({
  title: oneLine(title, length),
  remark,
  rows: rows.map(({ label, text, details = [], code = '', ...row }) => ({
    ...row,
    label: oneLine(label, 40),
    text: oneLine(text, length),
    details: details.map((detail) => oneLine(detail, length)),
    code: keepEnds(plainText(code).trimEnd(), length),
  })),
});

/** No text in an outline has a control character, and only `code` has more than one line. */
export function outlineOf(report: Report, medium: Medium): Outline {
  const { textLength } = reportRules;
  return {
    title: oneLine(report.title, 200),
    facts: factsOf(report)
      .map((fact) => oneLine(fact, textLength[medium]))
      .filter(Boolean),
    sections: [
      // Nobody can answer half a question.
      cleaned(needs(report), textLength.file),
      ...storySections(report, medium).map((section) => cleaned(section, textLength[medium])),
    ],
  };
}
