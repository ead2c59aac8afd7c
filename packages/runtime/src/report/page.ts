import { html, type Markup, trusted } from './markup.js';
import { outlineOf } from './outline.js';
import { type Report, signature } from './report.js';
import type { Row, Section } from './sections.js';
import { style } from './style.js';
import { drawTimeline } from './timeline.js';

// A second guard behind the escaping: the page may run nothing and fetch nothing.
const policy = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

const drawRow = ({ tone, time, label, text, details = [], code }: Row): Markup =>
  html`<li class="${tone}"><div>${time && html`<time>${time}</time> `}<b>${label}</b></div>
<div><p>${text}</p>${details.map((detail) => html`<p class="detail">${detail}</p>`)}${code && html`<pre>${code}</pre>`}</div></li>\n`;

const drawSection = ({ title, rows, remark }: Section, kind = 'calm'): Markup =>
  html`<section class="${kind}"><h2>${title}</h2>
${rows.length > 0 && html`<ul>\n${rows.map(drawRow)}</ul>`}${remark && html`<p class="remark">${remark}</p>`}</section>\n`;

/** One file with no script, for any screen, light or dark. */
export function toPage(report: Report): string {
  const { title, facts, sections } = outlineOf(report, 'file');
  const [needs, ...rest] = sections;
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
${needs && drawSection(needs, needs.rows.length > 0 ? 'urgent' : 'calm')}${drawTimeline(report)}${rest.map((section) => drawSection(section))}</main>
</body>
</html>`.source;
}
