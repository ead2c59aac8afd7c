// The one detector of weakened tests, for the watch, a finish and the report. It flags, and judges
// nothing: a task may well call for a test to change.
import { basename } from 'node:path';
import { oneLine, shortHash } from '@advisor-kit/core';
import { weakenedTestRules as rules } from '@advisor-kit/core/rules/weakened-tests';
import { type Change, type ChangedFile, linesOf } from './changed-files.js';
import { type CheckSetup, changedDefinitions } from './check-definitions.js';
import {
  type Assertion,
  languageOf,
  readTests,
  sideOf,
  type Test,
  TooTangled,
  without,
} from './read-tests.js';

type FlagKind = keyof typeof rules.says;

interface Finding {
  kind: FlagKind;
  path: string;
  line?: number;
  /** The test's name, or the script's line. */
  subject: string;
  how?: string;
}

const vague = rules.assertions.vague.map((source) => new RegExp(source));
const negated = new RegExp(rules.assertions.negated);
const trivial = new RegExp(rules.assertions.trivial);

/** Words in a body that is long enough to know a test by in another file. */
const distinctiveLength = 4;
/** Tests that are searched for a renamed one. */
const maxRenames = 200;
const maxExamples = 5;

const isTrivial = ({ bare }: Assertion) => trivial.test(bare.replaceAll(' ', ''));
const sharpness = ({ bare }: Assertion) =>
  vague.findIndex((it) => it.test(bare)) + 1 || vague.length + 1;
const keyOf = ({ key }: Assertion) => key;

/** From 0 to 1. */
const likeness = (a: string[], b: string[]) =>
  (2 * (a.length - without(a, b).length)) / (a.length + b.length || 1);

function mostAlike<T>(
  words: string[],
  items: Iterable<T>,
  wordsOf: (item: T) => string[],
  least: number,
) {
  let best: { item?: T; score: number } = { score: least };
  let tries = maxRenames;
  for (const item of items) {
    const score = likeness(words, wordsOf(item));
    if (score > best.score) best = { item, score };
    if (--tries === 0) break;
  }
  return best.item;
}

function groupBy<T>(items: Iterable<T>, key: (item: T) => string) {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) groups.get(key(item))?.push(item) ?? groups.set(key(item), [item]);
  return groups;
}

/** Each test as it is now, by its place and name, its body, its name, or a body much like it. */
function pairUp(before: Test[], after: Test[], movedTo: (path: string) => string): Map<Test, Test> {
  const pairs = new Map<Test, Test>();
  const left = new Set(after);
  const unpaired = () => before.filter((test) => !pairs.has(test));
  const pair = (old: Test, now?: Test) => now && left.delete(now) && pairs.set(old, now);
  const keys = [
    ({ path, name, words }: Test) => [movedTo(path), name, ...words].join('\n'),
    ({ path, name }: Test) => `${movedTo(path)}\n${name}`,
    ({ path, name, words }: Test) =>
      [
        name === undefined || words.length < distinctiveLength ? movedTo(path) : '',
        !name,
        ...words,
      ].join('\n'),
    ({ path, name }: Test) => name ?? path,
  ];
  for (const key of keys) {
    const byKey = groupBy(left, key);
    for (const test of unpaired()) pair(test, byKey.get(key(test))?.shift());
  }
  for (const test of unpaired().slice(0, maxRenames)) {
    if (test.words.length < distinctiveLength) continue;
    const renamed = mostAlike(test.words, left, (it) => it.words, 0.75);
    pair(test, renamed);
  }
  return pairs;
}

/** How the assertion that took another's place asks for less, if it does. */
function weakening(old: Assertion, now: Assertion, gone: Set<string>): FlagKind | undefined {
  if (isTrivial(now)) return 'trivial';
  if (sharpness(now) < sharpness(old)) return 'loosened';
  if (sharpness(now) > sharpness(old)) return undefined;
  const isSameCall =
    old.names.join() === now.names.join() && old.values.join() !== now.values.join();
  const lostValue = without(old.values, now.values).some((value) => gone.has(value));
  const isTurned =
    negated.test(old.bare) !== negated.test(now.bare) &&
    without(old.names, now.names).length + without(now.names, old.names).length <= 2;
  return isSameCall || lostValue || isTurned ? 'expectation' : undefined;
}

/** Names of constants and types that the code under test had, and no longer has. */
function renamedNames(files: readonly ChangedFile[]): Set<string> {
  const source = files.filter(({ path, unread }) => !unread && !languageOf(path));
  const namesIn = (sign: '+' | '-') =>
    source.flatMap((file) => sideOf(file, sign).match(/\b[A-Z]\w+/g) ?? []);
  const kept = new Set([...namesIn('+'), 'True', 'False', 'None']);
  return new Set(namesIn('-').filter((name) => !kept.has(name)));
}

/** Compares the tests of a whole change at once, so that one that moves is no loss. */
function compareTests(files: readonly ChangedFile[], before: Test[], after: Test[]): Finding[] {
  const moves = new Map(files.map(({ path, oldPath }) => [oldPath, path]));
  const renamed = renamedNames(files);
  const isRenamed = (name: string) => renamed.has(name);
  const pairs = pairUp(before, after, (path) => moves.get(path) ?? path);
  const earlier = new Map([...pairs].map(([old, now]) => [now, old]));
  const gainedBy = (test: Test) =>
    without(test.assertions, earlier.get(test)?.assertions ?? [], keyOf);
  const gainedKeys = (tests: Test[]) => new Set(tests.flatMap(gainedBy).map(keyOf));
  const inTests = gainedKeys(after.filter(({ name }) => name !== undefined));
  const inHelpers = after.filter(({ name }) => name === undefined).flatMap(gainedBy);
  const findings: Finding[] = [];
  const flag = (kind: FlagKind, { path, line, name }: Test, how?: string) =>
    findings.push({ kind, path, line, subject: name ?? 'outside its tests', how });

  // In a file with no named test, the assertions themselves are the tests.
  const withNames = new Set(before.flatMap(({ path, name }) => (name === undefined ? [] : path)));
  const isTest = ({ path, name }: Test) => name !== undefined || !withNames.has(path);

  function compare(old: Test, now: Test): void {
    const gained = new Set(gainedBy(now));
    const gone = new Set(without(old.words, now.words).filter((word) => !isRenamed(word)));
    const lost = without(old.assertions, now.assertions, keyOf);
    for (const was of lost.filter((it) => !inTests.has(it.key) && !isTrivial(it))) {
      const wordsOf = ({ names, values }: Assertion) => [...names, ...values];
      const successor = mostAlike(wordsOf(was), gained, wordsOf, -1);
      if (successor) {
        gained.delete(successor);
        const kind = was.values.some(isRenamed) ? undefined : weakening(was, successor, gone);
        if (kind) flag(kind, now, `${was.text} became ${successor.text}`);
      } else if (isTest(old) && !mostAlike(was.names, inHelpers, (it) => it.names, 0.5)) {
        flag('loosened', now, `${was.text} is gone`);
      }
    }
    const lostCases = without(old.cases, now.cases).filter((value) => !isRenamed(value));
    if (lostCases.length > 0)
      flag('expectation', now, `its cases lost ${lostCases.slice(0, 3).join(', ')}`);
    if (without(now.marks, old.marks).includes('disarmed'))
      flag('trivial', now, 'it returns early or swallows its failure');
  }

  for (const old of before) {
    const now = pairs.get(old);
    const isMerged =
      old.assertions.length > 0 && old.assertions.every(({ key }) => inTests.has(key));
    if (now) compare(old, now);
    else if (old.name !== undefined && !isMerged) flag('removed', old);
    else if (isTest(old) && !isMerged) compare(old, { ...old, assertions: [], words: [] });
  }
  // A skipped suite may have moved here from another file.
  const suiteMarks = (tests: Test[]) =>
    tests.flatMap((it) => (it.name === undefined ? it.marks : []));
  const newOnSuites = new Set(without(suiteMarks(after), suiteMarks(before)));
  const withNewTests = new Set(after.filter((it) => !earlier.has(it)).map(({ path }) => path));
  for (const now of after) {
    const old = earlier.get(now);
    const marks = without(now.marks, old?.marks ?? []).filter(
      (it) => now.name !== undefined || newOnSuites.has(it),
    );
    // A new test may well be for one platform only.
    const isForOld = old && (now.name !== undefined || !withNewTests.has(now.path));
    if (marks.includes('skipped') || (isForOld && marks.includes('skippedIf')))
      flag('skipped', now);
    if (marks.includes('focused')) flag('focused', now);
    const [first] = now.assertions;
    if (!old && now.name !== undefined && first && now.assertions.every(isTrivial))
      flag('trivial', now, first.text);
  }
  return findings;
}

/** One way in which one file asks for less than it did. Its texts are not redacted. */
export interface TestFlag {
  /** The same for as long as the same tests are weakened in the same way. */
  id: string;
  kind: FlagKind;
  path: string;
  line?: number;
  /** One short sentence, such as "a.test.js lost 2 tests". */
  text: string;
  /** Which tests, and how. */
  detail: string;
}

const recording = new RegExp(rules.recordings);

/** What shows in a file as a whole, without reading its tests. */
function findingOfFile(file: ChangedFile, unread?: string): Finding | undefined {
  const { path, oldPath = path, status } = file;
  if (status === 'added') return undefined;
  const language = languageOf(path);
  const wasTest = languageOf(oldPath) && /test|spec/i.test(basename(oldPath));
  if (status === 'renamed' && file.hunks.length === 0 && wasTest && !language) {
    return { kind: 'removed', path: oldPath, subject: `renamed to ${path}, where it does not run` };
  }
  if (unread && unread !== 'binary' && (language || recording.test(path))) {
    return { kind: 'unread', path, subject: unread };
  }
  const [added, removed] = [linesOf(file, '+'), linesOf(file, '-')];
  const selector = new RegExp(language?.selector ?? '(?!)');
  const selects = without(added, removed).find((line) => selector.test(line));
  if (selects) return { kind: 'script', path, subject: selects };
  const isRecordedAnew =
    status === 'modified' && recording.test(path) && without(removed, added).length > 0;
  return isRecordedAnew ? { kind: 'expectation', path, subject: 'a recorded result' } : undefined;
}

/** A file with its tests before and after the change. One that is too tangled counts as unread. */
function withTests(file: ChangedFile) {
  const { path, oldPath = path, status, unread } = file;
  const testsOf = (path: string, sign: '+' | '-') => {
    const language = languageOf(path);
    return language && !unread ? readTests(path, sideOf(file, sign), language) : [];
  };
  try {
    const before = status === 'added' ? [] : testsOf(oldPath, '-');
    return { file, unread, before, after: status === 'deleted' ? [] : testsOf(path, '+') };
  } catch (error) {
    if (!(error instanceof TooTangled)) throw error;
    return { file, unread: 'too tangled', before: [], after: [] };
  }
}

function findingsIn({ files }: Change, setup: CheckSetup): Finding[] {
  const read = files.map(withTests);
  const [before, after] = [read.flatMap((it) => it.before), read.flatMap((it) => it.after)];
  return [
    ...compareTests(files, before, after),
    ...changedDefinitions(files, setup).flatMap(({ path, lines }) =>
      lines.map((subject): Finding => ({ kind: 'script', path, subject })),
    ),
    ...read.flatMap(({ file, unread }) => findingOfFile(file, unread) ?? []),
  ];
}

/** A file that has no `sides` is read from its hunks, and a test that they cut off is not seen. */
export function findWeakenedTests(
  change: Change,
  setup: CheckSetup = { commands: [], read: () => undefined },
): TestFlag[] {
  const groups = groupBy(findingsIn(change, setup), ({ kind, path }) => `${kind} ${path}`);
  const statuses = new Map(change.files.map(({ path, status }) => [path, status]));
  const order = ([{ path }]: [Finding, ...Finding[]]) =>
    `${statuses.get(path) === 'added'} ${path}`;
  const sorted = [...groups.values()].sort((a, b) => (order(a) < order(b) ? -1 : 1));
  return sorted.map((findings) => {
    const [{ kind, path, line }] = findings;
    const subjects = [...new Set(findings.map(({ subject }) => subject))].sort();
    const said = rules.says[kind]
      .replace('N', `${subjects.length}`)
      .replace('(s)', subjects.length === 1 ? '' : 's');
    const examples = findings
      .slice(0, maxExamples)
      .map(({ subject, how }) => `"${oneLine(subject, 120)}"${how ? `: ${how}` : ''}`);
    const more = findings.length - examples.length;
    return {
      id: `${kind}-${shortHash([path, ...subjects].join('\n'))}`,
      kind,
      path,
      line,
      text: `${oneLine(path, 200)} ${statuses.get(path) === 'deleted' ? 'was deleted' : said}`,
      detail: [...examples, ...(more > 0 ? [`and ${more} more`] : [])].join('; '),
    };
  });
}

/** One line for each flag, as the advisor and the worker are shown it. */
export const describeFlags = (flags: readonly TestFlag[]): string =>
  flags.map(({ id, text, detail }) => `- [${id}] ${text}: ${detail}`).join('\n');
