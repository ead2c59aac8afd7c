import { badInput, oneLine } from '@advisor-kit/core';
import { LineCounter, parseDocument } from 'yaml';
import { droppedMark, repeatedKey } from '../../platform/repeated-key.js';

/** Models wrap a plan in a code block and people in prose; both go, and line numbers stay. */
function withoutWrapping(text: string): string {
  const lines = text
    .replace(/^\uFEFF/, '')
    .replace(/\u00a0/g, ' ')
    .split(/\r\n?|\n/);
  const [open, close = lines.length] = lines.flatMap((line, at) => (/^```/.test(line) ? at : []));
  const kept = lines.map((line, at) =>
    open === undefined || (at > open && at < close) ? line : '',
  );
  return kept
    .map((line) => line.replace(/^[ \t]+/, (indent) => indent.replaceAll('\t', '  ')))
    .join('\n');
}

/** Comments are YAML's only gap as a reader of loose JSON. Strings are matched to be skipped. */
const withoutJsonComments = (text: string) =>
  text.replace(
    /"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'|(?<=^|[\s,[{])(\/\/.*|\/\*[\s\S]*?(?:\*\/|$))/g,
    (all, comment) => (comment ? all.replace(/[^\n]/g, '') : all),
  );

/** JSON or YAML, with every scalar left as text: task 1.10 is not task 1.1. */
export function parsePlan(text: string, source: string): unknown {
  const body = withoutWrapping(text);
  const isJson = /^\s*(?:[[{]|\/[/*])/.test(body);
  const lineCounter = new LineCounter();
  const document = parseDocument(isJson ? withoutJsonComments(body) : body, {
    lineCounter,
    schema: 'failsafe',
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  });
  const remedy =
    'Write the plan as JSON or YAML, and quote any value that holds ": " or starts with a symbol.';
  const error = document.errors[0] ?? repeatedKey(document) ?? droppedMark(document);
  if (error) {
    const { line } = lineCounter.linePos(error.pos[0]);
    throw badInput('bad_plan', `${source}, line ${line}: ${oneLine(error.message, 200)}.`, remedy);
  }
  try {
    return document.toJS();
  } catch (cause) {
    throw badInput('bad_plan', `${source}: ${oneLine(String(cause), 200)}.`, remedy);
  }
}
