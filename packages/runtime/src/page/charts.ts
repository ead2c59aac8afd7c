// The pictures of a run. All that they show is also in the lists, for those who cannot see them.
import { formatCount, formatDollars, formatLocalTime, oneLine, plural } from '@advisor-kit/core';
import { formatLimit } from '../lead/wording.js';
import type { Report } from '../report/gather.js';
import type { ReportTask } from '../report/tasks.js';
import { taskStates } from '../report/view.js';
import { phaseNames } from '../run/view.js';
import { html, type Markup, type Part, section } from './markup.js';
import { type Setting, toneOf } from './task.js';

const percent = (share: number) => `${(100 * Math.min(1, Math.max(0, share || 0))).toFixed(2)}%`;

const describe = ({ id, title, state }: ReportTask) =>
  `${id}. ${oneLine(title, 120)} (${taskStates[state].label})`;

export function drawProgress({ tasks }: Report): Part {
  const bars = ['good', 'plain', 'attention', 'busy', 'ahead'].map((tone) => {
    const own = tasks.filter((it) => (it.state === 'open' ? 'ahead' : toneOf(it)) === tone);
    return own.length > 0 && html`<i class="${tone}" style="flex:${own.length}"></i>`;
  });
  return tasks.length > 0 && html`<div class="progress" aria-hidden="true">${bars}</div>`;
}

type Span = ReportTask['spans'][number];

/** One element paints all the phases of an attempt, so that a long night stays light. */
function phaseStripes({ from, to, phases = [] }: Span): string {
  const at = (time: string) =>
    percent((Date.parse(time) - Date.parse(from)) / (Date.parse(to) - Date.parse(from)));
  const stops = phases.map(
    (it, index) => `var(--${it.name}) ${at(it.at)} ${at(phases[index + 1]?.at ?? to)}`,
  );
  return stops.length > 0 ? `;--phases:linear-gradient(90deg,${stops.join()})` : '';
}

export function drawTimeline(report: Report, { clock }: Setting): Part {
  const { run, tasks, waits, checks, commits, events } = report;
  const start = Date.parse(report.from);
  const length = Math.max(1, Date.parse(report.to) - start);
  const share = (at: string) => (Date.parse(at) - start) / length;
  const widthOf = ({ from, to }: Span) => share(to) - share(from);
  const place = (span: Span) => `left:${percent(share(span.from))};width:${percent(widthOf(span))}`;
  const during = ({ from, to }: Span) => `${clock(from)}–${clock(to)}`;
  const mark = (at: string, about: string, tone = 'plain') =>
    html`<i class="mark ${tone}" style="left:${percent(share(at))}" title="${clock(at)} ${oneLine(about, 120)}"></i>`;

  let hasPhases = false;
  const lanes = new Map<string, Markup[]>();
  for (let slot = 1; slot <= (run?.jobs ?? 0); slot++) lanes.set(`Worker ${slot}`, []);
  const add = (name: string, shape: Markup) =>
    lanes.get(name)?.push(shape) ?? lanes.set(name, [shape]);
  for (const task of tasks) {
    for (const span of task.spans) {
      const isWide = widthOf(span) > 0.015;
      hasPhases ||= isWide && span.phases !== undefined;
      add(
        run ? `Worker ${span.slot ?? 1}` : `${task.id}. ${oneLine(task.title, 120)}`,
        html`<a class="bar ${toneOf(task)}" href="#task-${task.id}" tabindex="-1" style="${place(span)}${isWide && phaseStripes(span)}" title="${during(span)} ${describe(task)}">${isWide && `${task.id}. ${oneLine(task.title, 60)}`}</a>`,
      );
    }
  }
  for (const wait of waits)
    add(
      'Waiting',
      html`<i class="pause" style="${place(wait)}" title="${during(wait)} ${oneLine(wait.reason, 120)}"></i>`,
    );
  for (const { at, text } of checks.failed.items) add('Failed checks', mark(at, text, 'bad'));
  if (!run) for (const it of commits?.items ?? []) add('Commits', mark(it.at, it.subject));
  for (const { at, event, tone } of events.items)
    if (!run || tone === 'bad') add('Events', mark(at, event, tone));
  if (lanes.size === 0) return undefined;

  const tick = length < 600_000 ? (at: Date) => formatLocalTime(at).slice(11) : clock;
  const axis = [0, 0.25, 0.5, 0.75, 1].map(
    (step) => html`<time>${tick(new Date(start + step * length))}</time>`,
  );
  const legend = Object.entries(phaseNames).map(
    ([name, label]) => html`<span><i style="background:var(--${name})"></i>${label}</span>`,
  );
  const rows = [...lanes].map(
    ([name, shapes]) => html`<span>${name}</span><div class="lane">${shapes}</div>\n`,
  );
  return section(
    'timeline',
    'Timeline',
    html`<div class="card"><div class="timeline" role="img" aria-label="When each task was worked on">${rows}<div class="axis">${axis}</div></div>${hasPhases && html`<p class="legend">${legend}</p>`}</div>`,
  );
}

export function drawSpend({ run, spend }: Report, lines: string[]): Part {
  if (!run) return undefined;
  const { caps, used } = run;
  const dollars = formatDollars(used.dollars);
  const incomplete = used.dollars > 0 ? `At least ${dollars}` : 'An unknown part';
  const amounts = {
    dollars: spend.total.unpricedCalls ? incomplete : dollars,
    tokens: formatCount(used.tokens),
    turns: formatCount(used.turns),
    hours: used.hours.toFixed(used.hours < 1 ? 2 : 1),
  };
  const meters = (['dollars', 'tokens', 'turns', 'hours'] as const).map((name) => {
    const share = used[name] / caps[name];
    const tone = share >= 1 ? 'bad' : share >= 0.8 ? 'attention' : 'busy';
    return html`<div class="meter ${tone}"><p><b>${amounts[name]}</b> <span class="quiet">of ${formatLimit(name, caps[name])}</span></p><div><i style="width:${percent(share)}"></i></div></div>`;
  });
  const shares = lines.map((line) => html`<p class="small quiet">${line}</p>`);
  return section('caps', 'Spend and caps', html`<div class="card">${meters}${shares}</div>`);
}

/** In pixels. */
const node = { width: 230, height: 34, columnGap: 44, rowGap: 10 };
/** A larger graph cannot be read, so it is drawn from around its first unfinished task. */
const drawnTasks = 60;

function drawLinkedTasks(tasks: ReportTask[]): Markup {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const needsOf = ({ needs = [] }: ReportTask) => needs.flatMap((id) => byId.get(id) ?? []);
  const places = new Map<ReportTask, { column: number; x: number; y: number }>();
  const heights: number[] = [];
  function placeOf(task: ReportTask) {
    const known = places.get(task);
    if (known) return known;
    // Stored before its needs are placed, because a parked task may block one that it needs.
    const own = { column: 0, x: 0, y: 0 };
    places.set(task, own);
    own.column = Math.max(-1, ...needsOf(task).map((it) => placeOf(it).column)) + 1;
    own.x = own.column * (node.width + node.columnGap);
    const [first] = needsOf(task);
    own.y = Math.max(heights[own.column] ?? 0, first ? placeOf(first).y : 0);
    heights[own.column] = own.y + node.height + node.rowGap;
    return own;
  }
  // Each is placed right after those that it needs, so that few edges cross.
  for (const task of tasks) if (needsOf(task).length > 0) placeOf(task);
  const nodes = tasks.map((task) => {
    const { x, y } = placeOf(task);
    return html`<a class="node ${toneOf(task)}" href="#task-${task.id}" tabindex="-1" style="left:${x}px;top:${y}px;width:${node.width}px;height:${node.height}px" title="${describe(task)}">${task.id}. ${oneLine(task.title, 60)}</a>`;
  });
  const edges = tasks.flatMap((task) =>
    needsOf(task).map((need) => {
      const [from, to] = [placeOf(need), placeOf(task)];
      const [startY, endY] = [from.y + node.height / 2, to.y + node.height / 2];
      const bend = to.x - node.columnGap / 2;
      return html`<path class="${toneOf(need)}" d="M${from.x + node.width} ${startY}H${to.x - node.columnGap}C${bend} ${startY} ${bend} ${endY} ${to.x} ${endY}"/>`;
    }),
  );
  const width = heights.length * (node.width + node.columnGap) - node.columnGap;
  const height = Math.max(...Object.values(heights)) - node.rowGap;
  return html`<div class="graph"><svg width="${width}" height="${height}">${edges}</svg>${nodes}</div>`;
}

export function drawGraph({ run, tasks }: Report): Part {
  if (!run || tasks.length < 2) return undefined;
  const needed = new Set(tasks.flatMap(({ needs = [] }) => needs));
  const linked = tasks.filter(({ id, needs }) => needs?.[0] || needed.has(id));
  const front = linked.findIndex((it) => it.state === 'open' || /busy|attention/.test(toneOf(it)));
  const start = Math.max(0, Math.min(front - drawnTasks / 4, linked.length - drawnTasks));
  const drawn = linked.slice(start, start + drawnTasks);
  const others = tasks.filter((task) => !drawn.includes(task));
  const isCrowded = others.length > drawnTasks;
  const cells = others.map(
    (task) =>
      html`<a class="node ${task.state === 'open' ? 'ahead' : toneOf(task)}" href="#task-${task.id}" tabindex="-1" title="${describe(task)}">${!isCrowded && `${task.id}. ${oneLine(task.title, 60)}`}</a>`,
  );
  const remark =
    drawn.length < linked.length
      ? `${plural(others.length, 'more task')}. Open one to see what it waits for.`
      : 'These wait for no other task, and none waits for them.';
  return section(
    'graph',
    'Task graph',
    html`<div class="card" role="img" aria-label="Which task waits for which">${drawn.length > 0 && drawLinkedTasks(drawn)}${
      others.length > 0 &&
      html`<div><p class="small quiet">${remark}</p><div class="${isCrowded ? 'cells' : 'nodes'}">${cells}</div></div>`
    }</div>`,
  );
}
