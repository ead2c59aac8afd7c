// Where the names that a change adds, alters or removes are used. A diff alone shows neither a caller
// that it breaks nor that nothing calls its new code.
import { fenced, oneLine, plural } from '@advisor-kit/core';
import { evidenceRules } from '@advisor-kit/core/rules/evidence';
import type { Settings } from '@advisor-kit/core/settings';
import { runGit } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import {
  type Change,
  type ChangedFile,
  diffRank,
  isCode,
  isTest,
  linesOf,
  linesOfHunk,
  type Snapshot,
} from './changed-files.js';
import { unlessRefused } from './files.js';
import { openRevision } from './revision.js';
import { openRepository } from './snapshot.js';

const limits = { files: 60, names: 60, usesShown: 4, quotedCharacters: 5000, line: 200 };
/** A few samples of more uses than this say nothing about the rest, so those are only counted. */
const manyUses = 12;
const search = { timeoutMs: 10_000, maxBuffer: 32_000_000 };

const rules = evidenceRules.names;
const definitions = rules.definitions.map((pattern) => new RegExp(pattern));
const notName = new RegExp(rules.notNames);
const comment = new RegExp(rules.comment);
const importLine = new RegExp(rules.import);

function nameDefinedBy(line: string): string | undefined {
  if (line.length > limits.line) return undefined;
  return definitions
    .map((pattern) => pattern.exec(line.trimEnd())?.[1])
    .find((name) => name && !notName.test(name));
}

/** The innermost definition that holds a line with this text at that place, going by indentation. */
function enclosingName(lines: string[], number: number, text: string): string | undefined {
  let depth = text.search(/\S/);
  for (let at = number - 2; at >= 0 && depth > 0; at--) {
    const line = lines[at] ?? '';
    const indent = line.search(/\S/);
    // A signature of several lines ends with a bracket, as far left as it began.
    if (indent < 0 || indent >= depth || /^\s*[)}\]{]/.test(line) || comment.test(line)) continue;
    const name = nameDefinedBy(line);
    if (name) return name;
    depth = indent;
  }
  return undefined;
}

interface Name {
  name: string;
  path: string;
  status: 'removed' | 'changed' | 'new';
}

function namesIn(file: ChangedFile, lines: string[]): Name[] {
  const defined = (sign: '+' | '-') => linesOf(file, sign).flatMap((it) => nameDefinedBy(it) ?? []);
  const [before, after] = [new Set(defined('-')), new Set(defined('+'))];
  const edited = (file.status === 'modified' || file.status === 'renamed' ? file.hunks : [])
    .flatMap(linesOfHunk)
    .filter(({ sign, text }) => sign !== ' ' && !comment.test(text) && !nameDefinedBy(text))
    .flatMap(({ after, text }) => enclosingName(lines, after, text) ?? []);
  return [...new Set([...before, ...edited, ...after])].map((name) => {
    const isInBoth = before.has(name) === after.has(name);
    const status = isInBoth ? 'changed' : after.has(name) ? 'new' : 'removed';
    return { name, path: file.path, status };
  });
}

interface Mention {
  path: string;
  line: number;
  /** Not redacted. */
  text: string;
}

/** Undefined where the search fails, which must not read as "used nowhere". */
async function findMentions(kit: Kit, { root, tree }: Snapshot, names: string[]) {
  const { both } = await openRepository(kit, root);
  const signal = AbortSignal.any([kit.signal, AbortSignal.timeout(search.timeoutMs)]);
  const flags = ['-nzIwF', '--no-color', '--no-column', '--no-recurse-submodules'];
  const args = ['grep', ...flags, ...names.flatMap((name) => ['-e', name]), tree];
  const found = await runGit({ ...both, signal }, args, search);
  if (!found.ok && found.exitCode !== 1) return undefined;
  const mentions = new Map(names.map((name): [string, Mention[]] => [name, []]));
  const output = found.ok ? String(found.stdout) : '';
  for (const [, path = '', line, text = ''] of output.matchAll(
    /\w+:([^\0]+)\0(\d+)\0([^\n]*)\n/g,
  )) {
    for (const word of new Set(text.match(/[\w$]+/g))) {
      mentions.get(word)?.push({ path, line: Number(line), text });
    }
  }
  return mentions;
}

/** A prompt's section, or '' if the change defines nothing. */
export async function describeNameUses(
  kit: Kit,
  settings: Settings,
  change: Change,
  after: Snapshot,
): Promise<string> {
  const files = change.files.filter(({ path, hunks }) => hunks[0] && isCode(path) && !isTest(path));
  if (files.length === 0) return '';
  const revision = await openRevision(kit, settings, after);
  const read = new Map<string, string[]>();
  async function fileLines(path: string): Promise<string[]> {
    const lines = read.get(path) ?? (await unlessRefused(revision.read(path)))?.split('\n') ?? [];
    read.set(path, lines);
    return lines;
  }

  const all: Name[] = [];
  for (const file of files.slice(0, limits.files)) {
    all.push(...namesIn(file, file.status === 'added' ? [] : await fileLines(file.path)));
  }
  const names = all.slice(0, limits.names);
  const words = [...new Set(names.map(({ name }) => name))];
  const mentions = words.length > 0 && (await findMentions(kit, after, words));
  if (!mentions) return '';

  const readable = new Set(revision.paths);
  const hunksOf = new Map(change.files.map(({ path, hunks }) => [path, hunks]));
  const isInDiff = ({ path, line }: Mention) =>
    hunksOf.get(path)?.some((it) => line >= it.newStart && line < it.newStart + it.newLines);
  let room = limits.quotedCharacters;

  /** With the next line, which often shows what becomes of a result. */
  async function quote({ path, line }: Mention): Promise<string> {
    const lines = room > 0 && isCode(path) ? (await fileLines(path)).slice(line - 1, line + 1) : [];
    const code = lines.map((it) => `\n      ${oneLine(it, limits.line)}`.trimEnd()).join('');
    room -= code.length;
    return `  ${oneLine(path, 200)}:${line}${code}`;
  }

  const entries: string[] = [];
  for (const { name, path, status } of names) {
    const found = (mentions.get(name) ?? []).filter((it) => readable.has(it.path));
    const definedIn = found.filter((it) => nameDefinedBy(it.text) === name).map((it) => it.path);
    // Git does not search a nested repository, and then it misses the definition too.
    if (status !== 'removed' && !definedIn.includes(path)) continue;
    const uses = found
      .filter((it) => diffRank(it.path) === 0 && !comment.test(it.text))
      .filter((it) => nameDefinedBy(it.text) !== name)
      .filter((it) => status === 'removed' || !importLine.test(it.text) || / as /.test(it.text));
    const inProduct = uses.filter((it) => !isTest(it.path));
    const unseen = inProduct.filter((it) => !isInDiff(it));
    // What is still defined has moved, or was one of several with that name.
    if (status === 'removed' && (uses.length === 0 || definedIn.length > 0)) continue;
    if (status === 'new' && inProduct.length > 0) continue;

    const inTests = uses.length - inProduct.length;
    const summary =
      inProduct.length > 0
        ? `${plural(inProduct.length, 'use')} (${unseen.length} outside the diff), and ${inTests} in tests`
        : inTests > 0
          ? 'used only by tests'
          : 'used nowhere';
    entries.push(`${name} (${status}, ${oneLine(path, 200)}): ${summary}`);
    if (unseen.length > manyUses) continue;
    // One use in each file first, since callers in one file tend to be alike.
    const firstInFile = unseen.filter((it, at) => unseen[at - 1]?.path !== it.path);
    const shown = [...new Set([...firstInFile, ...unseen])].slice(0, limits.usesShown);
    for (const use of shown) entries.push(await quote(use));
  }
  const isCut = files.length > limits.files || all.length > names.length;
  if (entries.length > 0 && isCut) entries.push('The change has more names than were looked up.');
  return entries.length > 0 ? `${rules.heading}\n${fenced(entries.join('\n'))}` : '';
}
