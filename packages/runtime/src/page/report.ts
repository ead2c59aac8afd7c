// A report as a page. `advisor ui` serves it with controls, and `advisor report` saves it without.
import { formatCount, formatDuration, keepEnds, oneLine } from '@advisor-kit/core';
import type { Report } from '../report/gather.js';
import type { Need } from '../report/needs.js';
import {
  clockOf,
  factsOf,
  hasContent,
  nextOf,
  present,
  type ShownRow,
  type ShownSection,
  signature,
  storyOf,
} from '../report/view.js';
import { drawGraph, drawProgress, drawSpend, drawTimeline } from './charts.js';
import {
  badge,
  button,
  frame,
  html,
  type Markup,
  type Part,
  policy,
  section,
  textBox,
} from './markup.js';
import { drawControls, drawTask, type Setting, taskLink } from './task.js';

/** Any further entries of "Needs you" are folded. */
const openNeeds = 6;

const drawRow = ({ tone, time, label, text, details, findings, code }: ShownRow): Markup =>
  html`<div class="item">${badge(tone, label)}<div><p>${time && html`<time>${time}</time> `}${text}</p>${[...details, ...findings].map((it) => html`<p class="quiet">${it}</p>`)}${code && html`<pre>${code}</pre>`}</div></div>\n`;

const drawRows = ({ rows, remark }: ShownSection): Markup =>
  html`${rows.map(drawRow)}${remark && html`<p class="quiet">${remark}</p>`}`;

function drawStory(report: Report, { isLive }: Setting): Markup {
  const parts = storyOf(report, isLive ? 'live' : 'file')
    .filter(hasContent)
    .map((it) => {
      // A run is told by its tasks, but a gap must not be missed.
      const isOpen = !report.run || it.rows[0]?.label === 'gap';
      return html`<details class="fold" data-key="${it.title}" ${isOpen && 'open'}><summary class="row"><h2>${it.title}</h2><code>${formatCount(it.rows.length)}</code></summary><div class="body">${drawRows(it)}</div></details>\n`;
    });
  return html`<section id="story"><div class="list">${parts}</div></section>`;
}

function drawNeed(need: Need, { run, tasks }: Report, { isLive }: Setting): Markup {
  const { about, text, details = [], command, tasks: ids = [] } = need;
  const task = ids.length === 1 ? tasks.find(({ id }) => id === ids[0]) : undefined;
  const subject = task ? taskLink(task.id, `${task.id}. ${oneLine(task.title, 200)}`) : about;
  // A task's title is the link above.
  const lines = details.filter((it) => !/^Task( \d+)?: /.test(it));
  const members = ids.length > 1 ? tasks.filter(({ id }) => ids.includes(id)) : [];
  const error = (task ?? members[0])?.work?.error;
  const controls =
    isLive && run && ids.length > 0
      ? task
        ? drawControls(task)
        : html`<div class="buttons">${button('retry-all', 'Retry the parked tasks', 'main')}</div>`
      : command && html`<pre class="command">${command}</pre>`;
  const content = html`<div><h3>${subject}</h3><p class="words">${keepEnds(text, 2000)}</p>${lines.map((it) => html`<p class="quiet">${it}</p>`)}${
    members.length > 0 &&
    html`<p class="links">${members.map(({ id, title }) => taskLink(id, `${id}. ${oneLine(title, 60)}`))}</p>`
  }${error && html`<pre tabindex="0">${keepEnds(error, 2000)}</pre>`}</div>${controls}`;
  return isLive && ids.length > 0
    ? html`<form class="need" data-key="${ids[0]}">${content}</form>`
    : html`<div class="need">${content}</div>`;
}

function drawNeeds(report: Report, setting: Setting): Markup {
  const cards = report.needsYou.map((need) => drawNeed(need, report, setting));
  const more = cards.splice(openNeeds);
  if (cards.length === 0)
    return section('needs', 'Needs you', '', html`<p class="quiet">Nothing.</p>`);
  return section(
    'needs',
    html`Needs you ${badge('attention', formatCount(report.needsYou.length))}`,
    html`<div class="list needs">${cards}${more.length > 0 && html`<details class="more"><summary class="row"><span class="title">${formatCount(more.length)} more</span></summary>${more}</details>`}</div>`,
  );
}

function drawWorkers({ run, to }: Report, { isLive }: Setting): Part {
  if (!run?.workers[0]) return undefined;
  const cards = run.workers.map(
    ({ slot, task, title, doing, since }) =>
      html`<div class="card worker"><p class="about">${badge('busy', `Worker ${slot}`)}<time>${formatDuration(Math.max(0, Math.round((Date.parse(to) - Date.parse(since)) / 1000) * 1000))}</time></p><p>${taskLink(task, `${task}. ${oneLine(title, 120)}`)}</p><code>${oneLine(doing, 200)}</code></div>`,
  );
  return section(
    'workers',
    isLive ? 'Now' : 'When this was saved',
    html`<div class="workers">${cards}</div>`,
  );
}

const isUnderWay = ({ run }: Report) => run?.next.some(({ step }) => step === 'stop');

function drawRunControls(report: Report): Markup {
  const canGoOn = report.run?.next.some(({ step }) => step === 'resume');
  const question = 'Stop this run? Its work is kept, and it can go on later.';
  const control = isUnderWay(report)
    ? button('stop', 'Stop', 'risky', question)
    : canGoOn && button('resume', 'Go on', 'main');
  return html`<form class="buttons">${control}</form>`;
}

function drawHeader(report: Report, facts: ReturnType<typeof factsOf>, { isLive }: Setting) {
  const { run, lead, headline, needsYou } = report;
  const calm = { done: 'good', leading: 'busy' }[String(lead?.state)] ?? 'plain';
  const tone = needsYou.length > 0 || lead?.waitsForUser ? 'attention' : calm;
  const isRisky = run?.merge.state === 'conflict';
  const chip = (text: Part, own = '') => text && html`<span class="chip ${own}">${text}</span>`;
  const chips = [
    chip(facts.branch, isRisky ? 'bad' : ''),
    chip(facts.sandbox, run?.sandbox ? '' : 'bad'),
    chip(facts.setbacks),
    !run && chip(facts.advisor),
  ];
  return html`<header id="outcome" class="${tone}"><p class="small quiet">${facts.period}</p><div class="heading"><h1>${oneLine(headline, 200)}</h1>${isLive && drawRunControls(report)}</div>
<p>${facts.goal}</p><p class="quiet">${oneLine(facts.state ?? '', 600)}</p>${drawProgress(report)}<p class="small quiet">${facts.totals}</p><p class="chips">${chips}</p></header>\n`;
}

export function drawReport(report: Report, isLive: boolean): Markup {
  const setting = { isLive, clock: clockOf(report) };
  const facts = factsOf(report);
  const next = nextOf(report);
  const filter = html`<input id="filter" type="search" placeholder="Filter tasks ( / )" aria-label="Filter tasks">`;
  const note = html`<form id="tell-all" class="controls">${textBox('A note for every worker')}<div class="buttons">${button('note', 'Send note')}</div></form>`;
  return html`${[
    drawHeader(report, facts, setting),
    drawNeeds(report, setting),
    drawWorkers(report, setting),
    isLive && isUnderWay(report) && note,
    html`<div id="charts">${drawTimeline(report, setting)}${drawSpend(report, present([facts.worker, facts.advisor]))}</div>`,
    drawGraph(report),
    report.tasks.length > 0 &&
      section(
        'tasks',
        'Tasks',
        html`<div class="list">${report.tasks.map((task) => drawTask(task, setting))}</div>`,
        isLive && filter,
      ),
    hasContent(next) &&
      section('next', next.title, html`<div class="card">${drawRows(next)}</div>`),
    drawStory(report, setting),
  ]}`;
}

/** One file with no script, for any screen, light or dark. */
export const toHtml = (report: Report): string =>
  `<!doctype html>${signature}\n${frame(
    `Report: ${oneLine(report.headline, 200)}`,
    html`<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    html`<main>${drawReport(report, false)}</main>`,
  )}`;
