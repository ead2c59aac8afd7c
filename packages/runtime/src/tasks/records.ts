// Reads tasks that are data: Ralph's stories, Task Master, Beads, GitHub's issues and a plan file.
import { badInput, oneLine, plainText } from '@advisor-kit/core';
import { taskRules as rules } from '@advisor-kit/core/rules/tasks';
import { readBlocks } from './blocks.js';
import {
  allChecks,
  ancestorsOf,
  type Entry,
  type FieldName,
  isField,
  newEntry,
  plainId,
  plainName,
  type Reading,
  stateFrom,
  tierFrom,
} from './entry.js';
import { namesIn, pathsIn, readFields, statementsIn } from './fields.js';

const maxNesting = 20;

export type Data = Record<string, unknown>;

export const isData = (value: unknown): value is Data =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const listOf = (value: unknown): unknown[] => [value ?? []].flat();
const recordsOf = (value: unknown) => listOf(value).filter(isData);

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map((it) => `\n- ${textOf(it)}`).join('');
  if (!isData(value)) return plainText(String(value ?? '')).trim();
  return Object.entries(value)
    .map(([key, it]) => `${key}: ${textOf(it)}`)
    .join('; ');
}

const textsOf = (value: unknown) => listOf(value).map(textOf).filter(Boolean);
const described = (fields: [string, unknown][]) =>
  fields
    .filter(([, value]) => textOf(value))
    .map(([key, value]) => (isField('details', key) ? textOf(value) : `${key}: ${textOf(value)}`))
    .join('\n\n');

/** Reads the fields that all formats share. No field is lost: the others become its details. */
export function entryOf(record: Data, where: string): Entry {
  const rest = new Map(Object.entries(record).filter(([key]) => !isField('bookkeeping', key)));
  const keysOf = (field: FieldName) =>
    rules.fields[field].flatMap((name) => [...rest.keys()].filter((it) => plainName(it) === name));
  const take = (field: FieldName, count?: number) =>
    keysOf(field)
      .filter((key) => textOf(rest.get(key)))
      .slice(0, count)
      .flatMap((key) => (rest.delete(key) ? listOf(record[key]) : []));
  const idsOf = (field: FieldName) =>
    take(field).flatMap((it) => {
      const name = textOf(isData(it) ? (it.id ?? it.number) : it);
      return /^[\w#.:/-]+$/.test(name) && name !== 'none' ? name : namesIn(name);
    });

  const [label] = textsOf(take('id', 1));
  const [heading] = textsOf(take('title', 1));
  if (!heading) {
    throw badInput('bad_tasks', `${where} has no title.`, 'Give each task a "title".');
  }
  const states = textsOf(take('status')).map(stateFrom);
  const [needs, blocks] = [idsOf('needs'), idsOf('blocks')];
  const criteria = textsOf(take('criteria'));
  const files = textsOf(take('files')).flatMap((it) => (it.includes(' ') ? pathsIn(it) : it));
  const check = allChecks(textsOf(take('check')));
  const tier = tierFrom(textsOf(take('tier'))[0]);
  const title = oneLine(heading, 300);
  const details = described([
    ['details', title === heading.replace(/[^\S\n]+/g, ' ') ? '' : heading],
    ...rest,
  ]);

  const stated = states.find(({ kind }) => kind !== 'open') ?? states[0];
  // A finished task's text is not worth parsing, and a tracker has thousands.
  const own = readFields(stated?.kind === 'done' ? [] : readBlocks(details));
  return newEntry({
    ...{ label, title, details },
    state: stated ?? stateFrom(own.status ?? ''),
    needs: [...needs, ...(own.needs ?? []).filter((it) => /^\S*\d\S*$/.test(it))],
    blocks: [...blocks, ...own.blocks],
    criteria: criteria.length > 0 ? criteria : own.criteria,
    files: files.length > 0 ? files : own.files,
    check: check ?? own.check,
    tier: tier ?? own.tier,
  });
}

/** Makes groups of the entries that others name as their parent. A group's text is its parts' context. */
export function linkGroups(entries: Entry[], parentIds: (string | undefined)[]): Entry[] {
  const byId = new Map(entries.map((it) => [it.label && plainId(it.label), it]));
  for (const [at, entry] of entries.entries()) {
    const parent = byId.get(plainId(parentIds[at] ?? ''));
    const above = parent ? [parent, ...ancestorsOf(parent)] : [];
    if (!parent || above.includes(entry) || above.length > maxNesting) continue;
    entry.parent = parent;
    parent.isGroup ||= entry.state.kind !== 'dropped';
  }
  for (const entry of entries) {
    const groups = ancestorsOf(entry).reverse();
    entry.under = groups.map(({ title }) => title);
    for (const { title, details, criteria } of groups) {
      const text = described([
        ['details', details],
        ['Acceptance criteria', criteria],
      ]);
      if (text) entry.context.push(`${title}\n${text}`);
    }
  }
  return entries;
}

export const parentIdOf = (record: Data): string =>
  textOf(Object.entries(record).find(([key]) => isField('parent', key))?.[1]);

const urgencies = ['critical', 'high', 'medium', 'low'];

/** The lower, the sooner: 1, "P1" or "high". */
function rankOf({ priority }: Data): number {
  const text = textOf(priority).toLowerCase();
  const rank = Number(/\d+(?:\.\d+)?/.exec(text)?.[0] ?? urgencies.indexOf(text));
  return rank < 0 ? Number.MAX_SAFE_INTEGER : rank;
}

const byPriority = (records: Data[]) => records.toSorted((a, b) => rankOf(a) - rankOf(b));

/** An issue's author may be anyone, so its text sets no command, model or path. */
const asIssue = (entry: Entry, author: unknown, permanentId: string): Entry => ({
  ...entry,
  ...{ check: undefined, tier: undefined, files: [], permanentId },
  author: oneLine(textOf(author), 80) || 'an unnamed author',
});

function readGitHub(records: Data[], name: string): Entry[] {
  const issues = records.toSorted((a, b) => Number(a.number) - Number(b.number));
  return issues.map((issue) => {
    const { number, title, state } = issue;
    const url = textOf(issue.html_url ?? issue.url);
    // The user never saw a comment on the issue's page, so no model sees it either.
    const body = textOf(issue.body).replace(/<!--[\s\S]*?(?:-->|$)/g, '');
    // GitHub has no state for this, so projects use a label, as in "status: blocked".
    const blocked = listOf(issue.labels)
      .map((it) => textOf(isData(it) ? it.name : it))
      .find((it) => /(?:^|[:/] ?)blocked$/i.test(it));
    const entry = entryOf(
      { id: number && `#${number}`, title, state, body, url },
      `${name}: #${number}`,
    );
    for (const { verb, objects, isCertain } of statementsIn(body)) {
      const ids = isCertain ? objects.filter((it) => it.startsWith('#')) : [];
      (verb === 'needs' ? entry.needs : entry.blocks)?.push(...ids);
    }
    const blockers = recordsOf(isData(issue.blockedBy) ? issue.blockedBy.nodes : issue.blockedBy);
    entry.needs.push(...blockers.map((it) => `#${it.number}`));
    if (blocked && entry.state.kind === 'open') {
      entry.state = { kind: 'postponed', why: `it has the label "${oneLine(blocked, 40)}"` };
    }
    if (issue.pull_request) entry.state = { kind: 'dropped', why: 'a pull request' };
    if (/^https:\/\/[\w.-]+\/[\w.-]+\/[\w.-]+\/issues\/\d+$/.test(url)) entry.url = url;
    const author = issue.author ?? issue.user;
    return asIssue(entry, isData(author) ? author.login : author, url || `#${number} ${title}`);
  });
}

const beadsWork = ['task', 'bug', 'feature', 'chore', 'epic', 'story', 'spike', 'docs', ''];

function readBeads(records: Data[], name: string): Entry[] {
  // A merge can leave an issue in the file twice, and then the later line counts.
  const issues = byPriority([...new Map(records.map((it) => [it.id, it])).values()]);
  // Beads accepts any word as a link's type, so people also write a field's name, as in "blocked-by".
  const linked = (issue: Data, field: FieldName, ...types: string[]) =>
    recordsOf(issue.dependencies)
      .filter((it) => {
        const type = textOf(it.type ?? it.dependency_type ?? 'blocks');
        return types.includes(type) || isField(field, type);
      })
      .map((it) => textOf(it.depends_on_id ?? it.id));
  const entries = issues.map((issue) => {
    const { id, title, status, description, design, notes, acceptance_criteria } = issue;
    const comments = recordsOf(issue.comments).map(({ text }) => text);
    const fields = { id, title, status, description, design, notes, acceptance_criteria, comments };
    const entry = entryOf(fields, `${name}: ${id}`);
    entry.needs = linked(issue, 'needs', 'blocks', 'conditional-blocks', 'waits-for');
    entry.blocks = [];
    const type = issue.is_template ? 'template' : textOf(issue.issue_type);
    if (entry.state.kind === 'open' && !beadsWork.includes(type)) {
      entry.state = { kind: 'postponed', why: `its type is "${oneLine(type, 40)}"` };
    }
    return asIssue(entry, issue.created_by ?? issue.owner, textOf(id));
  });
  return linkGroups(
    entries,
    issues.map((it) => linked(it, 'parent', 'parent-child')[0]),
  );
}

/** Task Master's subtasks count from 1 in each task, and name each other by that number. */
function withSubtasks(task: Data, at: number): Data[] {
  const parts = listOf(task.subtasks).map((it) => (isData(it) ? it : { title: it }));
  if (parts.length === 0) return [task];
  const id = task.id ?? at + 1;
  const siblings = new Set(parts.map((it) => textOf(it.id)));
  const full = (it: unknown) => (/^\d+$/.test(textOf(it)) ? `${id}.${it}` : it);
  const isOver = stateFrom(textOf(task.status)).kind === 'done';
  const subtasks = parts.map(({ parentTaskId: _, parentId: __, ...part }, n) => ({
    ...part,
    id: full(part.id ?? n + 1),
    parent: id,
    status: isOver ? task.status : part.status,
    dependencies: listOf(part.dependencies).map((it) => (siblings.has(textOf(it)) ? full(it) : it)),
  }));
  return [{ ...task, id }, ...subtasks];
}

function readTasks(records: Data[], name: string, areStories: boolean): Entry[] {
  const all = (areStories ? byPriority(records) : records).flatMap(withSubtasks);
  const entries = all.map((it, at) => entryOf(it, `${name}: task ${textOf(it.id) || at + 1}`));
  const isSerial = areStories && entries.every(({ needs }) => needs.length === 0);
  const marksTiers = all.some((it) => 'mechanical' in it);
  for (const [at, entry] of entries.entries()) {
    // Ralph takes one story at a time, and a story may build on all before it.
    if (isSerial) entry.stage = at + 1;
    const isMechanical = /^(?:true|yes)$/i.test(textOf(all[at]?.mechanical));
    if (marksTiers) entry.tier ??= isMechanical ? 'fast' : 'capable';
  }
  return linkGroups(entries, all.map(parentIdOf));
}

const listKeyOf = (data: Data) =>
  rules.lists
    .map((name) =>
      Object.keys(data).find((it) => plainName(it) === name && Array.isArray(data[it])),
    )
    .find(Boolean);

/** Task Master keeps a list for each tag, and works on one of them. */
function readTagged(data: Data, name: string, currentTag = 'master'): Reading {
  const tags = Object.keys(data).filter((it) => isData(data[it]) && listKeyOf(data[it]));
  const tag = tags.length === 1 ? tags[0] : tags.find((it) => it === currentTag);
  if (tags.length === 0) {
    const keys = oneLine(Object.keys(data).join(', '), 200) || 'none';
    const remedy = 'Put the tasks in a list under "tasks", each with a "title".';
    throw badInput('no_tasks', `${name} has no list of tasks. Its keys are: ${keys}.`, remedy);
  }
  if (!tag) {
    throw badInput(
      'ambiguous_tasks',
      `${name} has several lists, and none is "${oneLine(currentTag, 80)}": ${oneLine(tags.join(', '), 300)}.`,
      'Choose one with `task-master use-tag NAME`, or pipe it in with --tasks -.',
    );
  }
  const why = `a tag other than the current one, "${oneLine(tag, 80)}"`;
  const leftOut = tags.filter((it) => it !== tag).map((text) => ({ text, why }));
  return {
    ...readRecords(data[tag], name),
    format: `Task Master's tag "${oneLine(tag, 80)}"`,
    leftOut,
  };
}

/** Tells the format from the data's shape. `name` is how an error calls its source. */
export function readRecords(data: unknown, name: string, currentTag?: string): Reading {
  const key = isData(data) ? listKeyOf(data) : undefined;
  if (isData(data) && !key && !data.title) return readTagged(data, name, currentTag);
  const items = listOf(isData(data) && key ? data[key] : data).flat();
  const records = items.map((it) => (isData(it) ? it : { title: it }));
  const has = (...keys: string[]) => records.some((it) => keys.some((field) => field in it));
  const read = (): [string, Entry[]] => {
    const isGitHub =
      has('number') && (has('body', 'user', 'author') || !has('id', 'details', 'description'));
    if (isGitHub) return ["GitHub's issues", readGitHub(records, name)];
    if (has('issue_type')) return ["Beads' issues", readBeads(records, name)];
    const areStories = has('passes') || /stories/i.test(key ?? '') || /prd\.json$/i.test(name);
    return [areStories ? "Ralph's stories" : 'a plan', readTasks(records, name, areStories)];
  };
  const [format, entries] = read();
  const around = isData(data) && key ? Object.entries(data).filter(([it]) => it !== key) : [];
  const context = described(around);
  if (context) for (const entry of entries) entry.context.unshift(context);
  return { format, entries, leftOut: [] };
}
