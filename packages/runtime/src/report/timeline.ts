import { oneLine } from '@advisor-kit/core';
import { html, type Markup } from './markup.js';
import type { Report, Tone } from './report.js';
import { clockOf, taskStates } from './sections.js';

/** A bar, or without `to` a mark. */
interface Shape {
  from: string;
  to?: string;
  tone: Tone;
  about: string;
}

interface Lane {
  name: string;
  shapes: Shape[];
}

const axisSteps = [0, 0.25, 0.5, 0.75, 1];

function lanesOf(report: Report): Lane[] {
  const { tasks, waits, restarts, checks, commits, decisions, events } = report;
  const mark = (from: string, about: string, tone: Tone = 'plain') => ({ from, about, tone });
  const failuresOf = (task?: string) =>
    checks.failed.items
      .filter((it) => it.task === task)
      .map(({ at }) => mark(at, 'check failed', 'bad'));
  const modes = [...new Set(events.items.map(({ mode }) => mode))].filter((it) => it !== 'lead');
  const lanes: Lane[] = [
    ...tasks.map((task) => ({
      name: `${task.id}. ${task.title}`,
      shapes: [
        ...task.spans.map((span) => ({
          ...span,
          tone: taskStates[task.state].tone,
          about: task.state,
        })),
        ...failuresOf(task.id),
      ],
    })),
    {
      name: 'Held or paused',
      shapes: waits.map(({ from, to, reason }) => ({ from, to, tone: 'attention', about: reason })),
    },
    { name: 'Restarts', shapes: restarts.map((at) => mark(at, 'restart', 'bad')) },
    { name: 'Decisions', shapes: decisions.items.map(({ at, action }) => mark(at, action)) },
    { name: 'Failed checks', shapes: failuresOf(undefined) },
    { name: 'Commits', shapes: commits?.items.map(({ at, subject }) => mark(at, subject)) ?? [] },
    ...modes.map((mode) => ({
      name: mode,
      shapes: events.items
        .filter((it) => it.mode === mode)
        .map(({ at, event, tone }) => mark(at, event, tone)),
    })),
  ];
  return lanes.filter(({ shapes }) => shapes.length > 0);
}

/** Drawn with boxes alone. All that it shows is also in the lists, for those who cannot see it. */
export function drawTimeline(report: Report): Markup | undefined {
  const lanes = lanesOf(report);
  if (lanes.length === 0) return undefined;
  const clock = clockOf(report);
  const start = Date.parse(report.from);
  const length = Math.max(1, Date.parse(report.to) - start);
  const percent = (at: string) =>
    Math.min(100, Math.max(0, (100 * (Date.parse(at) - start)) / length));

  function draw({ from, to, tone, about }: Shape): Markup {
    const width = to ? `;width:${(percent(to) - percent(from)).toFixed(2)}%` : '';
    const title = `${clock(from)}${to ? `–${clock(to)}` : ''} ${oneLine(about, 120)}`;
    return html`<i class="${to ? 'bar' : 'mark'} ${tone}" style="left:${percent(from).toFixed(2)}%${width}" title="${title}"></i>`;
  }

  return html`<section><h2>Timeline</h2>
<div class="timeline" role="img" aria-label="When each task ran, and when the lead waited">
${lanes.map(({ name, shapes }) => html`<span>${oneLine(name, 120)}</span><div class="lane">${shapes.map(draw)}</div>\n`)}
<div class="axis">${axisSteps.map((step) => html`<time>${clock(new Date(start + step * length))}</time>`)}</div>
</div>
${report.lead ? html`<p class="remark">Green is checked, amber is parked or waiting, and a red mark on a task is a failed check.</p>` : undefined}</section>\n`;
}
