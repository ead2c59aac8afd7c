// Joins what the readers found into one numbered list, with a valid graph.
import { basename } from 'node:path';
import { badInput, keepEnds } from '@advisor-kit/core';
import { inDependencyOrder } from '@advisor-kit/core/task-graph';
import { digest } from '../system/files.js';
import { pathWithin } from '../system/project.js';
import {
  allChecks,
  ancestorsOf,
  type Entry,
  type LeftOut,
  plainId,
  type Reading,
  type Span,
} from './entry.js';
import { type Backlog, type ListedTask, maxTasks, refuseTooMany } from './task.js';

type Source = Reading & { name: string };

export interface TaskList extends Backlog {
  tasks: (ListedTask & {
    /** The task that it is nested in. */
    parent?: number;
    /** What it is said to need, where no task has that id. */
    unknownDependencies?: string[];
  })[];
  sources: {
    name: string;
    format: string;
    groups: string[];
    leftOut: LeftOut[];
    lines: (Omit<Span, 'entry'> & { task?: number })[];
  }[];
}

/** Characters that are kept. Both models are told where to read the rest. */
const kept = { title: 6000, details: 40_000 };

const isOpen = ({ state }: Entry) => state.kind === 'open';
const nameOf = ({ label, title }: Entry) => label ?? `"${title.slice(0, 60)}"`;

function add<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!map.get(key)?.push(value)) map.set(key, [value]);
}

/** The ids from one end of a range to the other. A tracker's entries need not stand in that order. */
function idsOf(name: string, entries: Entry[]): string[] {
  const [first = '', last] = name.split('..');
  if (last === undefined) return [name];
  const isBefore = (a: string, b: string) =>
    plainId(a).localeCompare(plainId(b), 'en', { numeric: true }) < 0;
  const labels = entries.flatMap(({ label }) => label ?? []);
  return [first, ...labels.filter((it) => isBefore(first, it) && isBefore(it, last)), last];
}

/** Turns names into entries: those of the same source first, and then of the others. */
function resolveNames(sources: Source[]): void {
  const indexes = sources.map(({ entries }) => {
    const byId = new Map<string, Entry[]>();
    for (const it of entries) if (it.label) add(byId, plainId(it.label), it);
    return byId;
  });
  for (const [at, { entries, name: source }] of sources.entries()) {
    const find = (name: string) => {
      // Every list has a task 2, so a bare number never reaches into another.
      const others = /^[\d.]+$/.test(name) ? [] : indexes;
      const elsewhere = others.flatMap((it) => it.get(plainId(name)) ?? []);
      const isSameKind = ({ label = '' }: Entry) => /^\d/.test(label) === /^\d/.test(name);
      const found = indexes[at]?.get(plainId(name)) ?? elsewhere.filter(isSameKind);
      if (found.filter(isOpen).length < 2) return found;
      const message = `A task in ${source} needs ${name}, and several tasks have that id.`;
      throw badInput('duplicate_task', message, 'Give each task its own id.');
    };
    for (const entry of entries.filter(isOpen)) {
      entry.needs = entry.needs.flatMap((it): Entry['needs'] => {
        const found = typeof it === 'string' ? idsOf(it, entries).flatMap(find) : [];
        return found.length > 0 ? found : [it];
      });
      const blocked = entry.blocks?.flatMap((it) => idsOf(it, entries)) ?? [];
      for (const later of blocked.flatMap(find)) later.needs.push(entry);
    }
  }
}

/** What each open task needs. A part needs what its group needs, and a group stands for its parts. */
function needsOf(entries: Entry[]): Map<Entry, (Entry | string)[]> {
  const parts = new Map<Entry, Entry[]>();
  const tasks = entries.filter(({ isGroup }) => !isGroup);
  for (const task of tasks) for (const it of [task, ...ancestorsOf(task)]) add(parts, it, task);
  for (const group of entries.filter((it) => it.isGroup && it.check)) {
    // A group's check can pass only once all of it is built.
    const last = parts.get(group)?.findLast(isOpen);
    if (!last) continue;
    last.check = allChecks([last.check, group.check].flatMap((it) => it ?? []));
    last.needs.push(...(parts.get(group) ?? []));
  }
  return new Map(
    tasks.filter(isOpen).map((task) => {
      const family = [task, ...ancestorsOf(task)];
      const needs = family
        .flatMap((it) => (it === task || it.isGroup ? it.needs : []))
        .flatMap((it): Entry['needs'] => {
          if (typeof it === 'string' || !it.isGroup) return [it];
          return family.includes(it) ? [] : (parts.get(it) ?? []);
        });
      return [task, [...new Set(needs)].filter((it) => it !== task)];
    }),
  );
}

/** Leaves out the parts of a group that is left out, and whatever needs a postponed task. */
function spreadLeftOut(needs: Map<Entry, (Entry | string)[]>): void {
  const dependents = new Map<Entry | string, Entry[]>();
  for (const [task, needed] of needs) {
    task.state = ancestorsOf(task).find(({ state }) => 'why' in state)?.state ?? task.state;
    for (const it of needed) add(dependents, it, task);
  }
  const waiting = [...dependents.keys()].filter((it) => typeof it !== 'string');
  for (const cause of waiting) {
    if (cause.state.kind !== 'postponed') continue;
    for (const task of dependents.get(cause)?.filter(isOpen) ?? []) {
      task.state = { kind: 'postponed', why: `it needs ${nameOf(cause)}, which is left out` };
      waiting.push(task);
    }
  }
}

/**
 * A skipped task is reported as done, so a key errs towards "new": lists reuse ids and titles, and
 * only a tracker's id stands alone.
 */
function keyMaker(project: string) {
  const seen = new Map<string, number>();
  return (entry: Entry, source: string): string => {
    const { permanentId, title, under, details } = entry;
    const label = /^[\d.]*$/.test(entry.label ?? '') ? '' : (entry.label ?? '');
    const place = pathWithin(project, source) ?? basename(source);
    const text = [place, label, title, ...(label ? [] : [...under, details])].join('\n');
    // Ticks, numbers and wrapping change while the task stays the same.
    const words = text.replace(/\[.?\]|^[\d.]+ /gm, '').replace(/\s+/g, ' ');
    const identity = permanentId ?? words;
    seen.set(identity, (seen.get(identity) ?? 0) + 1);
    const hash = digest(`${identity} ${seen.get(identity)}`).slice(0, 12);
    return [label.replace(/[^\w.-]/g, '').slice(0, 40), hash].filter(Boolean).join('-');
  };
}

function leftOutOf({ entries, leftOut }: Source): LeftOut[] {
  const unfinished = new Set(
    entries
      .filter((it) => !it.isGroup && it.state.kind !== 'done' && it.state.kind !== 'dropped')
      .flatMap(ancestorsOf),
  );
  const own = entries.flatMap((entry) => {
    const { state, line, label = '', title, isGroup } = entry;
    const text = line || title.includes(label) ? title : `${label} ${title}`;
    if ('why' in state) return isGroup ? [] : { line, text, why: state.why };
    const isSpent = isGroup && !line && isOpen(entry) && !unfinished.has(entry);
    return isSpent ? { text, why: 'a group whose parts are all done' } : [];
  });
  return [...own, ...leftOut].sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}

function refuseEmpty(source: Source, listed: Entry[]): void {
  if (listed.length > 0) return;
  const [first] = leftOutOf(source);
  const what = first?.line ? `Line ${first.line}` : `"${first?.text.slice(0, 60)}"`;
  throw badInput(
    'no_tasks',
    `${source.name === '-' ? 'Standard input' : source.name} lists no tasks.${first ? ` ${what} is left out: ${first.why}.` : ''}`,
    'Write one on each line, as in "- [ ] Add a login page", or have `advisor plan draft` write a list.',
  );
}

/** A finished task is over, so what it once needed makes no cycle. */
function orderStages(tasks: ListedTask[]): void {
  const name = (id: number) => {
    const { label = id, line } = tasks[id - 1] ?? {};
    return line ? `${label} (line ${line})` : `${label}`;
  };
  // A stated dependency outranks the order of the file.
  const reached = new Map<number, number>();
  for (const task of inDependencyOrder(tasks, name)) {
    const stage = Math.max(task.stage ?? 0, ...task.needs.map((id) => reached.get(id) ?? 0));
    reached.set(task.id, stage);
    task.stage &&= stage;
  }
}

/** `project` is the real path of the repository's root. */
export function joinSources(sources: Source[], project: string): TaskList {
  resolveNames(sources);
  const needs = needsOf(sources.flatMap(({ entries }) => entries));
  spreadLeftOut(needs);
  const listed = sources.map((source) => {
    const all = source.entries.filter((it) => !it.isGroup && !('why' in it.state));
    refuseEmpty(source, all);
    return all.length > maxTasks ? all.filter(isOpen) : all;
  });
  refuseTooMany(
    listed.flat().filter(isOpen).length,
    sources.map(({ name }) => name).join(' with '),
  );

  const ids = new Map<Entry | string | undefined, number>(
    listed.flat().map((it, at) => [it, at + 1]),
  );
  const context = new Map<string, number>();
  const placeOf = (text: string) => context.get(text) ?? context.set(text, context.size).size - 1;
  const keyOf = keyMaker(project);
  const tasks: TaskList['tasks'] = [];
  for (const [at, { name }] of sources.entries()) {
    // A second plan follows the first.
    const firstStage = Math.max(0, ...tasks.map(({ stage = 0 }) => stage));
    for (const entry of listed[at] ?? []) {
      const { label, under, criteria, files, check, tier, line, author, url, stage } = entry;
      const needed = needs.get(entry) ?? [];
      const unknown = needed.filter((it) => typeof it === 'string');
      tasks.push({
        ...{ id: tasks.length + 1, label, key: keyOf(entry, name) },
        title: keepEnds(entry.title, kept.title),
        details: keepEnds(entry.details, kept.details),
        ...{ under, criteria, files, check, tier, line, author, url },
        context: isOpen(entry) ? entry.context.map(placeOf) : [],
        needs: needed.flatMap((it) => ids.get(it) ?? []),
        stage: stage && firstStage + stage,
        done: !isOpen(entry),
        source: entry.path ?? name,
        parent: ids.get(entry.parent),
        unknownDependencies: unknown.length > 0 ? unknown : undefined,
      });
    }
  }
  orderStages(tasks);
  return {
    tasks,
    context: [...context.keys()],
    sources: sources.map((source) => ({
      name: source.name,
      format: source.format,
      groups: source.entries.filter((it) => it.isGroup && !it.line).map(nameOf),
      leftOut: leftOutOf(source),
      lines: (source.spans ?? []).map(({ entry, ...span }) =>
        entry && 'why' in entry.state
          ? { ...span, role: 'leftOut' }
          : { ...span, task: ids.get(entry) },
      ),
    })),
  };
}
