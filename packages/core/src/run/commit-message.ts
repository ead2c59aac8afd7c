import type { Lead, Task } from '../lead/state.js';
import { noReason } from '../lead/verdict.js';
import { oneLine } from '../text.js';
import { runRules } from './rules.js';

const { subjectLength, types } = runRules.commit;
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
  const type = isTyped && types.find(({ pattern }) => new RegExp(pattern, 'i').test(title))?.type;
  return shortened(type ? `${type}: ${subject}` : subject);
}

/** Commit linters refuse long lines. */
const wrapped = (text: string) =>
  oneLine(text)
    .replace(new RegExp(`(.{1,${subjectLength}})(?: |$)`, 'g'), '$1\n')
    .trimEnd();

export function commitMessage(lead: Lead, task: Task, earlier: readonly string[]): string {
  const subject = commitSubject(task, earlier, lead.run?.work?.passed?.subject);
  const title = bareTitle(task);
  const isTold = subject.toLowerCase().endsWith(title.toLowerCase());
  const checked = lead.checks.map((check) => oneLine(check, 200)).join('; ');
  const paragraphs = [
    !isTold && oneLine(title, 600),
    task.summary !== noReason && task.summary,
    checked ? `Checked with: ${checked}` : 'No check was run.',
  ];
  const body = paragraphs.flatMap((paragraph) => (paragraph ? wrapped(paragraph) : []));
  return `${[subject, ...body, `Advisor-Task: ${lead.id}/${task.id}`].join('\n\n')}\n`;
}
