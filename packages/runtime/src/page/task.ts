// One task: its row in the list, all that opens under it, and what the user can do with it.
import { formatDollars, formatDuration, oneLine } from '@advisor-kit/core';
import type { TaskDetail } from '../report/details.js';
import type { ReportTask } from '../report/tasks.js';
import {
  cautionsOf,
  factsOfWork,
  isFinished,
  present,
  taskStates,
  toneOfTask,
  tones,
} from '../report/view.js';
import { drawDiff } from './diff.js';
import { badge, button, field, html, type Markup, type Part, textBox } from './markup.js';

type Work = NonNullable<ReportTask['work']>;

export interface Setting {
  /** The page is served, so it has controls. */
  isLive: boolean;
  clock(at: string | Date): string;
}

export const toneOf = (task: ReportTask) => (task.state === 'active' ? 'busy' : toneOfTask(task));

export const taskLink = (id: string | number, text: Part = `Task ${id}`): Markup =>
  html`<a href="#task-${id}">${text}</a>`;

const isSettled = ({ state }: ReportTask) => ['ticked', 'removed', 'earlier'].includes(state);

export function drawControls({ id, state, work }: ReportTask): Markup {
  const question = work?.commit
    ? `Take task ${id}'s commit off the branch? A ref keeps the branch as it was.`
    : `Give up task ${id}? A ref keeps its work.`;
  const drop = state !== 'unchanged' && button('drop', 'Drop', 'risky', question);
  const controls = (label: string | undefined, ...buttons: Part[]) =>
    html`<div class="controls">${field('task', id)}${label && textBox(label)}<div class="buttons">${buttons}</div></div>`;
  if (state === 'dropped') return controls(undefined, button('retry', 'Retry'));
  if (isFinished(state))
    return controls('What should be different?', button('redo', 'Ask for a change', 'main'), drop);
  if (state !== 'parked')
    return controls("A note for this task's worker", button('note', 'Send note', 'main'), drop);
  const label = work?.cause === 'question' ? 'Your answer' : 'What should the worker do?';
  return controls(label, button('answer', 'Answer', 'main'), button('retry', 'Retry'), drop);
}

const part = (name: string, title: string, content: Part[]) =>
  content.some(Boolean) && html`<div data-key="${name}"><h3>${title}</h3>${content}</div>`;

const item = (mark: Markup, text: Part, more?: Part) =>
  html`<div class="item">${mark}<div><p class="words">${text}</p>${more && html`<p class="words quiet">${more}</p>`}</div></div>`;

const stages = { before: 'Before any work', work: 'On its work', merge: "On the branch's tip" };
const resultTones = { passed: 'good', failed: 'bad', flaky: 'attention' };

function drawCheck(check: TaskDetail['checks'][number], isOpen: boolean, { clock }: Setting) {
  const { at, stage, result, durationMs, failed, output } = check;
  return html`<details class="check" ${isOpen && 'open'}><summary>${badge(resultTones[result], result)}<span>${stages[stage]}${
    failed && html`: <code>${failed.command}</code> ${failed.summary}`
  }</span><time>${clock(at)} · ${formatDuration(durationMs)}</time></summary><pre tabindex="0">${output ?? 'No output is on record.'}</pre></details>`;
}

function drawWork(task: ReportTask, work: Work, detail: TaskDetail, setting: Setting): Markup {
  const { description, criteria, requirements, decisions, checks, diff } = detail;
  const hasControls = setting.isLive && !isSettled(task);
  const takesComments = hasControls && task.state !== 'dropped';
  const replies = present([...work.earlierReplies, work.reply]);
  const isParked = task.state === 'parked';
  const parts = [
    html`<div data-key="facts" class="quiet">${factsOfWork(task, work, 'file').map((it) => html`<p>${it}</p>`)}${
      task.needs?.[0] &&
      html`<p class="links">Waits for ${task.needs.map((id) => taskLink(id))}</p>`
    }</div>`,
    part(
      'cautions',
      'Look at',
      present([work.reason, ...cautionsOf(work, 'file')]).map(
        (it) => html`<p class="note attention words">${it}</p>`,
      ),
    ),
    part('brief', 'The task', [
      description && html`<p class="words">${description.trim()}</p>`,
      ...criteria.map((it) => html`<p class="words">• ${it}</p>`),
    ]),
    part(
      'reply',
      "The worker's closing words",
      replies.map((it) => html`<blockquote class="words">${it}</blockquote>`),
    ),
    part(
      'requirements',
      'Requirements',
      requirements.map(({ text, met, evidence }) =>
        item(met ? badge('good', 'met') : badge('bad', 'not met'), text, evidence),
      ),
    ),
    part(
      'decisions',
      'Decisions made for you',
      // That a task is finished is a verdict, which the facts above have.
      decisions
        .filter(({ action }) => action !== 'finished')
        .map(({ action, reason, text }) =>
          item(badge(tones[action], action.replace('_', ' ')), reason, text && `“${text}”`),
        ),
    ),
    part(
      'checks',
      'Checks',
      checks.map((it) =>
        drawCheck(it, isParked && it === checks.at(-1) && it.result === 'failed', setting),
      ),
    ),
    part('diff', diff ? 'Diff' : 'Notes', drawDiff(diff, work.notes, takesComments)),
    hasControls &&
      html`<div data-key="controls">${takesComments && diff?.patch && html`<p class="small quiet">Click a line's number to comment on it. Your comments are sent together.</p>`}${drawControls(task)}</div>`,
  ];
  return hasControls ? html`<form>${parts}</form>` : html`<div>${parts}</div>`;
}

export function drawTask(task: ReportTask, setting: Setting): Markup {
  const { id, title, state, remarks, work, detail } = task;
  const open = work?.notes.filter(({ fate }) => fate === 'open').length ?? 0;
  const spend = work?.spend;
  const aside = present([
    work?.commit?.slice(0, 7),
    spend &&
      spend.dollars > 0 &&
      `${formatDollars(spend.dollars)}${spend.unpricedCalls ? '+' : ''}`,
  ]);
  const row = html`${badge(toneOf(task), taskStates[state].label)}<span class="title">${id}. ${oneLine(title, 400)}</span>${
    open > 0 && badge('attention', open > 1 ? `${open} open notes` : '1 open note')
  }<code>${aside.join(' · ')}</code>`;
  if (!work) {
    return html`<div class="task" id="row-${id}"><div class="row" id="task-${id}">${row}</div>${remarks.map((it) => html`<p class="remark">${it}</p>`)}</div>\n`;
  }
  return html`<details class="task" id="row-${id}" data-task="${id}"><summary class="row">${row}</summary><div class="body" id="task-${id}">${
    detail ? drawWork(task, work, detail, setting) : html`<p class="quiet">Loading…</p>`
  }</div></details>\n`;
}
