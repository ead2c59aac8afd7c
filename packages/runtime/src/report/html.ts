import { formatCount, oneLine, plainText } from '@advisor-kit/core';
import type { Report } from './gather.js';
import type { Tone } from './history.js';
import type { TaskDiff } from './tasks.js';
import {
  clockOf,
  listSome,
  type ShownRow,
  type ShownSection,
  signature,
  taskStates,
  viewOfReport,
} from './view.js';

/** HTML that is known to be safe. Only `html` and `trusted` make it. */
interface Markup {
  readonly source: string;
}

type Part = Markup | string | number | false | undefined | Part[];

function sourceOf(part: Part): string {
  if (part === false || part === undefined) return '';
  if (Array.isArray(part)) return part.map(sourceOf).join('');
  if (typeof part === 'object') return part.source;
  return String(part).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** Escapes every value that is put into it, so that none can be forgotten. */
const html = (literals: TemplateStringsArray, ...parts: Part[]): Markup => ({
  source: literals.map((literal, index) => literal + sourceOf(parts[index])).join(''),
});

const trusted = (source: string): Markup => ({ source });

const style = `
:root {
  color-scheme: light dark;
  --page: #fbfbfa; --text: #1d2125; --quiet: #596169; --line: #dfe2e5; --well: #eff1f2;
  --good: #1a7440; --bad: #bb2a2a; --attention: #8f5a00; --plain: #596169; --warm: #fff5e0;
  --added: #d9f2e1; --removed: #fbe0de;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #15181b; --text: #e4e7ea; --quiet: #9ba4ad; --line: #30363c; --well: #20252a;
    --good: #5cc586; --bad: #ff8079; --attention: #e9b44c; --plain: #9ba4ad; --warm: #2a2314;
    --added: #173524; --removed: #43211f;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 58rem; margin: 0 auto; padding: 2rem 1rem 4rem;
  background: var(--page); color: var(--text);
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
h1 { margin: 0 0 .5rem; font-size: 1.6rem; line-height: 1.25; }
h2 { margin: 0 0 .5rem; font-size: 1.1rem; }
p { margin: 0; unicode-bidi: plaintext; }
section { margin-top: 2rem; }
header p:first-of-type, .remark, .detail, time { color: var(--quiet); font-size: .9rem; }
.remark { margin-top: .4rem; }
.urgent { padding: 1rem; border-left: 4px solid var(--attention); border-radius: 4px; background: var(--warm); }
.good { --tone: var(--good); } .bad { --tone: var(--bad); }
.attention { --tone: var(--attention); } .plain { --tone: var(--plain); }
ul { margin: 0; padding: 0; list-style: none; }
li { display: grid; grid-template-columns: 12rem minmax(0, 1fr); gap: 0 1rem; padding: .4rem 0; border-top: 1px solid var(--line); }
li > div { overflow: hidden; }
b { color: var(--tone); font-size: .9rem; font-weight: 600; }
time { font-variant-numeric: tabular-nums; white-space: nowrap; }
li time { margin-right: .6rem; }
pre { margin: .4rem 0 .2rem; padding: .5rem .7rem; border-radius: 4px; background: var(--well); font-size: .85rem; white-space: pre-wrap; }
.urgent pre { background: var(--page); user-select: all; }
.finding { margin: .25rem 0; padding-left: .5rem; border-left: 3px solid var(--attention); font-size: .9rem; }
.next pre { user-select: all; }
summary { width: fit-content; color: var(--quiet); font-size: .9rem; cursor: pointer; }
.diff { padding: 0; overflow: hidden; font-size: .8rem; tab-size: 4; }
.diff span { display: block; padding: 0 .7rem 0 1.7rem; text-indent: -1rem; }
.diff .file { background: var(--line); font-weight: 600; }
.diff .place { color: var(--quiet); }
.diff .added { background: var(--added); } .diff .removed { background: var(--removed); }
.timeline { display: grid; grid-template-columns: 12rem minmax(0, 1fr); gap: .25rem 1rem; align-items: center; }
.timeline > span { overflow: hidden; font-size: .85rem; text-overflow: ellipsis; white-space: nowrap; }
.lane { position: relative; height: 1.1rem; border-radius: 3px; background: var(--well); }
.lane i { position: absolute; background: var(--tone); print-color-adjust: exact; }
.bar { top: 20%; height: 60%; min-width: 3px; border-radius: 2px; }
.mark { top: 0; width: 3px; height: 100%; margin-left: -2px; }
.axis { display: flex; grid-column: 2; justify-content: space-between; }
@media (max-width: 36rem) {
  body { padding-top: 1rem; }
  h1 { font-size: 1.3rem; }
  li { grid-template-columns: 6rem minmax(0, 1fr); column-gap: .5rem; }
  li time { display: block; }
  .urgent li, .next li, ul:has(details) li { grid-template-columns: minmax(0, 1fr); }
  .timeline { grid-template-columns: 7rem minmax(0, 1fr); column-gap: .5rem; }
  .axis time { font-size: .75rem; }
  .axis time:nth-child(even) { display: none; }
}
`;

/** A bar, or without `to` a mark. */
interface Shape {
  from: string;
  to?: string;
  tone: Tone;
  about: string;
}

const axisSteps = [0, 0.25, 0.5, 0.75, 1];

function lanesOf({ tasks, waits, checks, commits, events }: Report) {
  const mark = (from: string, about: string, tone: Tone = 'plain'): Shape => ({
    from,
    about,
    tone,
  });
  const failuresOf = (task?: string) =>
    checks.failed.items
      .filter((it) => it.task === task)
      .map(({ at }) => mark(at, 'check failed', 'bad'));
  const lanes: [name: string, shapes: Shape[]][] = [
    ...tasks.map(({ id, title, state, spans }): [string, Shape[]] => {
      const bars = spans.map((span) => ({ ...span, tone: taskStates[state].tone, about: state }));
      return [`${id}. ${title}`, [...bars, ...failuresOf(id)]];
    }),
    ['Waiting or paused', waits.map((it) => ({ ...it, tone: 'attention', about: it.reason }))],
    ['Failed checks', failuresOf(undefined)],
    ['Commits', commits?.items.map(({ at, subject }) => mark(at, subject)) ?? []],
    ['Events', events.items.map(({ at, event, tone }) => mark(at, event, tone))],
  ];
  return lanes.filter(([, shapes]) => shapes.length > 0);
}

/** Drawn with boxes alone. All that it shows is also in the lists, for those who cannot see it. */
function drawTimeline(report: Report): Markup | undefined {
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
${lanes.map(([name, shapes]) => html`<span>${oneLine(name, 120)}</span><div class="lane">${shapes.map(draw)}</div>\n`)}
<div class="axis">${axisSteps.map((step) => html`<time>${clock(new Date(start + step * length))}</time>`)}</div>
</div>
${report.lead ? html`<p class="remark">Green is checked, amber is parked or waiting, and a red mark on a task is a failed check.</p>` : undefined}</section>\n`;
}

// A second guard behind the escaping: the page may run nothing and fetch nothing.
const policy = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

const lineKinds: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'place' };

/** A removed line may itself start with dashes, so only its place tells a file's heading. */
function linesOf(patch: string) {
  let isHeading = false;
  return patch
    .replace(/\n$/, '')
    .split('\n')
    .flatMap((line) => {
      if (/^(diff --git|@@) /.test(line)) isHeading = line.startsWith('diff');
      const text = plainText(line.replace(/\r$/, '')).replaceAll('\n', '␍');
      return { kind: isHeading ? 'file' : (lineKinds[line.charAt(0)] ?? 'same'), text };
    });
}

function drawDiff({ patch, omitted, failure }: TaskDiff): Markup {
  const lines = patch ? linesOf(patch) : [];
  const count = (kind: string) => formatCount(lines.filter((it) => it.kind === kind).length);
  const named = omitted.map(({ path, reason }) => `${path} (${reason})`);
  const remark = failure
    ? `The diff is not shown. ${failure}`
    : named.length > 0 && `Left out of the diff: ${listSome(named, named.length)}`;
  return html`${remark && html`<p class="detail">${oneLine(remark)}</p>`}${
    lines.length > 0 &&
    html`<details><summary>Diff: +${count('added')} −${count('removed')}</summary><pre class="diff">${lines.map(({ kind, text }) => html`<span class="${kind}">${text}\n</span>`)}</pre></details>`
  }`;
}

const drawRow = ({ tone, time, label, text, details, findings, code, diff }: ShownRow): Markup =>
  html`<li class="${tone}"><div>${time && html`<time>${time}</time> `}<b>${label}</b></div>
<div><p>${text}</p>${details.map((detail) => html`<p class="detail">${detail}</p>`)}${findings.map((finding) => html`<p class="finding">${finding}</p>`)}${code && html`<pre>${code}</pre>`}${diff && drawDiff(diff)}</div></li>\n`;

const drawSection = ({ title, kind, rows, remark }: ShownSection): Markup =>
  html`<section class="${kind ?? 'calm'}"><h2>${title}</h2>
${rows.length > 0 && html`<ul>\n${rows.map(drawRow)}</ul>`}${remark && html`<p class="remark">${remark}</p>`}</section>\n`;

/** One file with no script, for any screen, light or dark. */
export function toHtml(report: Report): string {
  const { title, facts, sections } = viewOfReport(report, 'file');
  const [needs, ...rest] = sections.map(drawSection);
  return html`<!doctype html>${trusted(signature)}
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Report: ${title}</title>
<style>${trusted(style)}</style>
</head>
<body>
<header><h1>${title}</h1>${facts.map((fact) => html`<p>${fact}</p>`)}</header>
<main>
${needs}${drawTimeline(report)}${rest}</main>
</body>
</html>`.source;
}
