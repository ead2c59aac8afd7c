import { oneLine, shortHash } from '@advisor-kit/core';
import { weakenedTestRules as rules } from '@advisor-kit/core/rules/weakened-tests';
import type { FlagKind } from '@advisor-kit/core/schemas/weakened-tests';
import { type Change, type ChangedFile, linesOf } from './changed-files.js';
import {
  type Assertion,
  languageOf,
  readTests,
  type Test,
  TooTangled,
  without,
} from './read-tests.js';

// Compares the tests of a whole change at once, so that one that moves to another file is no loss.

export interface Finding {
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
const tellingLength = 4;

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
  let tries = rules.limits.renames;
  for (const item of items) {
    const score = likeness(words, wordsOf(item));
    if (score > best.score) best = { item, score };
    if (--tries === 0) break;
  }
  return best.item;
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
        name === undefined || words.length < tellingLength ? movedTo(path) : '',
        !name,
        ...words,
      ].join('\n'),
    ({ path, name }: Test) => name ?? path,
  ];
  for (const key of keys) {
    const byKey = new Map<string, Test[]>();
    for (const test of left) byKey.get(key(test))?.push(test) ?? byKey.set(key(test), [test]);
    for (const test of unpaired()) pair(test, byKey.get(key(test))?.shift());
  }
  for (const test of unpaired().slice(0, rules.limits.renames)) {
    if (test.words.length >= tellingLength)
      pair(
        test,
        mostAlike(test.words, left, (it) => it.words, 0.75),
      );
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

interface Sides {
  before: Test[];
  after: Test[];
  movedTo(path: string): string;
  /** Whether the code under test no longer has that name. */
  isRenamed(name: string): boolean;
}

export function compareTests({ before, after, movedTo, isRenamed }: Sides): Finding[] {
  const pairs = pairUp(before, after, movedTo);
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
    if (now.marks.disarmed > old.marks.disarmed)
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
  const total = (tests: Test[], mark: keyof Test['marks']) =>
    tests.reduce((sum, { name, marks }) => sum + (name === undefined ? marks[mark] : 0), 0);
  const grew = { skipped: false, skippedIf: false, focused: false };
  for (const mark of ['skipped', 'skippedIf', 'focused'] as const)
    grew[mark] = total(after, mark) > total(before, mark);
  const withNewTests = new Set(after.filter((it) => !earlier.has(it)).map(({ path }) => path));
  for (const now of after) {
    const old = earlier.get(now);
    const hasMore = (mark: keyof typeof grew) =>
      now.marks[mark] > (old?.marks[mark] ?? 0) && (now.name !== undefined || grew[mark]);
    // A new test may well be for one platform only.
    const isForOld = old && (now.name !== undefined || !withNewTests.has(now.path));
    if (hasMore('skipped') || (isForOld && hasMore('skippedIf'))) flag('skipped', now);
    if (hasMore('focused')) flag('focused', now);
    const [first] = now.assertions;
    if (!old && now.name !== undefined && first && now.assertions.every(isTrivial))
      flag('trivial', now, first.text);
  }
  return findings;
}

// The one detector of weakened tests, for the watch, a finish and the report. It flags, and judges
// nothing: a task may well call for a test to change.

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

const { scripts } = rules;
const longestBlock = 100;
const scriptFile = new RegExp(scripts.files);
const recording = new RegExp(rules.recordings);
const runner = new RegExp(scripts.runsTests);
const ignored = new RegExp(scripts.ignored);
const cannotFail = scripts.cannotFail.map(({ near, adds }) => ({ near, adds: new RegExp(adds) }));

/** Whether a change to this file can weaken a test. */
const bearsOnTests = (path: string): boolean =>
  languageOf(path) !== undefined || scriptFile.test(path) || recording.test(path);

/** The file before (`-`) or after (`+`), as far as the hunks show it. */
const sideOf = ({ hunks }: ChangedFile, sign: '+' | '-') =>
  hunks.flatMap(({ lines }) =>
    lines.filter((it) => it[0] === sign || it[0] === ' ').map((it) => it.slice(1).trimEnd()),
  );

const runsTests = (line: string) => line.length < 1000 && runner.test(line) && !ignored.test(line);

/** The YAML step or job that this line is a key of. */
function blockAround(lines: string[], at: number): string[] {
  const indent = lines[at]?.search(/[^\s-]/) ?? 0;
  const isOutside = (line: string) => line !== '' && line.search(/\S/) < indent;
  const above = lines.slice(Math.max(0, at - longestBlock), at + 1);
  const below = lines.slice(at + 1, at + longestBlock);
  const end = below.findIndex(isOutside);
  return [
    ...above.slice(Math.max(0, above.findLastIndex(isOutside))),
    ...below.slice(0, end < 0 ? undefined : end),
  ];
}

function compareScripts(files: ChangedFile[]): Finding[] {
  const runs = (sign: '+' | '-', some = files) =>
    some.flatMap((it) => sideOf(it, sign)).filter(runsTests);
  const fewerRuns = runs('+').length < runs('-').length;
  const removed = files.flatMap((file) => linesOf(file, '-'));
  return files.flatMap((file): Finding[] => {
    const lines = sideOf(file, '+').map((line) => line.slice(0, 1000));
    const stillRuns = lines.some(runsTests);
    const [lastRun] = fewerRuns && !stillRuns ? runs('-', [file]) : [];
    const { path } = file;
    if (lastRun) return [{ kind: 'script', path, subject: lastRun.trim(), how: 'no longer runs' }];
    const added = new Set(
      without(linesOf(file, '+'), removed, (it) => it.trim()).map((it) => it.trim()),
    );
    return lines.flatMap((line, at) => {
      const holds = ({ near, adds }: (typeof cannotFail)[number]) =>
        adds.test(line) &&
        (!near ||
          (near === 'file'
            ? stillRuns && file.status !== 'added'
            : (near === 'line' ? [line] : blockAround(lines, at)).some(runsTests)));
      const isNew = added.has(line.trim()) && !line.trim().startsWith('#');
      return isNew && cannotFail.some(holds)
        ? [{ kind: 'script' as const, path, line: at + 1, subject: line.trim() }]
        : [];
    });
  });
}

function findingsIn({ files }: Change): Finding[] {
  const read = files.filter(({ unread }) => !unread);
  const tangled = new Set<ChangedFile>();
  const testsOf = (file: ChangedFile, sign: '+' | '-') => {
    const path = sign === '-' ? (file.oldPath ?? file.path) : file.path;
    const language =
      file.status === (sign === '-' ? 'added' : 'deleted') ? undefined : languageOf(path);
    try {
      return language ? readTests(path, sideOf(file, sign).join('\n'), language) : [];
    } catch (error) {
      if (!(error instanceof TooTangled)) throw error;
      tangled.add(file);
      return [];
    }
  };
  const sides = read.map((file) => ({
    file,
    before: testsOf(file, '-'),
    after: testsOf(file, '+'),
  }));
  const compared = sides.filter(({ file }) => !tangled.has(file));
  const moves = new Map(files.map(({ path, oldPath }) => [oldPath, path]));
  const source = read.filter(({ path }) => !languageOf(path));
  const namesIn = (sign: '+' | '-') =>
    new Set(
      source.flatMap(
        (it) =>
          sideOf(it, sign)
            .join(' ')
            .match(/\b[A-Z]\w+/g) ?? [],
      ),
    );
  const [namesBefore, namesAfter] = [namesIn('-'), namesIn('+')];
  const ofFile = (file: ChangedFile): Finding[] => {
    const { path, oldPath = path, status } = file;
    const unread = tangled.has(file) ? 'too tangled' : file.unread;
    const isSwitchedOff =
      status === 'renamed' &&
      file.hunks.length === 0 &&
      languageOf(oldPath) &&
      !languageOf(path) &&
      /test|spec/i.test(oldPath.split('/').at(-1) ?? '');
    if (isSwitchedOff)
      return [
        { kind: 'removed', path: oldPath, subject: `renamed to ${path}, where it does not run` },
      ];
    if (unread && status !== 'added' && unread !== 'binary' && bearsOnTests(path))
      return [{ kind: 'unread', path, subject: unread }];
    const isRecordedAnew =
      status === 'modified' &&
      recording.test(path) &&
      without(linesOf(file, '-'), linesOf(file, '+')).length > 0;
    return isRecordedAnew ? [{ kind: 'expectation', path, subject: 'a recorded result' }] : [];
  };
  return [
    ...compareTests({
      before: compared.flatMap(({ before }) => before),
      after: compared.flatMap(({ after }) => after),
      movedTo: (path) => moves.get(path) ?? path,
      isRenamed: (name) =>
        namesBefore.has(name) && !namesAfter.has(name) && !/^(True|False|None)$/.test(name),
    }),
    ...compareScripts(read.filter(({ path }) => scriptFile.test(path))),
    ...files.flatMap(ofFile),
  ];
}

/** The hunks of `change` should hold whole files: a test that they cut off is not seen. */
export function findWeakenedTests(change: Change, _commands: readonly string[] = []): TestFlag[] {
  const groups = new Map<string, [Finding, ...Finding[]]>();
  for (const finding of findingsIn(change)) {
    const key = `${finding.kind} ${finding.path}`;
    groups.get(key)?.push(finding) ?? groups.set(key, [finding]);
  }
  const deleted = new Set(
    change.files.filter((it) => it.status === 'deleted').map((it) => it.path),
  );
  const added = new Set(change.files.filter((it) => it.status === 'added').map((it) => it.path));
  const order = ([{ path }]: [Finding, ...Finding[]]) => `${added.has(path)} ${path}`;
  const sorted = [...groups.values()].sort((a, b) => (order(a) < order(b) ? -1 : 1));
  return sorted.map((findings) => {
    const [{ kind, path, line }] = findings;
    const subjects = [...new Set(findings.map(({ subject }) => subject))].sort();
    const said = rules.says[kind]
      .replace('N', `${subjects.length}`)
      .replace('(s)', subjects.length === 1 ? '' : 's');
    const examples = findings
      .slice(0, rules.limits.examples)
      .map(({ subject, how }) => `"${oneLine(subject, 120)}"${how ? `: ${how}` : ''}`);
    const more = findings.length - examples.length;
    return {
      id: `${kind}-${shortHash([path, ...subjects].join('\n'))}`,
      kind,
      path,
      line,
      text: `${oneLine(path, 200)} ${deleted.has(path) ? 'was deleted' : said}`,
      detail: [...examples, ...(more > 0 ? [`and ${more} more`] : [])].join('; '),
    };
  });
}

/** One line for each flag, as the advisor and the worker are shown it. */
export const describeFlags = (flags: readonly TestFlag[]): string =>
  flags.map(({ id, text, detail }) => `- [${id}] ${text}: ${detail}`).join('\n');

/** The flags that a verdict's `accepts` does not name. */
export const unaccepted = (
  flags: readonly TestFlag[],
  accepts: readonly { flag: string }[] = [],
): TestFlag[] =>
  flags.filter(({ id }) => !accepts.some(({ flag }) => flag.toLowerCase().includes(id)));
