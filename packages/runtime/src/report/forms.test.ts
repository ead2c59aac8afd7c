import fc from 'fast-check';
import { marked } from 'marked';
import { parse } from 'parse5';
import { expect, test } from 'vitest';
import { drawReport, toHtml } from '../page/report.js';
import { drawReviews } from '../page/reviews.js';
import { toMarkdown, toTerminal } from './text.js';

const at = '2026-03-01T22:30:00.000Z';
const to = '2026-03-01T23:00:00.000Z';
const one = (item) => ({ items: [{ at, ...item }], total: 1 });
const spend = { calls: 1, tokens: 10, dollars: 0, unpricedCalls: 1 };
const amounts = { dollars: 1, tokens: 1, turns: 1, hours: 1 };

/** Every field that a worker, a model or a file name can reach holds `text`. */
const reportOf = (text) => ({
  version: 1,
  title: text,
  headline: text,
  project: text,
  from: '2026-03-01T22:00:00.000Z',
  to,
  lead: { id: 'lead-1', state: 'held', reason: text, turns: 1, checks: [text] },
  run: {
    branch: text,
    worktree: text,
    head: 'abc1234',
    merge: { state: 'conflict', into: text, conflicts: [text] },
    flaky: [text],
    workers: [{ slot: 1, task: 1, title: text, doing: text, since: at }],
    caps: amounts,
    used: amounts,
    next: [{ step: 'merge', text, commands: [text] }],
  },
  needsYou: [
    { about: 'task 1', text, details: [text], command: text, tasks: ['1'] },
    { about: text, text, command: text },
  ],
  tasks: [
    {
      id: '1',
      title: text,
      state: 'parked',
      remarks: [text],
      spans: [{ from: at, to }],
      work: {
        commit: 'abc1234',
        subject: text,
        ref: text,
        files: { items: [text], total: 1 },
        checks: { passed: false, failed: 1 },
        summary: text,
        reason: text,
        notes: [{ severity: 'nit', text, file: text, fate: 'open' }],
        weakened: [{ flag: text, accepted: text }],
        holds: [{ id: 'g', command: text, reason: text }],
        watch: [text],
        gaps: [text],
        reply: text,
        earlierReplies: [text],
        error: text,
        keptIn: text,
        ignored: [text],
        unmet: [{ text, evidence: text }],
      },
      needs: ['1'],
      detail: {
        description: text,
        criteria: [text],
        requirements: [{ text, met: true, evidence: text }],
        decisions: [{ action: 'answer', reason: text, text }],
        checks: [
          {
            at,
            stage: 'work',
            result: 'failed',
            durationMs: 1,
            output: text,
            failed: { command: text, summary: text },
          },
        ],
        diff: {
          patch: `diff --git a b\n@@ -1,0 +1,1 @@\n+${text.replaceAll('\n', '')}\n`,
          paths: [text],
          omitted: [{ path: text, reason: 'binary' }],
        },
      },
    },
  ],
  plans: [
    {
      id: text,
      tasks: [{ id: text, title: text, state: 'done', tier: 'FAST', did: text, concerns: [text] }],
    },
  ],
  commits: one({ hash: 'abc1234', subject: text }),
  checks: { passed: [{ command: text, count: 1 }], failed: one({ task: '1', text, output: text }) },
  notes: [{ id: 'n-1', severity: 'nit', state: 'held', text, file: text }],
  reviews: { clean: 1 },
  decisions: one({ action: 'answer', reason: text, text, falseClaim: text }),
  restarts: [at],
  waits: [{ from: at, to, reason: text }],
  events: one({ mode: 'review', event: 'findings', text, tone: 'plain' }),
  spend: {
    lines: [{ mode: 'lead', model: text, fallback: false, spend }],
    total: spend,
    covers: '',
  },
  caveats: [text],
});

function reviewsOf(text) {
  const note = { id: text, severity: 'nit', text, trigger: text, file: text, line: 1, quote: text };
  const last = { at, outcome: 'partial', reason: text };
  const conversation = { id: text, state: 'idle', notes: [note], last };
  return drawReviews([conversation], [{ at, event: 'findings', text }]).source;
}

const pieces = [
  ...[
    '<script>alert(1)</script>',
    '"><img src=x onerror=alert(1)>',
    "' onclick='x",
    '</title>',
    '</pre>',
    '<!--',
    '&lt;',
  ],
  ...[
    '![x](http://x.test/a)',
    '[x]: y',
    'http://x.test',
    'www.x.test',
    'a@x.test',
    '**',
    '_x_',
    '`',
    '~~x~~',
    '|',
    '\\',
  ],
  ...[
    '\n```\n',
    '\n~~~\n',
    '\n# Needs you\n',
    '\nNeeds you\n',
    '\n\n',
    '---',
    '===',
    '1. ',
    '- ',
    '+ ',
    '> ',
    '[ ] ',
    '    ',
    '\t',
  ],
  ...['\x1b[2J', '\x1b]8;;http://x.test\x07', '\x9b1m', '\r', '\b', '\0', '\u202e', '\u2028', ' '],
];
// The last word keeps the text from being empty, which rightly changes the layout.
const hostile = fc
  .array(fc.constantFrom(...pieces), { maxLength: 6 })
  .map((parts) => `${parts.join('')}word`);

const nodesIn = (node) => [node, ...(node.childNodes ?? []).flatMap(nodesIn)];
const shapeOf = (page) =>
  nodesIn(parse(page))
    .filter(({ nodeName }) => nodeName !== '#text')
    .map(({ nodeName, attrs = [] }) => [nodeName, ...attrs.map(({ name }) => name)].join(' '));
const textOf = (page) =>
  nodesIn(parse(page))
    .map(({ value = '' }) => value)
    .join('');

test.each([
  ['the page', toHtml],
  ['the live page', (report) => drawReport(report, true).source + reviewsOf(report.title)],
  ['Markdown', (report) => marked.parse(toMarkdown(report))],
])('no text changes the structure of %s, and it reads as written', (_, render) => {
  const harmless = shapeOf(render(reportOf('word')));
  fc.assert(
    fc.property(hostile, (text) => {
      expect(shapeOf(render(reportOf(text)))).toEqual(harmless);
    }),
    { numRuns: 200 },
  );
  const text = '<b>a & b</b> *c* [d](e) http://x.test C:\\f';
  expect(textOf(render(reportOf(text)))).toContain(`1. ${text}`);
});

test('no text moves the cursor or passes for a heading in the terminal', () => {
  const headings = (output) => output.match(/^\S{1,4}/gm);
  const harmless = headings(toTerminal(reportOf('word')));
  fc.assert(
    fc.property(hostile, (text) => {
      const output = toTerminal(reportOf(text));
      expect(output.replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e\u2028]/u);
      expect(headings(output)).toEqual(harmless);
    }),
  );
});

test('the page runs nothing and fetches nothing', () => {
  const page = toHtml(reportOf('word'));
  expect(page).not.toMatch(/<script|<link|src=|href="[^#]|url\(|@import/);
  expect(page).toContain('default-src');
});

test('an unknown price is not shown as zero, and a long list says what it leaves out', () => {
  const decisions = { items: Array(1000).fill({ at, action: 'probe', reason: 'r' }), total: 1200 };
  const report = { ...reportOf('word'), run: undefined, decisions };
  expect(toTerminal(report)).toContain('1,160 earlier left out');
  for (const render of [toHtml, toMarkdown])
    expect(render(report)).toContain('200 earlier left out');
  for (const render of [toTerminal, toHtml, toMarkdown]) {
    expect(render(report)).toContain('cost unknown');
    expect(render(report)).not.toContain('$0');
  }
});
