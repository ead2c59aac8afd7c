import { badInput, formatCount, oneLine } from '@advisor-kit/core';
import { hierarchyRules } from '@advisor-kit/core/rules/hierarchy';
import type { TaskField } from '@advisor-kit/core/schemas/hierarchy';
import { distance } from 'fastest-levenshtein';
import { LineCounter, parseDocument } from 'yaml';
import { droppedTag, repeatedKey } from '../system/yaml.js';
import type { PlannedTask } from './waves.js';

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
  const error = document.errors[0] ?? repeatedKey(document) ?? droppedTag(document);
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

type Fields = Record<string, unknown>;

const { limits } = hierarchyRules;
const spellings = Object.entries(hierarchyRules.fields) as [TaskField, string[]][];
const shape = 'A plan is {tasks: [{id, title, needs?, files?, mechanical?}]}, in JSON or YAML.';

const refuse = (message: string, remedy = shape) => badInput('bad_plan', message, remedy);
const bare = (key: string) => key.toLowerCase().replace(/[\s_-]/g, '');
const fieldNamed = (key: string) => spellings.find(([, names]) => names.includes(bare(key)))?.[0];
const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isBlank = (value: unknown) => value == null || /^(?:|~|null)$/i.test(String(value).trim());

function readText(value: unknown, what: string, limit: number): string {
  if (typeof value === 'object' && value !== null) throw refuse(`${what} must be plain text.`);
  const text = isBlank(value) ? '' : oneLine(String(value));
  if (text.length <= limit) return text;
  throw refuse(`${what} is longer than ${formatCount(limit)} characters.`, 'Shorten it.');
}

function readList(value: unknown, what: string, count: number, length: number): string[] {
  const isNone = typeof value === 'string' && /^(?:none|n\/a|-)$/i.test(value.trim());
  // A comma inside braces belongs to a file pattern.
  const loose = typeof value === 'string' ? value.split(/[,;\n](?![^{}]{0,200}\})/) : [value];
  const items = Array.isArray(value) ? value : isNone ? [] : loose;
  if (items.length > count)
    throw refuse(`${what} has more than ${count} items.`, 'Split the task.');
  const texts = items.map((item) => readText(item, `${what}: each item`, length));
  return [...new Set(texts.filter(Boolean))];
}

function readFlag(value: unknown, what: string): boolean {
  const text = readText(value, what, limits.id);
  if (/^(?:true|yes|y|on|1)$/i.test(text)) return true;
  if (/^(?:false|no|n|off|0|)$/i.test(text)) return false;
  throw refuse(`${what} is "${text}".`, 'Write true or false.');
}

function knownFields(raw: Fields, where: string): Partial<Record<TaskField, unknown>> {
  const fields: Partial<Record<TaskField, unknown>> = {};
  for (const [field, names] of spellings) {
    const keys = names.flatMap((name) => Object.keys(raw).filter((key) => bare(key) === name));
    const given = keys.filter((key) => isFields(raw[key]) || !isBlank(raw[key]));
    if (given.length > 1 && (field === 'needs' || field === 'files')) {
      throw refuse(`${where} has both "${given.join('" and "')}".`, `Put them all in "${field}".`);
    }
    fields[field] = given[0] === undefined ? undefined : raw[given[0]];
  }
  return fields;
}

function readTask(raw: unknown, index: number): PlannedTask {
  if (!isFields(raw)) throw refuse(`Task ${index + 1} has no id and title.`);
  const fields = knownFields(raw, `Task ${index + 1}`);
  const id = readText(fields.id, `The id of task ${index + 1}`, limits.id);
  if (!id) throw refuse(`Task ${index + 1} has no id.`);
  const of = (field: TaskField) => `"${field}" of task "${id}"`;
  const details =
    typeof fields.details === 'string'
      ? fields.details.trim()
      : (JSON.stringify(fields.details) ?? '');
  const title = readText(fields.title, of('title'), limits.title) || oneLine(details, 200);
  if (!title) throw refuse(`Task "${id}" has no title.`);
  return {
    id,
    title,
    needs: readList(fields.needs, of('needs'), limits.tasks, limits.id),
    files: readList(fields.files, of('files'), limits.files, limits.title),
    mechanical: readFlag(fields.mechanical, of('mechanical')),
    details,
  };
}

function listOfTasks(plan: unknown, unwrap = true): unknown[] {
  if (Array.isArray(plan)) return plan;
  if (!isFields(plan)) throw refuse('The plan has no tasks.');
  const under = (pattern: RegExp) => Object.entries(plan).find(([key]) => pattern.test(bare(key)));
  const [, tasks] = under(/^(?:sub)?tasks$/) ?? under(/^steps$/) ?? [];
  if (tasks === undefined && unwrap) return listOfTasks(under(/^plan$/)?.[1], false);
  if (!isFields(tasks)) return Array.isArray(tasks) ? tasks : [];
  return Object.entries(tasks).map(([id, task]) =>
    isFields(task) ? { id, ...task } : { id, title: task },
  );
}

/** An unknown field is dropped, unless dropping it might run tasks in the wrong order. */
function checkUnknownField(key: string, value: unknown, task: PlannedTask, ids: Set<string>) {
  const near = spellings.find(
    ([field]) => field.length > 4 && distance(field, bare(key).slice(0, 40)) <= 2,
  );
  const namesTasks = Array.isArray(value) && value.length > 0 && value.every((it) => ids.has(it));
  if (!near && !namesTasks && !/depend|prereq/i.test(key)) return;
  throw refuse(
    `Task "${task.id}" has the unknown field "${oneLine(key, 50)}".`,
    near ? `Did you mean "${near[0]}"?` : 'List what a task waits for in its own "needs".',
  );
}

/** Reads parsed JSON or YAML, in the spellings that people and models use. */
export function readPlan(plan: unknown): { tasks: PlannedTask[]; notices: string[] } {
  const raws = listOfTasks(plan).filter((raw) => raw !== '' && raw !== null);
  if (raws.length === 0) throw refuse('The plan has no tasks.');
  const tasks = raws.map(readTask);
  const ids = new Set(tasks.map(({ id }) => id));
  const ignored = new Set<string>();
  for (const [index, task] of tasks.entries()) {
    for (const [key, value] of Object.entries(raws[index] as Fields)) {
      if (fieldNamed(key)) continue;
      checkUnknownField(key, value, task, ids);
      ignored.add(key);
    }
  }
  const loose = isFields(plan) && Object.keys(plan).find((key) => fieldNamed(key) === 'needs');
  if (loose) {
    throw refuse(`"${loose}" stands outside any task.`, 'Put it in the task that has to wait.');
  }
  const names = oneLine([...ignored].join(', '), 300);
  return { tasks, notices: names ? [`These task fields are not used: ${names}.`] : [] };
}
