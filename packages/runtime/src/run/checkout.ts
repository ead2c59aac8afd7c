// The clean checkouts in which checks run, candidates are put on a moved tip, and the user's hooks
// see a commit's message. No worker ever works in one.
import { basename } from 'node:path';
import { cloneRules } from '@advisor-kit/core/rules/clones';
import { asText } from '../system/git.js';
import { redact } from '../system/redaction.js';
import type { FailedCheck } from '../workspace/check-result.js';
import type { Problem } from './problems.js';
import type { Candidate } from './repository.js';
import { type Prepared, type Tree, type Trees, treeAt } from './tree.js';

type Applied =
  | { kind: 'applied'; candidate: Candidate }
  | { kind: 'empty' }
  | { kind: 'conflict'; paths: string[] };

type Finished = { kind: 'made'; candidate: Candidate } | { kind: 'refused'; problem: Problem };

const messageFile = '.git/COMMIT_EDITMSG';
const messageHooks = { 'prepare-commit-msg': ['message'], 'commit-msg': [] };

const installer = new RegExp(`^(${cloneRules.installers.join('|')})$`);
const installed = new RegExp(cloneRules.installed);

/** Whether what the setup made may depend on more of a commit than its manifests. */
function mayBuild(setup: string, tree: Tree, { made }: Prepared): boolean {
  const commands = setup.trim().split(/\s*(?:&&|[;\n])\s*/);
  return (
    !commands.every((command) => installer.test(command)) ||
    !made.every((path) => installed.test(path) || tree.isCopy(path))
  );
}

/** A pool that makes a folder whenever all are in use, and then reuses it. */
function poolOf(trees: Trees, prefix: string) {
  const { setup } = trees;
  const free: { tree: Tree; prepared?: Prepared; last?: string }[] = [];
  let count = 0;
  return async <T>(commit: string, work: (tree: Tree) => Promise<T>): Promise<T | FailedCheck> => {
    const { tree, prepared, last } = free.pop() ?? { tree: treeAt(trees, `${prefix}-${++count}`) };
    const isStale = setup && prepared && last !== commit && mayBuild(setup, tree, prepared);
    let ready: Awaited<ReturnType<Tree['reset']>> | undefined;
    try {
      ready = await tree.reset(commit, isStale ? { ...prepared, key: '' } : prepared);
      return ready.failure ?? (await work(tree));
    } finally {
      free.push({ tree, prepared: ready?.prepared, last: commit });
    }
  };
}

export function openCheckouts(trees: Trees) {
  const { kit, repo } = trees;
  const inCheckout = poolOf(trees, 'check');
  // Putting two changes together needs no dependencies.
  const inPlainCheckout = poolOf({ ...trees, setup: undefined }, 'merge');

  async function passHooks(tree: Tree, message: string): Promise<string | FailedCheck> {
    let text = message;
    for (const [hook, args] of Object.entries(messageHooks)) {
      if (!repo.origin.hasHook(hook)) continue;
      tree.write(messageFile, text);
      const ran = await tree.runHook(hook, [messageFile, ...args], '&& cat "$1"');
      if (ran.failure) return ran.failure;
      text = ran.output;
    }
    // The trailers are the run's record, so no hook may drop them.
    const lost = message.match(/^Advisor-.*/gm)?.filter((line) => !text.includes(line)) ?? [];
    return lost.length > 0 ? `${text.trimEnd()}\n\n${lost.join('\n')}\n` : text;
  }

  return {
    /** The checkout holds `commit` and what the setup made. A failed setup is returned instead. */
    use: inCheckout,

    /** The same change as a commit on `onto`. It is `empty` where `onto` has it already. */
    async apply(candidate: Candidate, onto: string): Promise<Applied> {
      if (candidate.parent === onto) return { kind: 'applied', candidate };
      const result = await inPlainCheckout(onto, async (tree): Promise<Applied> => {
        const paths = await tree.pick(candidate);
        if (paths.length > 0) return { kind: 'conflict', paths: paths.map(asText) };
        const merged = await tree.git.line(['write-tree']);
        await tree.send([merged], onto);
        const files = await repo.filesChanged(onto, merged);
        if (files.length === 0) return { kind: 'empty' };
        const commit = await repo.commitTree(merged, onto, `${candidate.commit} on a new base\n`);
        // The ref's log keeps each such commit from the user's `git gc --prune=now` while it is in use.
        await repo.setRef(repo.ownPrefix + basename(tree.root), commit);
        return { kind: 'applied', candidate: { commit, parent: onto, tree: merged, files } };
      });
      if ('kind' in result) return result;
      throw new Error('A checkout that has no setup reported a failed one.');
    },

    /** The commit that lands: the same tree, with a message that the hooks accept, and signed. */
    async finish(candidate: Candidate, text: string, parent = candidate.parent): Promise<Finished> {
      const redacted = await redact(kit, text);
      const hasHook = Object.keys(messageHooks).some(repo.origin.hasHook);
      const message = hasHook
        ? await inCheckout(candidate.commit, (tree) => {
            // A hook expects the change to be staged.
            tree.moveHead(parent);
            return passHooks(tree, redacted);
          })
        : redacted;
      if (typeof message !== 'string') {
        return { kind: 'refused', problem: { cause: 'hook', check: message } };
      }
      const commit = await repo.commitTree(candidate.tree, parent, message, { sign: true });
      return { kind: 'made', candidate: { ...candidate, commit, parent } };
    },
  };
}

export type Checkouts = ReturnType<typeof openCheckouts>;
