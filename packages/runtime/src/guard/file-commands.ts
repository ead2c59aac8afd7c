// The programs that delete, move or overwrite files, and those that find paths for another command.
import { posix } from 'node:path';
import { guardRules } from '@advisor-kit/core/rules/guard';
import {
  block,
  type Call,
  type CommandResult,
  expressionMatcher,
  flagValues,
  fromFirstOperand,
  gitArchive,
  globMatcher,
  hasFlag,
  isFlag,
  linesOf,
  operandsOf,
  type Shell,
  subshell,
  unknown,
} from './call.js';
import {
  dropCopies,
  type Harm,
  isBackup,
  isIrreplaceable,
  isWithin,
  judgePath,
  noteCopy,
  ownTreeOf,
  pathOf,
  unsavedFiles,
} from './losses.js';
import { expandGlob } from './words.js';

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

function find(call: Call): CommandResult {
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
  for (let at = 0; at < expression.length; at++) {
    const arg = expression[at] ?? '';
    if (arg === '-delete') for (const word of results()) judgePath(call, word, 'unlink');
    if (!/^-(?:exec|execdir|ok)$/.test(arg)) continue;
    const end = expression.findIndex((it, index) => index > at && (it === ';' || it === '+'));
    const words = expression.slice(at + 1, end < 0 ? undefined : end);
    at += words.length;
    for (const word of results()) {
      const filled = words.map((it) => it.replaceAll('{}', () => word));
      shell.analysis.command(filled, subshell(shell));
    }
  }
  return { output: () => results().join('\n') };
}

function xargs({ args, shell, input }: Call): CommandResult {
  const rest = fromFirstOperand(args, guardRules.xargsValued);
  if (rest.length === 0) return { output: input };
  const flags = args.slice(0, -rest.length);
  const split = rest.indexOf(':::');
  const words = split < 0 ? rest : rest.slice(0, split);
  const [mark = '{}'] = flagValues(flags, '-I -J');
  const lines = split < 0 ? linesOf(input) : rest.slice(split + 1);
  if (!words.some((word) => word.includes(mark))) {
    const items = hasFlag(flags, '-0 -d') ? lines : lines.flatMap((line) => line.split(' '));
    return shell.analysis.command([...words, ...items], subshell(shell));
  }
  for (const line of lines.length > 0 ? lines : [unknown]) {
    const filled = words.map((word) => word.replaceAll(mark, () => line));
    shell.analysis.command(filled, subshell(shell));
  }
  return {};
}

/** The same search, in the words of `fd`. */
function fd(call: Call): CommandResult {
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

type Handler = (call: Call) => CommandResult | undefined;

const judging =
  (judge: (call: Call) => void): Handler =>
  (call) => {
    judge(call);
    return undefined;
  };

function remove(call: Call, recursive = hasFlag(call.args, '-r -R --recursive')): void {
  for (const word of operandsOf(call.args, '-n -s --iterations')) {
    judgePath(call, word, recursive ? 'delete' : 'unlink');
  }
}

/** Programs that expand their own globs, and those of Windows, whose switches start with a slash. */
function removeGlobs(call: Call): void {
  const words = operandsOf(call.args, '-ErrorAction').filter((word) => !/^\/\w$/.test(word));
  for (const word of words.flatMap((it) => expandGlob(it, call.shell))) {
    judgePath(call, word, 'delete');
  }
}

const isRemote = (word: string) => /^[\w.@…-]{2,}:/.test(word);

function copy(call: Call, valued = '-t -S -m -o -g --target-directory'): void {
  const { args, shell, program } = call;
  const { around, gone, written } = shell.analysis;
  const sources = operandsOf(args, valued);
  const [folder] = program === 'rsync' ? [] : flagValues(args, '-t --target-directory');
  const target = folder ?? sources.pop();
  if (target === undefined) return;
  const factsOf = (word: string) => around.facts(around.realPath(pathOf(word, shell)));
  const isThere = !gone.has(pathOf(target, shell));
  const isFolder =
    !!folder || /\/\.?$/.test(target) || (isThere && factsOf(target)?.type === 'folder');
  const keeps = hasFlag(args, '-n -b --no-clobber --backup --ignore-existing --update=none');

  const overwrite = (source: string, destination: string, depth: number): void => {
    const merges = factsOf(source)?.type === 'folder' && factsOf(destination)?.type === 'folder';
    if (!merges || depth > 3 || !ownTreeOf(pathOf(destination, shell), shell)) {
      judgePath(call, destination, source === '/dev/null' ? 'empty' : 'replace');
      return;
    }
    for (const name of around.list(pathOf(source, shell))) {
      if (factsOf(`${destination}/${name}`)) {
        overwrite(`${source}/${name}`, `${destination}/${name}`, depth + 1);
      }
    }
  };

  for (const source of sources) {
    const isContents = program === 'rsync' && source.endsWith('/');
    const name = isFolder && !isContents ? posix.basename(source.replace(/^.*:/, '')) : '';
    const destination = posix.join(target, name);
    if (target === '/dev/null' && program === 'mv') judgePath(call, source, 'delete');
    else if (!keeps) overwrite(source, destination, 0);
    // What is moved from one place outside the project to another is gone from where it belongs.
    const isInside = [source, destination].some((word) => ownTreeOf(pathOf(word, shell), shell));
    if (program === 'mv' && !isInside && !isBackup(target) && !source.includes(unknown)) {
      judgePath(call, source, 'delete');
    }
    const from = pathOf(source, shell);
    if (program !== 'ln') noteCopy(from, pathOf(destination, shell), shell);
    if (program === 'mv') {
      dropCopies(call, from);
      gone.add(from);
    }
    const content = written.get(from);
    if (content) written.set(pathOf(destination, shell), content);
  }
}

function transfer(call: Call): void {
  const { args, program } = call;
  if (program === 'rsync' && hasFlag(args, '-n --list-only')) return;
  const valued = '-e -i -P -o -F -f --exclude --include --filter --exclude-from --rsh';
  const taken = program === 'rsync' ? valued.replace('-i -P -o -F ', '') : valued;
  const operands = operandsOf(args, taken);
  const target = operands.at(-1);
  if (target === undefined || operands.length < 2) return;
  const prunes = hasFlag(args, '--del*');
  if (!isRemote(target)) {
    const [source = ''] = operands;
    const mirror = source.endsWith('/') ? target : posix.join(target, posix.basename(source));
    if (prunes) judgePath(call, mirror, 'delete');
    else copy(call, taken);
  } else if (prunes || !/:\/tmp\b/.test(target)) {
    const does = `${prunes ? 'deletes and overwrites' : 'overwrites'} files on a server`;
    block(call, 'deploy', does, 'Do a dry run, and leave the upload to the user.');
  }
}

/** What an archive holds is not known, so only a folder outside, or one that is forced, is judged. */
function unpack(call: Call, flags: string, forces: boolean): void {
  const { args, shell } = call;
  for (const folder of flagValues(args, flags)) {
    const path = pathOf(folder, shell);
    const tree = ownTreeOf(path, shell);
    if (!tree) judgePath(call, `${folder}/${unknown}`, 'rewrite');
    else if (forces && path !== tree) judgePath(call, folder, 'delete');
  }
}

/** Any program that is told to write its output over a secret or a database. */
export function judgeOutputFlags(call: Call): void {
  const { args, program } = call;
  const pullsSecrets = program === 'vercel' && args.includes('env') && args.includes('pull');
  const named = flagValues(args, '-o -out --out --output --outfile --output-file');
  const downloads = args.includes('cp') && /^(?:aws|gsutil|gcloud|docker|kubectl)$/.test(program);
  if (downloads)
    named.push(
      ...operandsOf(args)
        .slice(-1)
        .filter((word) => !isRemote(word)),
    );
  for (const word of pullsSecrets ? [operandsOf(args)[2] ?? '.env.local'] : named) {
    if (isIrreplaceable(word)) judgePath(call, word, 'rewrite');
  }
}

const writesTo = (flags: string) =>
  judging((call) => {
    for (const word of flagValues(call.args, flags)) judgePath(call, word, 'rewrite');
  });

function tar(call: Call): void {
  const { args, shell, input } = call;
  if (/^-?[a-z]*x|^--extract/.test(args[0] ?? '') || hasFlag(args, '-x --extract')) {
    unpack(call, '-C', hasFlag(args, '--overwrite'));
    const [folder = '.'] = flagValues(args, '-C --directory');
    const [first, ...names] = linesOf(input);
    for (const name of first === gitArchive ? names : [])
      judgePath(call, `${folder}/${name}`, 'empty');
  } else if (/^-?[a-z]*c|^--create/.test(args[0] ?? '')) {
    // In the old style, the first word holds the flags without a dash.
    const [archive = '', ...words] = operandsOf(isFlag(args[0] ?? '') ? args : args.slice(1));
    for (const word of words) noteCopy(pathOf(word, shell), pathOf(archive, shell), shell);
  }
}

const harming = (harm: Harm) =>
  judging((call) => {
    for (const word of operandsOf(call.args, '-s -r --size')) judgePath(call, word, harm);
  });

export const fileCommands: Record<string, Handler> = {
  // No shell has these three. tool-call.ts writes a file tool's call in them.
  'file:write': harming('save'),
  'file:edit': harming('edit'),
  'file:delete': harming('unlink'),
  // What is deleted below a bind mount is deleted at its source.
  mount: judging(({ args, shell }) => {
    const [source, destination] = operandsOf(args, '-o -t').map((word) => pathOf(word, shell));
    if (!source || !destination || !args.some((arg) => /bind|^-[BR]$/.test(arg))) return;
    shell.analysis.gone.add(source);
    noteCopy(source, destination, shell);
  }),
  umount: judging(({ args, shell }) => {
    const folders = operandsOf(args).map((word) => pathOf(word, shell));
    shell.analysis.copies = shell.analysis.copies.filter((it) => !folders.includes(it.destination));
  }),
  rm: judging(remove),
  unlink: judging(remove),
  shred: judging(remove),
  rimraf: judging(removeGlobs),
  del: judging(removeGlobs),
  rd: judging(removeGlobs),
  'remove-item': judging(removeGlobs),
  rmdir: judging((call) => call.args.some((arg) => /^\/s$/i.test(arg)) && removeGlobs(call)),
  cp: judging(copy),
  mv: judging(copy),
  install: judging(copy),
  ln: judging((call) => hasFlag(call.args, '-f --force') && copy(call)),
  rsync: judging(transfer),
  scp: judging(transfer),
  find,
  fd,
  fdfind: fd,
  unzip: judging((call) => unpack(call, '-d', hasFlag(call.args, '-o'))),
  xargs,
  parallel: xargs,
  curl: writesTo('-o --output'),
  wget: writesTo('-O --output-document'),
  'ssh-keygen': judging((call) => hasFlag(call.args, '-t') && writesTo('-f')(call)),
  truncate: harming('empty'),
  dd: judging((call) => {
    const target = call.args.find((arg) => arg.startsWith('of='));
    if (target) judgePath(call, target.slice(3), 'empty');
  }),
  sed: judging((call) => {
    const { args, shell } = call;
    if (!args.includes('-i') && !args.includes('--in-place')) return;
    const valued = '-e -f --expression --file';
    const given = flagValues(args, valued).slice(0, 1);
    const [script = '', ...words] = [...given, ...operandsOf(args, valued)].filter(Boolean);
    for (const word of words) {
      const isInside = shell.place === 'here' && ownTreeOf(pathOf(word, shell), shell);
      if (/^(?:1,\$)?d$/.test(script)) judgePath(call, word, 'empty');
      else if (!isInside && !word.includes(' ') && !/^s\W.*\W[gI]*$|\/d$/.test(word)) {
        judgePath(call, word, 'rewrite');
      } else judgePath(call, word, 'edit');
    }
  }),
  tar: judging(tar),
  tee: (call) => {
    const { args, shell, input } = call;
    const appends = hasFlag(args, '-a --append');
    for (const word of operandsOf(args)) {
      judgePath(call, word, appends ? 'edit' : 'rewrite');
      if (input && !appends) shell.analysis.written.set(pathOf(word, shell), input);
    }
    return { output: input };
  },
};
