// The programs that delete, move or overwrite files.
import { posix } from 'node:path';
import { isBackup, isIrreplaceable, judgePath, ownTreeOf, pathOf } from './losses.js';
import { type Call, hold, type Outcome, unknown } from './model.js';
import { flagValues, hasFlag, operandsOf } from './patterns.js';
import { fd, find, xargs } from './searches.js';
import { expandGlob } from './words.js';

type Handler = (call: Call) => Outcome | undefined;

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
  const { around, copied, written } = shell.inquiry;
  const sources = operandsOf(args, valued);
  const [folder] = program === 'rsync' ? [] : flagValues(args, '-t --target-directory');
  const target = folder ?? sources.pop();
  if (target === undefined) return;
  const factsOf = (word: string) => around.facts(around.realPath(pathOf(word, shell)));
  const isFolder = !!folder || /\/\.?$/.test(target) || factsOf(target)?.type === 'folder';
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
    if (program !== 'ln') copied.add(pathOf(source, shell));
    const content = written.get(pathOf(source, shell));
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
    hold(call, 'deploy', does, 'Do a dry run, and leave the upload to the user.');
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

export const fileCommands: Record<string, Handler> = {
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
  truncate: judging((call) => {
    for (const word of operandsOf(call.args, '-s -r --size')) judgePath(call, word, 'empty');
  }),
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
      }
    }
  }),
  tar: judging((call) => {
    const { args, shell } = call;
    if (/^-?[a-z]*x|^--extract/.test(args[0] ?? ''))
      unpack(call, '-C', hasFlag(args, '--overwrite'));
    if (!/^-?[a-z]*c|^--create/.test(args[0] ?? '')) return;
    for (const word of operandsOf(args).slice(1)) shell.inquiry.copied.add(pathOf(word, shell));
  }),
  tee: (call) => {
    const { args, shell, input } = call;
    for (const word of hasFlag(args, '-a --append') ? [] : operandsOf(args)) {
      judgePath(call, word, 'rewrite');
      if (input) shell.inquiry.written.set(pathOf(word, shell), input);
    }
    return { output: input };
  },
};
