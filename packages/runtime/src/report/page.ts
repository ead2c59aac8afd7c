import { formatCount, oneLine, plainText } from '@advisor-kit/core';
import { reportRules } from '@advisor-kit/core/report';
import { html, type Markup, trusted } from './markup.js';
import { outlineOf } from './outline.js';
import { type Report, type Row, type Section, signature, type TaskDiff } from './report.js';
import { style } from './style.js';
import { drawTimeline } from './timeline.js';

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
  const named = omitted.slice(0, reportRules.files.file).map((it) => `${it.path} (${it.reason})`);
  const more = omitted.length > named.length ? ` and ${omitted.length - named.length} more` : '';
  const remark = failure
    ? `The diff is not shown. ${failure}`
    : named.length > 0 && `Left out of the diff: ${named.join(', ')}${more}`;
  return html`${remark && html`<p class="detail">${oneLine(remark)}</p>`}${
    lines.length > 0 &&
    html`<details><summary>Diff: +${count('added')} −${count('removed')}</summary><pre class="diff">${lines.map(({ kind, text }) => html`<span class="${kind}">${text}\n</span>`)}</pre></details>`
  }`;
}

const drawRow = ({
  tone,
  time,
  label,
  text,
  details = [],
  findings = [],
  code,
  diff,
}: Row): Markup =>
  html`<li class="${tone}"><div>${time && html`<time>${time}</time> `}<b>${label}</b></div>
<div><p>${text}</p>${details.map((detail) => html`<p class="detail">${detail}</p>`)}${findings.map((finding) => html`<p class="finding">${finding}</p>`)}${code && html`<pre>${code}</pre>`}${diff && drawDiff(diff)}</div></li>\n`;

const drawSection = ({ title, rows, remark }: Section, kind = 'calm'): Markup =>
  html`<section class="${kind}"><h2>${title}</h2>
${rows.length > 0 && html`<ul>\n${rows.map(drawRow)}</ul>`}${remark && html`<p class="remark">${remark}</p>`}</section>\n`;

/** One file with no script, for any screen, light or dark. */
export function toPage(report: Report): string {
  const { title, facts, sections } = outlineOf(report, 'file');
  const [needs, ...rest] = sections;
  const next = report.run?.next.length ? rest.pop() : undefined;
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
${needs && drawSection(needs, needs.rows.length > 0 ? 'urgent' : 'calm')}${drawTimeline(report)}${rest.map((section) => drawSection(section))}${next && drawSection(next, 'next')}</main>
</body>
</html>`.source;
}
