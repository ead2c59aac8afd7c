// The message of a task's commit, in the repository's own style and with the run's trailers.
import { oneLine } from '@advisor-kit/core';
import { runRules } from '@advisor-kit/core/rules/run';
import { trailerNames } from './commits.js';
import type { Task } from './state.js';

export const subjectLength = 72;
const conventional = new RegExp(runRules.commit.conventional);

const mostly = (subjects: readonly string[], pattern: RegExp) =>
  subjects.filter((subject) => pattern.test(subject)).length * 2 > subjects.length;

/** Without the list's own number, marks such as [P], emphasis or a full stop. */
function bareTitle({ title, label }: Pick<Task, 'title' | 'label'>): string {
  const line = oneLine(title).replaceAll('**', '');
  const numbered = label && line.replace(/^(?:task|step) /i, '').startsWith(label);
  const rest = numbered ? line.slice(line.indexOf(label) + label.length) : line;
  return rest.replace(/^[\s.:)-]*(?:\[\w{1,5}\] *)*/, '').replace(/\.$/, '') || line;
}

function shortened(subject: string): string {
  if (subject.length <= subjectLength) return subject;
  const space = subject.lastIndexOf(' ', subjectLength);
  return space > subjectLength / 2 ? subject.slice(0, space) : oneLine(subject, subjectLength);
}

/** The advisor's proposal or else the task's title, in the style of these earlier subjects. */
export function commitSubject(
  task: Pick<Task, 'title' | 'label'>,
  earlier: readonly string[],
  proposed?: string,
): string {
  const title = oneLine(proposed ?? '') || bareTitle(task);
  if (conventional.test(title)) return shortened(title);
  const words = earlier.map((subject) => subject.replace(conventional, ''));
  const isTyped = mostly(earlier, conventional);
  let subject = title;
  if (mostly(words, /^\p{Ll}/u))
    subject = title.replace(/^\p{Lu}(?=\p{Ll})/u, (it) => it.toLowerCase());
  else if (!proposed) subject = title.replace(/^\p{Ll}(?=\p{Ll}+ )/u, (it) => it.toUpperCase());
  const type =
    isTyped &&
    runRules.commit.types.find(({ pattern }) => new RegExp(pattern, 'i').test(title))?.type;
  return shortened(type ? `${type}: ${subject.replace(/^fix: /i, '')}` : subject);
}

/** Commit linters refuse long lines. */
const wrapped = (text: string) =>
  oneLine(text)
    .replace(new RegExp(`(.{1,${subjectLength}})(?: |$)`, 'g'), '$1\n')
    .trimEnd();

/** A label such as T012, ENG-104 or #12 is an id. One such as 2.1 is only a place in a list. */
const idOf = ({ label }: Task) =>
  label && /^\D/.test(label) ? `Refs: ${oneLine(label, 100)}` : [];

/** The first of `tasks` gives the subject. The others are the tests that land with it. */
export function commitMessage(
  { run, checks, earlier }: { run: string; checks: readonly string[]; earlier: readonly string[] },
  tasks: readonly [Task, ...Task[]],
): string {
  const [task, ...others] = tasks;
  const { subject: proposed, summary } = task.attempts.at(-1) ?? {};
  const subject = commitSubject(task, earlier, proposed);
  const title = bareTitle(task);
  const isTold = subject.toLowerCase().endsWith(title.toLowerCase());
  const checked = checks.map((check) => oneLine(check, 200)).join('; ');
  const paragraphs = [
    !isTold && oneLine(title, 600),
    summary,
    ...others.map((it) => `With: ${oneLine(bareTitle(it), 200)}`),
    checked ? `Checked with: ${checked}` : 'No check was run.',
  ];
  const body = paragraphs.flatMap((paragraph) => (paragraph ? wrapped(paragraph) : []));
  const footer = [
    ...tasks.flatMap(idOf),
    ...tasks.map(({ key }) => `${trailerNames.key}: ${key}`),
    ...tasks.map(({ id }) => `${trailerNames.task}: ${run}/${id}`),
  ];
  return `${[subject, ...body, footer.join('\n')].join('\n\n')}\n`;
}
