// Reads a folder in which each file is one ticket.
import type { Dirent } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, extname, join, relative } from 'node:path';
import { badInput, plainText } from '@advisor-kit/core';
import { taskRules as rules } from '@advisor-kit/core/rules/tasks';
import { readUserFile, withoutPasteMarks } from '../system/files.js';
import { frontMatter, readBlocks, taskHeading } from './blocks.js';
import { type Entry, type LeftOut, pattern, plainId, type Reading, stateFrom } from './entry.js';
import { statementsIn } from './fields.js';
import { parseData, parseYaml } from './formats.js';
import { type Data, entryOf, isData, linkGroups, parentIdOf } from './records.js';
import { ownId } from './task-kind.js';

const limits = { files: 5000, bytes: 1_000_000 };

const isContext = pattern(rules.folder.context);
const isTemplate = pattern(rules.folder.template);
const isList = pattern(rules.folder.list);

/** Front matter gives a ticket's fields. Its first heading or its file's name gives what is missing. */
async function ticketIn(text: string, path: string): Promise<Data> {
  const stem = basename(path).replace(/\.\w+$/, '');
  const inName = /^(?:[a-z]+-?(?:20\d\d-(?=\d{3}))?)?\d+(?:\.\d+)*[a-z]?(?![a-z\d]|-\d\d-)/i.exec(
    stem,
  )?.[0];
  const data = await parseData(text, path);
  if (isData(data)) return { id: inName ?? stem, ...data };
  const [whole = '', matter] = frontMatter.exec(text) ?? [];
  // Ticket tools write "assignee: @ann", which YAML forbids.
  const yaml = matter?.replace(/(?<=^\w+: +|^ *- +)@[\w-]+$/gm, '"$&"');
  const fields = yaml ? await parseYaml(`\n${yaml}`, path) : {};
  const body = text.slice(whole.length);
  const blocks = readBlocks(body);
  const heading =
    blocks[0]?.kind === 'heading' && blocks[0].depth === -18
      ? blocks[0]
      : blocks.find(({ depth }) => depth === -18);
  const inTitle = (taskHeading(heading?.title) ?? ownId(heading?.title))?.groups?.label;
  const boxes = blocks.filter(({ box }) => box);
  const isTicked = boxes.length > 0 && boxes.every(({ box }) => box === 'ticked');
  const ticket = { id: inTitle ?? inName ?? stem, title: heading?.title ?? stem, body };
  return { ...ticket, ...(isData(fields) && fields), ...(isTicked && { done: true }) };
}

/** The folder's files and those of its subfolders, such as `todo` and `done`, in natural order. */
async function filesIn(folder: string, depth = 1): Promise<{ path: string; type: Dirent }[]> {
  const found = (await readdir(folder, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith('.'))
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
    .map((it) => {
      const path = join(folder, it.name);
      return it.isDirectory() && depth > 0 ? filesIn(path, depth - 1) : [{ path, type: it }];
    });
  return (await Promise.all(found)).flat();
}

const isTextFile = pattern(String.raw`\.(?:md|markdown|txt|json|ya?ml)$`);
/** Whether a name has a number, and its extension. */
const nameShape = (name: string) => `${/\d/.test(name)}${extname(name)}`;
const hasStatus = (text: string) => /^\W*(?:status|state)\W*:/im.test(text.slice(0, 1000));

export async function readFolder(folder: string): Promise<Reading> {
  const files = await filesIn(folder);
  const list = files.find(({ path }) => isList(basename(path)));
  if (list) {
    const message = `${folder} holds a task list, so its other files may not be tickets.`;
    throw badInput('ambiguous_tasks', message, `Pass --tasks ${list.path}.`);
  }
  if (files.length > limits.files) {
    const message = `${folder} has ${files.length} files; the limit is ${limits.files}.`;
    throw badInput('too_many_tasks', message, 'Name a folder that holds only tickets.');
  }
  // A folder of tickets may also hold logs and indexes, whose names differ from the tickets'.
  const shapes = files
    .map(({ path }) => basename(path))
    .filter((it) => isTextFile(it) && !isTemplate(it) && !isContext(it))
    .map(nameShape);
  const usual = [...new Set(shapes)].find(
    (shape) => shapes.filter((it) => it === shape).length > shapes.length * 0.75,
  );
  const entries: Entry[] = [];
  const parents: string[] = [];
  const context: string[] = [];
  const leftOut: LeftOut[] = [];
  for (const { path, type } of files) {
    const [name, place] = [basename(path), relative(folder, path)];
    const isText = type.isFile() && isTextFile(name);
    const text = isText ? plainText((await readUserFile(path, limits.bytes)) ?? '') : '';
    if (type.isDirectory()) {
      leftOut.push({
        text: place,
        why: 'a folder two levels down, which needs a --tasks of its own',
      });
    } else if (!text.trim() || isTemplate(name)) {
      leftOut.push({ text: place, why: isText ? 'empty, or a template' : 'not a text file' });
    } else if (isContext(name)) context.push(text);
    else if (usual && nameShape(name) !== usual && !hasStatus(text)) {
      leftOut.push({ text: place, why: 'it has no status, and is not named like the tickets' });
    } else {
      const ticket = await ticketIn(withoutPasteMarks(text), path);
      const entry = { ...entryOf(ticket, path), path };
      const said = statementsIn(entry.details).filter((it) => it.isCertain && !it.subjects[0]);
      if (entry.needs.length === 0) {
        entry.needs = said.flatMap(({ verb, objects }) => (verb === 'needs' ? objects : []));
      }
      const filed = stateFrom(place === name ? '' : place.replace(/^archive/i, 'closed'));
      if (filed.kind === 'done' || filed.kind === 'dropped') entry.state = filed;
      entries.push(entry);
      parents.push(parentIdOf(ticket));
    }
  }
  // A ticket may name another by its file.
  const byFile = new Map(entries.map((it) => [plainId(basename(it.path ?? '')), it]));
  for (const entry of entries) {
    entry.context.push(...context);
    entry.needs = entry.needs.map(
      (it) => (typeof it === 'string' && byFile.get(plainId(basename(it)))) || it,
    );
  }
  return { format: 'a folder of tickets', entries: linkGroups(entries, parents), leftOut };
}
