// The one detector of weakened tests, for the watch, a finish and the report. It flags, and judges
// nothing: a task may well call for a test to change.
import { type Change, type ChangedFile, linesOf } from '../evidence/index.js';
import { oneLine, shortHash } from '../text.js';
import { compareTests, type Finding } from './compare-tests.js';
import { languageOf, readTests, rules, TooTangled, without } from './read-tests.js';
import type { FlagKind } from './schema.js';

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
export function findWeakenedTests(change: Change): TestFlag[] {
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
