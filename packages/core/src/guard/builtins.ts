// Harmless commands that decide where later ones act: what they print, and where they go.
import { posix } from 'node:path';
import { contentOrName, pathOf } from './losses.js';
import { type Call, linesOf, type Outcome, printing, textOf, unknown } from './model.js';
import { expressionMatcher, flagValues, hasFlag, operandsOf } from './patterns.js';
import { pathsAtRisk } from './searches.js';

/**
 * Only what is sure. A file that exists is taken to stay, but one that is missing may be made by
 * an earlier part of the line.
 */
export function testResult(words: readonly string[], { shell }: Pick<Call, 'shell'>) {
  const negated = words[0] === '!';
  const [first = '', second = '', third, ...more] = negated ? words.slice(1) : words;
  if (more.length > 0 || words.some((word) => word.includes(unknown))) return undefined;
  let result: boolean | undefined;
  if (third !== undefined) {
    if (/^[!=]?=$/.test(second) && !third.includes('*')) {
      result = (first === third) === (second !== '!=');
    }
  } else if (first === '-z' || first === '-n') result = (second === '') === (first === '-z');
  else if (/^-[efd]$/.test(first) && shell.place === 'here') {
    const type = shell.inquiry.around.facts(pathOf(second, shell))?.type;
    if (type && first !== (type === 'folder' ? '-f' : '-d')) result = true;
  }
  return result === undefined ? undefined : result !== negated;
}

function changeFolder({ args, shell }: Call): Outcome {
  const [word = shell.inquiry.around.home] = operandsOf(args);
  const previous = shell.variables.get('OLDPWD')?.[0] ?? unknown;
  shell.variables.set('OLDPWD', [shell.cwd]);
  shell.cwd = word === '-' ? previous : pathOf(word, shell);
  return {};
}

function grep(call: Call): Outcome {
  const { args, input, shell } = call;
  const [pattern = '', ...paths] = operandsOf(args);
  const output = () => {
    if (hasFlag(args, '-l -L --files-with-matches --files')) {
      const starts = paths.length > 0 ? paths : ['.'];
      const files = starts
        .flatMap((start) => pathsAtRisk(start, shell))
        .filter((it) => !it.isFolder);
      return [...files.map(({ word }) => word), `${starts[0]}/(other)`].join('\n');
    }
    if (paths.length > 0) return unknown;
    const isExtended = call.program === 'rg' || hasFlag(args, '-E -P');
    const source = isExtended
      ? pattern
      : pattern.replace(/\\?[|()+?]/g, (it) => (it.length > 1 ? it.slice(1) : `\\${it}`));
    const isMatch = expressionMatcher(source, hasFlag(args, '-i') ? 'i' : '');
    if (!isMatch || pattern.includes(unknown)) return textOf(input);
    const isKept = (line: string) =>
      /…|\(other\)|\*/.test(line) || isMatch(line) !== hasFlag(args, '-v');
    return linesOf(input).filter(isKept).join('\n');
  };
  return { output };
}

function list({ args, shell }: Call): Outcome {
  const { around } = shell.inquiry;
  const words = operandsOf(args);
  const output = () => {
    if (shell.place !== 'here') return unknown;
    const names = (words.length > 0 ? words : ['.']).flatMap((word) => {
      const path = pathOf(word, shell);
      if (hasFlag(args, '-d') || around.facts(path)?.type !== 'folder') return word;
      return around.list(path).filter((name) => hasFlag(args, '-a -A') || !name.startsWith('.'));
    });
    return names.join('\n');
  };
  return { output };
}

const passOn = ({ input }: Call): Outcome => ({ output: input });
const firstOperand = ({ args }: Call) => operandsOf(args)[0] ?? '';
const absolute = (call: Call) => printing(pathOf(firstOperand(call), call.shell));

export const builtins: Record<string, (call: Call) => Outcome> = {
  cd: changeFolder,
  pushd: changeFolder,
  popd: (call) => changeFolder({ ...call, args: ['-'] }),
  pwd: ({ shell }) => printing(shell.cwd),
  test: (call) => ({ succeeds: testResult(call.args, call) }),
  '[': (call) => ({ succeeds: testResult(call.args.slice(0, -1), call) }),
  ':': () => printing(''),
  true: () => printing(''),
  read: ({ args, shell }) => {
    for (const name of operandsOf(args)) shell.variables.set(name, [unknown]);
    return {};
  },
  shift: ({ shell }) => {
    shell.variables.set('@', shell.variables.get('@')?.slice(1) ?? [unknown]);
    return {};
  },
  echo: ({ args }) =>
    printing(
      args
        .filter((arg) => !/^-[neE]+$/.test(arg))
        .join(' ')
        .replaceAll('\\n', '\n'),
    ),
  printf: ({ args: [format = '', ...values] }) => {
    const filled = (values.length > 0 ? values : ['']).map((it) => format.replace('%s', () => it));
    return printing(filled.join('').replace(/\\[n0]/g, '\n'));
  },
  cat: ({ args, shell, input }) => {
    const files = operandsOf(args);
    // Read now what an earlier part wrote, which a later one may write again.
    const earlier = files.map((file) => shell.inquiry.written.get(pathOf(file, shell)));
    const read = (file: string, at: number) => {
      if (file === '/dev/null') return '';
      const isWrittenSince = shell.inquiry.written.has(pathOf(file, shell));
      return earlier[at]?.() ?? (isWrittenSince ? unknown : contentOrName(file, shell));
    };
    return { output: files.length > 0 ? () => files.map(read).join('\n') : input };
  },
  mktemp: ({ args, shell }) => {
    const [template] = hasFlag(args, '-t') ? [] : operandsOf(args, '-p --suffix');
    const [folder = template ? shell.cwd : '/tmp'] = flagValues(args, '-p --tmpdir');
    return printing(posix.resolve(folder, template ?? `tmp.${shell.inquiry.steps}`));
  },
  date: () => printing('0'),
  dirname: (call) => printing(posix.dirname(firstOperand(call))),
  basename: ({ args: [path = '', suffix] }) => printing(posix.basename(path, suffix)),
  realpath: absolute,
  readlink: absolute,
  ls: list,
  grep,
  rg: grep,
  sort: passOn,
  uniq: passOn,
  head: passOn,
  tail: passOn,
  tr: passOn,
};
