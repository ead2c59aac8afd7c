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
import { totalSpend, workerMode } from '../advisor/budget/ledger.js';
import type { Medium, Report, ReportTask, Section } from './report.js';
import { nextSteps } from './run-sections.js';
import { needs, storySections, taskStates } from './sections.js';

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

function spendFacts({ run, spend }: Report): string[] {
  if (!run) return [`Advisor: ${formatSpend(spend.total)}`];
  const of = (isWorker: boolean) =>
    formatSpend(totalSpend(spend.lines.filter(({ mode }) => (mode === workerMode) === isWorker)));
  return [`Worker: ${of(true)}`, `Advisor: ${of(false)}`];
}

function factsOf(report: Report): string[] {
  const { project, from, to, lead, run, tasks, commits, needsYou } = report;
  const isWaiting = lead?.state === 'held' || lead?.state === 'paused';
  const isToldBelow = isWaiting && needsYou.some(({ text }) => run || lead.reason.includes(text));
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
    run ? `Branch: ${run.branch}` : '',
    totals.filter(Boolean).join(' · '),
    setbacks(report),
    ...spendFacts(report),
  ];
}

const cleaned = ({ title, rows, remark }: Section, length: number): Section => ({
  title: oneLine(title, length),
  remark,
  rows: rows.map(({ label, text, details = [], findings = [], code = '', ...row }) => ({
    ...row,
    label: oneLine(label, 40),
    text: oneLine(text, length),
    details: details.map((detail) => oneLine(detail, length)),
    findings: findings.map((finding) => oneLine(finding, length)),
    code: keepEnds(plainText(code).trimEnd(), length),
  })),
});

/** No text in an outline has a control character, and only `code` has more than one line, diffs aside. */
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
      // Nor paste half a command.
      ...(report.run?.next.length ? [cleaned(nextSteps(report), Number.POSITIVE_INFINITY)] : []),
    ],
  };
}
