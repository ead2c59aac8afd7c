// Lands candidates on the run's branch, in the order in which they came. Each is checked on top of
// those ahead of it, without waiting for them. If one of those then fails, what stood on it is void,
// and queues again.
import type { FailedCheck } from '../workspace/check-result.js';
import type { Checkouts } from './checkout.js';
import type { Problem } from './problems.js';
import type { Candidate } from './repository.js';

export type Landing =
  | { kind: 'landed' }
  /** The branch has this change already. */
  | { kind: 'empty' }
  | { kind: 'conflict'; paths: string[] }
  | { kind: 'failed'; check: FailedCheck }
  | { kind: 'refused'; problem: Problem }
  | { kind: 'withdrawn' };

export interface Entry {
  candidate: Candidate;
  /** Checks the tree that would land. `signal` aborts once the result is of no use. */
  check(applied: Candidate, signal: AbortSignal): Promise<FailedCheck | undefined>;
  /** Undefined if it is no longer wanted. */
  message(): string | undefined;
  /** Moves the branch and records that. False if it did not, and the entry then queues again. */
  advance(from: string, made: Candidate): Promise<boolean>;
}

interface Position {
  /** The commit that the next entry stands on, if all goes well. */
  top: Promise<string>;
  /** The branch's tip once this entry has left the queue. */
  tip: Promise<string>;
}

/** Entries that stand on one another. */
const newChain = (): { last?: Position; broken: AbortController } => ({
  broken: new AbortController(),
});

function deferred() {
  let resolve = (_: string) => {};
  const promise = new Promise<string>((given) => {
    resolve = given;
  });
  return { promise, resolve };
}

export function openMergeQueue(checkouts: Pick<Checkouts, 'apply' | 'finish'>, head: () => string) {
  let current = newChain();

  /** Undefined where it must queue again. */
  async function queueOnce(entry: Entry): Promise<Landing | undefined> {
    const chain = current;
    const { last: ahead, broken } = chain;
    const [top, tip] = [deferred(), deferred()];
    const position = { top: top.promise, tip: tip.promise };
    chain.last = position;
    /** Stays undefined where the entries behind this one stand on a commit that has not landed. */
    let after: string | undefined;
    try {
      const onto = ahead ? await ahead.top : head();
      if (broken.signal.aborted) return undefined;
      const applied = await checkouts.apply(entry.candidate, onto);
      const candidate = applied.kind === 'applied' ? applied.candidate : undefined;
      top.resolve(candidate?.commit ?? onto);
      const check = candidate && (await entry.check(candidate, broken.signal));
      const before = ahead ? await ahead.tip : onto;
      if (broken.signal.aborted) return undefined;

      // From here on it is first in the queue, and all that it stood on has landed.
      if (applied.kind !== 'applied') {
        after = before;
        return applied;
      }
      if (check) return { kind: 'failed', check };
      const message = entry.message();
      if (message === undefined) return { kind: 'withdrawn' };
      const finished = await checkouts.finish(applied.candidate, message, before);
      if (finished.kind === 'refused') return finished;
      if (!(await entry.advance(before, finished.candidate))) return undefined;
      after = finished.candidate.commit;
      return { kind: 'landed' };
    } finally {
      // After an error, those ahead may still be landing.
      await ahead?.tip;
      // A chain also ends with its last entry, so that the next one starts from the branch's tip.
      if (after === undefined || chain.last === position) {
        if (current === chain) current = newChain();
        broken.abort();
      }
      top.resolve('');
      tip.resolve(after ?? '');
    }
  }

  return async function land(entry: Entry): Promise<Landing> {
    for (;;) {
      const landing = await queueOnce(entry);
      if (landing) return landing;
    }
  };
}
