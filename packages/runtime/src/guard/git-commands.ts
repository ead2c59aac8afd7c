// Git commands whose harm depends on the state of the repository.
import { plural, shellWord } from '@advisor-kit/core';
import { guardRules } from '@advisor-kit/core/rules/guard';
import {
  block,
  type Call,
  type CleanOptions,
  type CommandResult,
  flagValues,
  fromFirstOperand,
  gitArchive,
  globMatcher,
  hasFlag,
  linesOf,
  operandsOf,
  printing,
  subshell,
  type Unsaved,
  unknown,
} from './call.js';
import {
  blockForFiles,
  contentOrName,
  isTemporary,
  isWithin,
  pathOf,
  unsavedFiles,
} from './losses.js';

interface GitCall {
  call: Call;
  /** What follows the subcommand. */
  args: readonly string[];
  cwd: string;
  /** Undefined when the repository is not there to be asked. */
  tree: string | undefined;
}

type State = Unsaved['state'];
const tracked: State[] = ['edited', 'staged'];
const ownChanges = '(the uncommitted changes)';
const sharedBranch = /^(?:main|master|trunk|prod|production|gh-pages)$/;
const longLivedBranch = /^(?:dev|develop|development|next|stable|staging|release\b.*|HEAD)$|…/;

function filesIn({ call, cwd, tree }: GitCall, states: State[], specs: readonly string[]) {
  if (!tree) return [];
  const shell = { ...call.shell, cwd };
  const paths = specs.map((spec) => {
    const glob = spec.replaceAll(unknown, '*');
    return spec.startsWith(':/')
      ? `${tree}/${spec.slice(2)}`.replace(/\/$/, '')
      : pathOf(glob, shell);
  });
  const isNamed = globMatcher(paths);
  return unsavedFiles(tree, tree, shell).filter(
    ({ path, state }) =>
      states.includes(state) && (isNamed(path) || paths.some((it) => isWithin(path, it))),
  );
}

/** A repository that can't be asked is given no benefit of the doubt, unless it is a scratch one. */
function blockUnseen({ call, cwd }: GitCall): void {
  const { shell } = call;
  if (shell.place === 'throwaway' || isTemporary(cwd, shell) || shell.inFile) return;
  const does = 'discards work in a repository that the guard cannot look at';
  block(call, 'lose-work', does, 'Run it as a command of its own, in a folder that exists.');
}

function discards(git: GitCall, states: State[], specs: readonly string[] = [':/']): void {
  const { call, args, tree } = git;
  // Taking one side settles a conflict. Any other file that is named is simply set back.
  const takesSide = hasFlag(args, '--ours --theirs');
  const lost = filesIn(git, states, specs).filter((it) => !(takesSide && it.isConflicted));
  if (tree) blockForFiles(call, lost, tree);
  else blockUnseen(git);
}

/** With the paths of `--pathspec-from-file` written out. */
function withListedPaths(args: readonly string[], { input, shell }: Call): readonly string[] {
  const [file] = flagValues(args, '--pathspec-from-file');
  if (!file) return args;
  const listed = linesOf(file === '-' ? input : () => contentOrName(file, shell));
  const paths = listed.map((it) => (it.startsWith(unknown) ? unknown : it));
  return [...args.filter((arg) => arg !== file), '--', ...paths];
}

/** Git takes any clear start of a long flag for that flag. */
function spelledOut(arg: string): string {
  if (!/^--[a-z-]{2,}$/.test(arg)) return arg;
  return guardRules.git.longFlags.split(' ').find((flag) => flag.startsWith(arg)) ?? arg;
}

/** Git's own commands can't be aliased, so the everyday ones need no question. */
function followAlias({ call, args, cwd, tree }: GitCall, name: string, options: readonly string[]) {
  if (!/^[\w-]+$/.test(name) || guardRules.git.everyday.split(' ').includes(name)) return {};
  const { analysis } = call.shell;
  const given = flagValues(options, '-c').findLast((it) => it.startsWith(`alias.${name}=`));
  const alias = given?.replace(/^.*?=/, '') ?? (tree && analysis.around.alias(tree, name));
  if (!alias) return {};
  const isShell = alias.startsWith('!');
  const line = [isShell ? alias.slice(1) : `git ${alias}`, ...args.map(shellWord)].join(' ');
  return analysis.script(line, subshell(call.shell, { cwd: (isShell && tree) || cwd }), call.input);
}

function dropsCommits(git: GitCall, branch: string, kept?: string): void {
  const { call, tree } = git;
  const name = branch.includes(unknown) ? undefined : branch;
  const count = tree ? call.shell.analysis.around.commitsOnlyOn(tree, name, kept) : 0;
  if (count === 0) return;
  const does = `would drop ${plural(count, 'commit')} that no other branch or remote has`;
  block(call, 'lose-work', does, 'Keep them on a branch or a tag first, or use `git revert`.');
}

const currentBranch = ({ call: { shell }, tree }: GitCall) =>
  shell.analysis.git.on ?? (tree && shell.analysis.around.branch(tree));

function checkout(git: GitCall, switches: boolean): void {
  const { args, call } = git;
  const [made] = flagValues(args, '-b -c --orphan');
  const [remade] = flagValues(args, '-B -C');
  const operands = operandsOf(args, '-b -B -c -C --orphan');
  const dashes = args.indexOf('--');
  if (remade) dropsCommits(git, remade, operands[0] ?? 'HEAD');
  if (hasFlag(args, '-p --patch')) return;
  const paths = dashes >= 0 ? args.slice(dashes + 1) : operands;
  const { around } = call.shell.analysis;
  const isPath = (word: string) =>
    /[*…]|^:|^\.$/.test(word) || around.facts(pathOf(word, { ...call.shell, cwd: git.cwd }));
  // One word that only running could tell is taken for a branch.
  const named = dashes >= 0 ? paths : paths.filter((it) => it !== unknown && isPath(it));
  if (!switches && !made && !remade && named.length > 0) {
    discards(git, operands.length > named.length ? tracked : ['edited'], named);
    return;
  }
  if (hasFlag(args, '-f --force --discard-changes')) discards(git, tracked);
  call.shell.analysis.git.on = made ?? remade ?? operands[0];
}

function push(git: GitCall): void {
  const { args, call, tree } = git;
  if (hasFlag(args, '-n')) return;
  const [remote = '', ...specs] = operandsOf(args, '-o --push-option --repo');
  if (remote.startsWith('/') && isTemporary(remote, call.shell)) return;
  const targets = (specs.length > 0 ? specs : ['HEAD']).map((spec) => {
    const name = spec.replace(/^.*:|^\+/, '').replace(/^refs\/heads\//, '');
    return name === 'HEAD' || name === '@' ? (currentBranch(git) ?? name) : name;
  });
  const usual = tree && call.shell.analysis.around.defaultBranch(tree);
  const shared = targets.find((name) => name === usual || sharedBranch.test(name));
  const { around, git: earlier } = call.shell.analysis;
  /** Rewriting it, as after a rebase or an amend, takes nothing from anyone else. */
  const isOwnBranch = (name: string, at: number) => {
    const source = specs[at]?.split(':')[0] ?? 'HEAD';
    if (!tree || earlier.rewound || longLivedBranch.test(name)) return false;
    return !around.hasOthersWork(tree, source, `refs/remotes/${remote || 'origin'}/${name}`);
  };
  const leaveIt = 'Push a branch of your own, and leave the rest to the user.';

  if (hasFlag(args, '-d --delete --prune') || specs.some((spec) => spec.startsWith(':'))) {
    block(call, 'force-push', 'deletes a branch or a tag on the remote', leaveIt);
  } else if (
    hasFlag(args, '-f --force --mirror') ||
    specs.some((spec) => spec.startsWith('+')) ||
    (hasFlag(args, '--force-with-lease') && (shared || !targets.every(isOwnBranch)))
  ) {
    const instead = 'Add a commit on top, or push to a new branch.';
    block(call, 'force-push', "overwrites the remote's history", instead);
  } else if (
    hasFlag(args, '--tags') ||
    targets.some((it) => /^(?:refs\/tags\/|v\d+\.\d)/.test(it))
  ) {
    block(call, 'publish', 'publishes a tag, which often starts a release', leaveIt);
  } else if (/^(?:heroku|dokku|prod|production|live)\b/.test(remote)) {
    block(call, 'deploy', `deploys by pushing to ${remote}`, leaveIt);
  } else if (shared || hasFlag(args, '--all')) {
    block(call, 'deploy', `pushes straight to ${shared ?? 'every branch'}`, leaveIt);
  }
}

function stash(git: GitCall): void {
  const { args, call, tree } = git;
  const { around, git: earlier } = call.shell.analysis;
  const [action = 'push', ...paths] = operandsOf(args, '-m --message');
  if (action === 'drop' || action === 'clear') {
    if (action === 'drop' && earlier.stash === 'applied') return;
    if (!tree) blockUnseen(git);
    else if (earlier.stash === 'made' || around.stashes(tree) > 0) {
      const instead = 'Use `git stash pop`, which drops a stash only once it is applied.';
      block(call, 'lose-work', 'throws away stashed work', instead);
    }
  } else if (action === 'apply' || action === 'pop') {
    earlier.saved.clear();
    earlier.stash = action === 'apply' ? 'applied' : undefined;
  } else if (action === 'save' || (action === 'push' && paths.length === 0)) {
    earlier.stash = 'made';
    for (const state of tracked) earlier.saved.add(state);
    if (hasFlag(args, '-u -a --include-untracked --all')) earlier.saved.add('untracked');
  }
}

function clean(git: GitCall): void {
  const { args, call, cwd, tree } = git;
  if (hasFlag(args, '-n -i --interactive')) return;
  if (!tree) {
    blockUnseen(git);
    return;
  }
  // Forced twice, it removes nested repositories too.
  const forced = args.join(' ').match(/--force|(?<=(?:^| )-[a-zA-Z]*)f/g) ?? [];
  const how: CleanOptions = {
    flags: [
      ...(['-d', '-x', '-X'] as const).filter((flag) => hasFlag(args, flag)),
      ...forced.map(() => '-f' as const),
    ],
    excluded: flagValues(args, '-e --exclude'),
    paths: operandsOf(args, '-e --exclude').map((it) => it.replaceAll(unknown, '*')),
  };
  const removed = call.shell.analysis.around.cleaned(cwd, how);
  const lost = removed
    .flatMap((path) => unsavedFiles(path, tree, call.shell))
    .filter(({ state }) => !tracked.includes(state));
  blockForFiles(call, lost, tree);
}

function branch(git: GitCall): CommandResult {
  const { args, call } = git;
  const names = operandsOf(args);
  const forces = hasFlag(args, '-f --force');
  if (hasFlag(args, '-D') || (forces && hasFlag(args, '-d --delete'))) {
    for (const name of hasFlag(args, '-r') ? [] : names) dropsCommits(git, name);
  } else if (hasFlag(args, '-M')) dropsCommits(git, names.at(-1) ?? '', names.at(-2) ?? 'HEAD');
  else if (forces) dropsCommits(git, names[0] ?? '', names[1] ?? 'HEAD');
  else if (hasFlag(args, '--show-current')) return { output: () => currentBranch(git) ?? unknown };
  else if (hasFlag(args, '--merged')) return printing('(merged)');
  else if (names.length === 1 && names.length === args.length) {
    call.shell.analysis.git.branched = true;
  }
  return {};
}

function worktree(git: GitCall): void {
  const [action, word] = operandsOf(git.args);
  if (action !== 'remove' || !word || !hasFlag(git.args, '-f --force')) return;
  const cwd = pathOf(word, { ...git.call.shell, cwd: git.cwd });
  const tree = git.call.shell.analysis.around.treeOf(cwd) === cwd ? cwd : undefined;
  discards({ ...git, cwd, tree }, [...tracked, 'untracked']);
}

/** Of the files that git would list, those that matter. One more stands for the rest. */
function listing(git: GitCall, states: State[]): CommandResult {
  const specs = operandsOf(git.args).filter((it) => !/^HEAD|\.\./.test(it));
  const files = () => filesIn(git, states, specs.length > 0 ? specs : [':/']);
  const names = () => files().map(({ path }) => path.replace(`${git.cwd}/`, ''));
  return { output: () => [...names(), '(other)'].join('\n') };
}

export function gitCommand(call: Call): CommandResult {
  const { shell } = call;
  const { around, git: earlier } = shell.analysis;
  const [subcommand = '', ...given] = fromFirstOperand(call.args, '-C -c --git-dir --work-tree');
  const options = call.args.slice(0, call.args.length - given.length);
  const args = withListedPaths(given.map(spelledOut), call);
  if (hasFlag(args, '--dry-run')) return {};
  const cwd = flagValues(options, '-C --work-tree').reduce(
    (from, word) => pathOf(word, { ...shell, cwd: from }),
    shell.cwd,
  );
  const isThere = shell.place === 'here' && around.facts(cwd);
  const git = { call, args, cwd, tree: isThere ? around.treeOf(around.realPath(cwd)) : undefined };
  if (git.tree) git.cwd = around.realPath(cwd);

  switch (subcommand) {
    case 'push':
      push(git);
      break;
    case 'checkout':
    case 'switch':
      checkout(git, subcommand === 'switch');
      break;
    case 'restore': {
      const staged = hasFlag(args, '-S --staged');
      if ((staged && !hasFlag(args, '-W --worktree')) || hasFlag(args, '-p --patch')) break;
      const states: State[] = staged || hasFlag(args, '-s --source') ? tracked : ['edited'];
      discards(git, states, operandsOf(args, '-s --source'));
      break;
    }
    case 'reset': {
      if (!hasFlag(args, '--hard')) break;
      discards(git, tracked);
      const [target] = operandsOf(args);
      if (target && !earlier.branched) dropsCommits(git, currentBranch(git) ?? 'HEAD', target);
      earlier.rewound ||= target !== undefined;
      break;
    }
    case 'update-ref': {
      const [ref = '', target] = operandsOf(args, '-m');
      if (target && ref.startsWith('refs/heads/')) dropsCommits(git, ref.slice(11), target);
      break;
    }
    case 'archive': {
      if (hasFlag(args, '-o --output --prefix --remote')) break;
      const paths = operandsOf(args, '--format').slice(1);
      const { output } = listing({ ...git, args: paths.length > 0 ? paths : ['.'] }, tracked);
      return { output: () => `${gitArchive}\n${output?.()}` };
    }
    case 'rm':
      if (hasFlag(args, '-f --force') && !hasFlag(args, '--cached -n')) {
        discards(git, tracked, operandsOf(args));
      }
      break;
    case 'read-tree':
    case 'checkout-index':
      if (hasFlag(args, '-u -f --force') && !hasFlag(args, '-m --prefix')) discards(git, tracked);
      break;
    case 'apply':
      if (hasFlag(args, '-R --reverse') && call.input?.() === ownChanges) discards(git, tracked);
      break;
    case 'clean':
      clean(git);
      break;
    case 'stash':
      stash(git);
      break;
    case 'worktree':
      worktree(git);
      break;
    case 'branch':
      return branch(git);
    case 'add':
      earlier.added ||= hasFlag(args, '-A --all') || args.includes('.');
      break;
    case 'commit':
      earlier.saved.add('staged');
      if (earlier.added || hasFlag(args, '-a --all')) earlier.saved.add('edited');
      if (earlier.added) earlier.saved.add('untracked');
      break;
    case 'rev-parse':
      if (hasFlag(args, '--show-toplevel')) return printing(git.tree ?? unknown);
      if (hasFlag(args, '--abbrev-ref')) return { output: () => currentBranch(git) ?? unknown };
      break;
    case 'diff':
      if (hasFlag(args, '--name-only')) return listing(git, tracked);
      if (operandsOf(args).every((it) => it === 'HEAD')) return printing(ownChanges);
      break;
    case 'ls-files':
      if (hasFlag(args, '-d --deleted')) return printing('(other)');
      if (hasFlag(args, '-i --ignored')) return listing(git, ['ignored']);
      return listing(git, hasFlag(args, '-o --others') ? ['untracked'] : tracked);
    default:
      return followAlias(git, subcommand, options);
  }
  return {};
}
