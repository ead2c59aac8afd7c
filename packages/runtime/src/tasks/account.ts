// Tells the user how their sources were read: in full for a dry run, and in brief at a start.
import { formatCount, oneLine, plural } from '@advisor-kit/core';
import { taskName } from './task.js';
import type { TaskList } from './task-list.js';

/** `landed` holds the keys of the tasks whose commits the branch already has. */
export function previewOf({ tasks, context, sources }: TaskList, landed?: ReadonlySet<string>) {
  return {
    taskFile: sources[0]?.name ?? '',
    tasks: tasks.map(({ done, needs, ...task }) => ({
      ...task,
      state: done ? 'ticked' : landed?.has(task.key) ? 'landed' : 'open',
      dependsOn: needs,
    })),
    context,
    leftOut: sources.flatMap(({ name, leftOut }) =>
      leftOut.map((it) => ({ ...it, source: name, skipped: true })),
    ),
    sources: sources.map(({ leftOut: _, ...source }) => source),
  };
}

type TaskPreview = ReturnType<typeof previewOf>;
type Source = TaskPreview['sources'][number];

function linesText(spans: Source['lines']): string {
  const ranges = spans.map(({ from, to }) => (from === to ? `${from}` : `${from}-${to}`));
  return `${/^\d+$/.test(ranges.join()) ? 'line' : 'lines'} ${ranges.join(', ')}`;
}

function taskLines(task: TaskPreview['tasks'][number], source: Source): string[] {
  const { id, state, title, parent, dependsOn, unknownDependencies, criteria, files } = task;
  const spans = source.lines.filter((it) => it.task === id);
  const whileOpen = [
    task.stage && `stage ${task.stage}`,
    parent && `part of ${parent}`,
    dependsOn.length > 0 &&
      `after ${dependsOn.toSorted((a, b) => a - b).join(dependsOn.length > 2 ? ' ' : ' and ')}`,
    unknownDependencies && `${oneLine(unknownDependencies.join(' and '), 200)} not in the file`,
    criteria.length > 0 && `${criteria.length} ${criteria.length > 1 ? 'criteria' : 'criterion'}`,
    files.length > 0 && plural(files.length, 'file'),
    task.tier && `${task.tier} tier`,
    task.author && `by ${task.author}`,
  ];
  const facts = [
    spans.length > 0 && linesText(spans),
    task.source !== source.name && oneLine(task.source.slice(source.name.length + 1), 60),
    state === 'landed' && 'already committed',
    ...(state === 'open' ? whileOpen : []),
  ].filter(Boolean);
  const box = state === 'open' ? '[ ]' : '[x]';
  return [
    `  ${box} ${oneLine(taskName(task))}: ${oneLine(title, 70)}${facts.length > 0 ? ` (${facts.join(', ')})` : ''}`,
    ...(task.check && state === 'open' ? [`      Check: ${oneLine(task.check)}`] : []),
  ];
}

const roles = {
  group: 'Headings and groups',
  context: 'Context for both models',
  leftOut: 'Tasks that are left out',
  unread: 'Comments, rules and front matter',
};

function sourceLines(preview: TaskPreview, source: Source): string[] {
  const { name, format, groups, lines } = source;
  const isOwn = (path: string) =>
    path === name || (lines.length === 0 && path.startsWith(`${name}/`));
  const tasks = preview.tasks.filter((it) => isOwn(it.source));
  const open = tasks.filter(({ state }) => state === 'open');
  const leftOut = preview.leftOut
    .filter((it) => it.source === name)
    .map(({ line, why, text }) =>
      line
        ? `  Line ${line}, ${why}: ${oneLine(text, 70)}`
        : `  ${oneLine(text, 70)}: ${oneLine(why)}`,
    );
  const pieces = new Set(open.flatMap(({ context }) => context));
  const size = [...pieces].reduce((sum, at) => sum + (preview.context[at]?.length ?? 0), 0);
  return [
    `${name === '-' ? 'Standard input' : name} has ${plural(open.length, 'open task')} and ${formatCount(tasks.length - open.length)} ticked.`,
    `It is read as ${format}.`,
    ...tasks.flatMap((task) => taskLines(task, source)),
    ...Object.entries(roles).flatMap(([role, heading]) => {
      const spans = lines.filter((it) => it.role === role);
      return spans.length > 0 ? `${heading}: ${linesText(spans)}` : [];
    }),
    ...(groups.length > 0
      ? [`Groups, whose parts are the tasks: ${oneLine(groups.join(', '))}`]
      : []),
    ...(lines.length === 0 && size > 0 ? [`${roles.context}: ${plural(size, 'character')}`] : []),
    ...(leftOut.length > 0 ? ['Left out:', ...leftOut] : []),
  ];
}

export function renderTaskPreview(preview: TaskPreview): string {
  const hasStages = preview.tasks.some(({ stage, state }) => stage && state === 'open');
  return [
    ...preview.sources.flatMap((source) => sourceLines(preview, source)),
    ...(hasStages ? ['Stages run in order, and only the tasks of one stage run together.'] : []),
  ].join('\n');
}

/** Who wrote the issues, what was left out, and the dependencies on no known task. */
export function startNotices({ tasks, sources }: TaskList): string[] {
  const open = tasks.filter(({ done }) => !done);
  const authors = [...new Set(open.flatMap(({ author }) => author ?? []))].map((author) => {
    const written = open.filter((it) => it.author === author).map(({ label }) => label);
    return `${author} (${oneLine(written.join(', '), 60)})`;
  });
  const leftOut = sources.flatMap((it) => it.leftOut);
  const some = leftOut
    .slice(0, 3)
    .map(({ line, text, why }) => `${line ? `line ${line}` : oneLine(text, 40)} (${oneLine(why)})`);
  const unknown = open.flatMap((task) =>
    (task.unknownDependencies ?? []).map(
      (name) => `${name} (${task.line ? `line ${task.line}` : taskName(task)})`,
    ),
  );
  return [
    authors.length > 0 && `The issues were written by ${authors.join(', ')}.`,
    some.length > 0 &&
      `Left out: ${plural(leftOut.length, 'item')}, as at ${some.join(', ')}. --dry-run lists all.`,
    unknown.length > 0 &&
      `Nothing waits for these dependencies, because the list has no such task: ${oneLine(unknown.join(', '), 300)}.`,
  ].filter((notice) => notice !== false);
}
