// Programs that find paths and hand them to another command.
import { posix } from 'node:path';
import { isWithin, judgePath, ownTreeOf, pathOf, unsavedFiles } from './losses.js';
import { type Call, linesOf, type Outcome, type Shell, subshell, unknown } from './model.js';
import {
  expressionMatcher,
  flagValues,
  globMatcher,
  hasFlag,
  isFlag,
  operandsOf,
} from './patterns.js';

/** The paths at or below a start that hold unsaved work: all of a search's results that matter. */
export function pathsAtRisk(start: string, shell: Shell): { word: string; isFolder: boolean }[] {
  const path = pathOf(start, shell);
  const tree = shell.place === 'here' ? ownTreeOf(path, shell) : undefined;
  if (!tree) return [];
  const found = new Map<string, boolean>();
  if (path === tree) found.set(`${tree}/.git`, true);
  for (const file of unsavedFiles(path, tree, shell)) {
    found.set(file.path, false);
    for (
      let up = posix.dirname(file.path);
      isWithin(up, path) && up !== '/';
      up = posix.dirname(up)
    ) {
      found.set(up, true);
    }
  }
  const prefix = start.replace(/\/$/, '');
  return [...found].map(([it, isFolder]) => ({ word: prefix + it.slice(path.length), isFolder }));
}

/** Whether find's expression may select the path. A test of age, size or owner may always. */
function selects(tests: readonly string[], word: string, isFolder: boolean) {
  let at = 0;
  let prunes = false;
  const primary = (): boolean | undefined => {
    const test = tests[at++] ?? '';
    if (test === '!' || test === '-not') {
      const result = primary();
      return result === undefined ? undefined : !result;
    }
    if (test === '(') {
      const result = anyOf();
      at++;
      return result;
    }
    if (test === '-empty') return false;
    if (/^-(?:a|and|depth|xdev|print0?|delete)$/.test(test)) return true;
    const value = tests[at++] ?? '';
    const isMatch = globMatcher([value], test.startsWith('-i') ? 'i' : '');
    if (/^-i?name$/.test(test)) return isMatch(posix.basename(word));
    if (/^-i?(?:path|wholename)$/.test(test)) return isMatch(word);
    if (test === '-regex')
      return expressionMatcher(`^(?:${value.replace(/\\([(|)])/g, '$1')})$`)?.(word);
    if (test === '-type') return value.includes(isFolder ? 'd' : 'f');
    return /^-(?:max|min)depth$/.test(test) ? true : undefined;
  };
  const allOf = () => {
    let result: boolean | undefined = true;
    while (at < tests.length && !['-o', '-or', ')'].includes(tests[at] ?? '')) {
      if (tests[at] === '-prune') {
        at++;
        prunes ||= result === true;
        // What is pruned is left out, unless the action follows at once.
        if (at < tests.length) result = false;
        continue;
      }
      const next = primary();
      result = result === false || next === false ? false : result && next;
    }
    return result;
  };
  const anyOf = (): boolean | undefined => {
    let result = allOf();
    while (at < tests.length && tests[at] !== ')') {
      at++;
      const next = allOf();
      result = result || next || (result === undefined ? undefined : next);
    }
    return result;
  };
  return { selected: anyOf() !== false, prunes };
}

function search(starts: readonly string[], tests: readonly string[], shell: Shell): string[] {
  const depthOf = (flag: string) => Number(flagValues(tests, flag)[0] ?? Number.NaN);
  const [name = 'file'] = flagValues(tests, '-name -iname');
  const isExcluded = tests.includes('!') || tests.includes('-not');
  return starts.flatMap((start) => {
    const judged = pathsAtRisk(start, shell).map((it) => ({
      ...it,
      ...selects(tests, it.word, it.isFolder),
    }));
    const pruned = judged.filter(({ prunes }) => prunes).map(({ word }) => `${word}/`);
    const found = judged.filter(({ word, selected }) => {
      const depth = word.split('/').length - start.replace(/\/$/, '').split('/').length;
      const isOutOfReach = depth > depthOf('-maxdepth') || depth < depthOf('-mindepth');
      return selected && !isOutOfReach && !pruned.some((folder) => word.startsWith(folder));
    });
    // One more stands for all the other results, so that a start outside the project is judged.
    const isOwn = shell.place === 'here' && ownTreeOf(pathOf(start, shell), shell);
    const other = `${start}/${isOwn ? '(other)' : isExcluded ? '*' : name}`;
    return [...found.map(({ word }) => word), other];
  });
}

export function find(call: Call): Outcome {
  const { shell } = call;
  const args = call.args.filter((arg) => !/^-[HLPE]$/.test(arg));
  const first = args.findIndex((arg) => isFlag(arg) || arg === '(' || arg === '!');
  const given = first < 0 ? args : args.slice(0, first);
  const expression = args.slice(given.length);
  const action = expression.findIndex((arg) => /^-(?:exec|execdir|ok)$/.test(arg));
  const tests = action < 0 ? expression : expression.slice(0, action);
  let found: string[] | undefined;
  const results = () => {
    found ??= search(given.length > 0 ? given : ['.'], tests, shell);
    return found;
  };
  if (expression.includes('-delete')) for (const word of results()) judgePath(call, word, 'unlink');
  for (const [at, arg] of expression.entries()) {
    if (!/^-(?:exec|execdir|ok)$/.test(arg)) continue;
    const end = expression.findIndex((it, index) => index > at && (it === ';' || it === '+'));
    const words = expression.slice(at + 1, end < 0 ? undefined : end);
    for (const word of results()) {
      const filled = words.map((it) => it.replaceAll('{}', () => word));
      shell.inquiry.command(filled, subshell(shell));
    }
  }
  return { output: () => results().join('\n') };
}

export function xargs({ args, shell, input }: Call): Outcome {
  const valued = ['-I', '-J', '-n', '-P', '-L', '-d', '-a', '-s', '-j'];
  const start = args.findIndex((arg, at) => !isFlag(arg) && !valued.includes(args[at - 1] ?? ''));
  if (start < 0) return { output: input };
  const [flags, rest] = [args.slice(0, start), args.slice(start)];
  const split = rest.indexOf(':::');
  const words = split < 0 ? rest : rest.slice(0, split);
  const [mark = '{}'] = flagValues(flags, '-I -J');
  const lines = split < 0 ? linesOf(input) : rest.slice(split + 1);
  if (!words.some((word) => word.includes(mark))) {
    const items = hasFlag(flags, '-0 -d') ? lines : lines.flatMap((line) => line.split(' '));
    return shell.inquiry.command([...words, ...items], subshell(shell));
  }
  for (const line of lines.length > 0 ? lines : [unknown]) {
    const filled = words.map((word) => word.replaceAll(mark, () => line));
    shell.inquiry.command(filled, subshell(shell));
  }
  return {};
}

/** The same search, in the words of `fd`. */
export function fd(call: Call): Outcome {
  const action = call.args.findIndex((arg) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(arg));
  const own = action < 0 ? call.args : call.args.slice(0, action);
  const [pattern = '', ...starts] = operandsOf(own, '-e -t -d -E --extension --type --exclude');
  const [extension] = flagValues(own, '-e --extension');
  const [type] = flagValues(own, '-t --type');
  const command = action < 0 ? [] : call.args.slice(action + 1);
  const name = `.*/${pattern.startsWith('^') ? pattern.slice(1) : `[^/]*(?:${pattern})`}[^/]*`;
  const args = [
    ...starts,
    ...(hasFlag(own, '-g --glob') ? ['-name', pattern] : ['-regex', name]),
    ...(extension ? ['-name', `*.${extension}`] : []),
    ...(type ? ['-type', type.charAt(0)] : []),
    ...(command.length > 0 ? ['-exec', ...command, ...(command.includes('{}') ? [] : ['{}'])] : []),
  ];
  return find({ ...call, args });
}
