// Prints a review as text, Markdown, SARIF or GitHub annotations. A model wrote the notes, so each
// format escapes them.
import { fenced, formatLocalTime, oneLine, plainText, plural } from '@advisor-kit/core';
import { labelled } from '@advisor-kit/core/advisor';
import {
  bySeverity,
  describeNote,
  describeNotesByState,
  isRejected,
  isUnconfirmed,
  type Note,
  type Severity,
  textWithTrigger,
} from '@advisor-kit/core/notes';
import { advisorRules } from '@advisor-kit/core/rules/advisor';
import { reviewRules } from '@advisor-kit/core/rules/review';
import { describeCall } from '../advisor/call.js';
import { version } from '../system/version.js';
import { describeOmissions } from '../workspace/changed-files.js';
import type { NoteWithCode, RequestedReview } from './on-request.js';

export type PrintedReview = RequestedReview & {
  format?: 'text' | 'markdown' | 'sarif' | 'github';
  /** What `--fail-on` made of it. */
  gate?: { failOn: Severity; passed: boolean; reason: string };
};

const openNotes = ({ notes }: PrintedReview) =>
  notes.filter((note) => note.state !== 'resolved' && !isRejected(note)).sort(bySeverity);
const unfounded = ({ notes }: PrintedReview) => notes.filter((note) => note.unfounded);
const isWhole = ({ problem }: PrintedReview) => !problem || problem.code === 'nothing_to_review';

export function verdict(review: PrintedReview): string {
  const { outcome, problem, subject, parts, gate } = review;
  const work = `${subject}${parts > 1 ? `, in ${parts} parts` : ''}`;
  if (problem && parts === 0) {
    return gate?.passed ? problem.message : `Not reviewed: ${problem.message}\n${problem.remedy}`;
  }
  if (problem) {
    const heading = outcome === 'partial' ? 'Only partly reviewed' : 'Not reviewed';
    return `${heading}: ${problem.message}\n${problem.remedy}\nThe work was ${work}.`;
  }
  if (outcome === 'clean') return `Clean: the advisor raised nothing new on ${work}.`;
  const others = unfounded(review).length;
  const aside = others > 0 ? `, and ${others} unfounded` : '';
  return `Findings: ${plural(openNotes(review).length, 'note')} on ${work}${aside}.`;
}

const footer = ({ omitted, usage, gate, reusedFrom }: PrintedReview): string[] =>
  [
    omitted.length > 0 && describeOmissions(omitted),
    usage.durationMs > 0 && describeCall(usage),
    reusedFrom !== undefined &&
      `Nothing has changed since ${usage.model} reviewed this at ${formatLocalTime(reusedFrom)}, so nothing was spent. --fresh asks again.`,
    gate && !gate.passed && gate.reason,
  ].filter((part) => part !== false && part !== undefined);

function codeOf(note: NoteWithCode): string {
  const lines = (note.state !== 'resolved' && note.code) || [];
  const width = `${lines.at(-1)?.line}`.length;
  const shown = lines.map(({ line, text }) =>
    `${line === note.line ? '>' : ' '} ${`${line}`.padStart(width)} | ${plainText(text).replaceAll('\n', ' ')}`.trimEnd(),
  );
  return shown.join('\n');
}

function text(review: PrintedReview, reader?: 'person'): string {
  const withCode = (note: Note) =>
    `${describeNote(note)}\n${codeOf(note).replace(/^/gm, '  ')}`.trimEnd();
  const notes = review.notes.length > 0 ? [describeNotesByState(review.notes, withCode)] : [];
  const shown = reader === 'person' ? notes : notes.map(labelled);
  return [verdict(review), ...shown, ...footer(review)].join('\n\n');
}

/** Code spans stay. Addresses and mentions become code, since a page would link even escaped ones. */
const markdownLine = (line: string) =>
  line
    .trim()
    .replace(
      /((?<!`)`[^`]+`(?!`))|(?<![\w`])((?:https?:\/\/|www\.|[\w.+-]{0,64}@|#(?=\d))[^\s`]+)(?!\S)|^[-+=]|(?<=^\d+)[.)]|[\\`*_[\]<>#|~&$@]|:(?=\/\/)/g,
      (mark, span, address) => span ?? (address ? `\`${address}\`` : `\\${mark}`),
    );
const markdownText = (given: string) =>
  plainText(given).split('\n').map(markdownLine).filter(Boolean).join('\\\n');

const standingOf = (note: Note) =>
  note.accepted ? 'Accepted' : isUnconfirmed(note) ? 'Unconfirmed' : '';

function markdown(review: PrintedReview): string {
  const section = (note: Note) => {
    const place = note.file && ` in ${oneLine(note.file)}${note.line ? `:${note.line}` : ''}`;
    const doubt = note.unfounded
      ? ', unfounded'
      : standingOf(note) && `, ${standingOf(note).toLowerCase()}`;
    const code = codeOf(note);
    const heading = markdownLine(`${note.severity}${place ?? ''} (${note.id}${doubt})`);
    return [`### ${heading}`, markdownText(textWithTrigger(note)), ...(code ? [fenced(code)] : [])];
  };
  const notes = [...openNotes(review), ...unfounded(review)].flatMap(section);
  return [
    "## The advisor's review",
    markdownText(verdict(review)),
    ...(notes.length > 0 ? [markdownText(advisorRules.label), ...notes] : []),
    ...footer(review).map(markdownText),
  ].join('\n\n');
}

const levels = { blocker: 'error', concern: 'warning', nit: 'note' };
const messageOf = (note: Note) =>
  [standingOf(note), textWithTrigger(note)].filter(Boolean).join(': ');
const remarks = (review: PrintedReview) => [
  ...unfounded(review).map((note) => `Unfounded: ${oneLine(note.text)}`),
  ...footer(review),
];
/** A note may name a file that the advisor's tools saw outside the repository. */
const pathOf = ({ file }: Note) =>
  file && !/^[/\\]|^\w:|(^|\/)\.\.\//.test(file) ? file : undefined;

function sarif(review: PrintedReview): string {
  // SARIF reads `[a](b)` as a link and `{0}` as a placeholder.
  const message = (given: string) => ({
    text: plainText(given)
      .replace(/\\*\[[^\]]*\](?=\()/g, (link) => link.replace(/[\\[\]]/g, '\\$&'))
      .replace(/\{\d+\}/g, '{$&}'),
  });
  const results = openNotes(review).map((note) => {
    // GitHub refuses a result that has no location.
    const uri = (pathOf(note) ?? review.paths[0])
      ?.replace(/\p{Cs}/gu, '\ufffd')
      .split('/')
      .map(encodeURIComponent)
      .join('/');
    const region = { startLine: (pathOf(note) && note.line) || 1 };
    return {
      ruleId: note.severity,
      level: levels[note.severity],
      message: message(messageOf(note)),
      locations: uri ? [{ physicalLocation: { artifactLocation: { uri }, region } }] : [],
      partialFingerprints: { 'advisorNote/v1': note.id },
    };
  });
  const rules = Object.entries(reviewRules.severities).map(([id, text]) => ({
    id,
    shortDescription: { text },
  }));
  const invocation = {
    executionSuccessful: isWhole(review),
    toolExecutionNotifications: [verdict(review), ...remarks(review)].map((it, at) => ({
      level: at === 0 && !isWhole(review) ? 'error' : 'note',
      message: message(it),
    })),
  };
  const tool = { driver: { name: 'advisor-kit', version, rules } };
  // An empty list would say that the code was read and has no faults.
  const wasRead = review.outcome !== 'not_reviewed' || isWhole(review);
  const run = { tool, invocations: [invocation], results: wasRead ? results : undefined };
  const $schema = 'https://json.schemastore.org/sarif-2.1.0.json';
  return JSON.stringify({ $schema, version: '2.1.0', runs: [run] }, null, 2);
}

/** Line breaks are escaped, so that a note cannot start a workflow command of its own. */
function github(review: PrintedReview): string {
  const escaped = (given: string, marks: RegExp) =>
    plainText(given).replace(marks, encodeURIComponent);
  function command(
    level: string,
    body: string,
    given: Record<string, string | number | undefined>,
  ) {
    const properties = Object.entries(given).flatMap(([key, value]) =>
      value ? `${key}=${escaped(`${value}`, /[%\n:,]/g)}` : [],
    );
    return `::${level} ${properties.join(',')}::${escaped(body, /[%\n]/g)}`;
  }
  const notes = openNotes(review).map((note) => {
    const level = note.severity === 'nit' ? 'notice' : levels[note.severity];
    const file = pathOf(note);
    const title = `Advisor ${note.severity} ${note.id}`;
    return command(level, messageOf(note), { file, line: file && note.line, title });
  });
  const summary = [verdict(review), ...remarks(review)].join('\n');
  return [
    ...notes,
    command(isWhole(review) ? 'notice' : 'warning', summary, { title: 'Advisor' }),
  ].join('\n');
}

export const formats = { text, markdown, sarif, github };
