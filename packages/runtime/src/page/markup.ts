// HTML in which text stays text, and the frame that the saved and the live page share.
import { plainText } from '@advisor-kit/core';
import { style } from './style.js';

/** HTML that is known to be safe. Only `html` and `trusted` make it. */
export interface Markup {
  readonly source: string;
}

export type Part = Markup | string | number | false | null | undefined | Part[];

function sourceOf(part: Part): string {
  if (part === false || part === undefined || part === null) return '';
  if (Array.isArray(part)) return part.map(sourceOf).join('');
  if (typeof part === 'object') return part.source;
  if (typeof part === 'number') return String(part);
  return plainText(part).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** Escapes every value that is put into it, so that none can be forgotten. */
export const html = (literals: TemplateStringsArray, ...parts: Part[]): Markup => ({
  source: literals.reduce((source, literal, at) => source + sourceOf(parts[at - 1]) + literal),
});

export const trusted = (source: string): Markup => ({ source });

/** A second guard behind the escaping: the page may run nothing and fetch nothing. */
export const policy =
  "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

export const frame = (title: string, head: Part, body: Part): string =>
  html`<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${head}
<title>${title}</title>
<style>${trusted(style)}</style>
</head>
<body>
${body}
</body>
</html>`.source;

export const section = (id: string, title: Part, content: Part, beside?: Part): Markup =>
  html`<section id="${id}"><div class="heading"><h2>${title}</h2>${beside}</div>${content}</section>\n`;

export const badge = (tone: string | undefined, label: string): Markup =>
  html`<b class="badge ${tone ?? 'plain'}">${label}</b>`;

export const notice = (title: string, text: Part): Markup =>
  html`<div class="notice"><h1>${title}</h1><p>${text}</p></div>`;

/** Submits its form as this action. With `question`, the user is asked first. */
export const button = (kind: string, label: string, look = '', question = ''): Markup =>
  html`<button name="kind" value="${kind}" class="${look}" data-confirm="${question}">${label}</button>`;

export const field = (name: string, value: string): Markup =>
  html`<input type="hidden" name="${name}" value="${value}">`;

export const textBox = (label: string): Markup =>
  html`<textarea name="text" rows="2" aria-label="${label}" placeholder="${label}"></textarea>`;
