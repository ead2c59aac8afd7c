// What all the workers of a run share: its limits, its pauses, and the waits for a usage limit or
// after a failure that may pass. Every step that costs anything asks here first.
import { addSpend, noSpend, type Spend } from '@advisor-kit/core';
import { advisorRules } from '@advisor-kit/core/rules/advisor';
import { leadRules } from '@advisor-kit/core/rules/lead';
import { runRules } from '@advisor-kit/core/rules/run';
import { readRunSpend, totalSpend } from '../advisor/budget.js';
import type { CallFailure } from '../advisor/call.js';
import { limitNames } from '../lead/shared-state.js';
import type { Kit } from '../system/kit.js';
import { tick } from '../system/poll.js';
import type { TimedWait, Wait } from './state.js';
import type { RunStore } from './store.js';

/** Thrown at a step that the run may no longer take. Its attempt goes on at a resume. */
export class Halted extends Error {}

type Who = 'worker' | 'advisor';

/** Added to a quota's reset time, because clocks differ. */
const resetMarginMs = 2000;

export function openWaits(kit: Kit, store: RunStore) {
  const { run } = store.stored;
  const tries = { worker: 0, advisor: 0 };
  /** By slot, the tokens of a turn that the ledger does not have yet. */
  const unsettled = new Map<number, number>();
  let ending: Wait | undefined;

  const inMinutes = (minutes: number) =>
    new Date(kit.now().getTime() + minutes * 60_000).toISOString();
  const hoursAt = (time: number) => (time - Date.parse(run.since)) / 3_600_000;
  const timedWait = () =>
    run.status.kind === 'waiting' && 'until' in run.status.wait ? run.status.wait : undefined;

  /** No further turn starts. Work that is paid for is still judged and landed, where limits allow. */
  function end(why: Wait): Halted {
    ending ??= why;
    return new Halted();
  }

  async function spent(): Promise<Spend> {
    const tokens = [...unsettled.values()].reduce((sum, it) => sum + it, 0);
    return addSpend(totalSpend(await readRunSpend(kit, run.id)), { ...noSpend, tokens });
  }

  function reachedLimit({ tokens, dollars }: Spend, turns = 0): Wait | undefined {
    const used = { turns, hours: hoursAt(kit.now().getTime()), tokens, dollars };
    const limit = limitNames.find((it) => used[it] >= run.caps[it] && used[it] > 0);
    return limit && { cause: 'limit', limit, amount: run.caps[limit] };
  }

  /** Also ends a wait whose time has come. */
  async function isRunning(): Promise<boolean> {
    const until = timedWait()?.until;
    if (until && new Date(until) <= kit.now()) await store.setStatus({ kind: 'running' });
    return run.status.kind === 'running';
  }

  async function untilRunning(): Promise<void> {
    for (;;) {
      kit.signal.throwIfAborted();
      if (await isRunning()) return;
      if (ending) throw new Halted();
      await tick(kit.signal);
    }
  }

  async function waitUntil(wait: TimedWait): Promise<void> {
    if (hoursAt(Date.parse(wait.until)) >= run.caps.hours) throw end({ cause: 'past_hours', wait });
    const current = timedWait();
    // Workers that meet one limit at the same time are told much the same hour.
    const isLater = current && Date.parse(wait.until) - Date.parse(current.until) > 60_000;
    if (run.status.kind === 'running' || isLater) await store.setStatus({ kind: 'waiting', wait });
  }

  function waitForQuota(who: Who, resetsAt?: string): Promise<void> {
    const reset = Date.parse(resetsAt ?? '');
    const until =
      reset > kit.now().getTime()
        ? new Date(reset + resetMarginMs).toISOString()
        : inMinutes(advisorRules.quotaRestMinutes);
    return waitUntil({ cause: 'quota', who, until });
  }

  /** One outage that several workers meet counts as one try. */
  async function waitAndRetry(who: Who, code: string, detail: string): Promise<void> {
    if (timedWait()) return;
    const minutes = runRules.retryMinutes[tries[who]++];
    if (!minutes) throw end({ cause: 'retries_used', code, detail, tries: tries[who] });
    await waitUntil({ cause: 'retry', code, detail, until: inMinutes(minutes) });
  }

  return {
    end,
    /** Why the run is coming to an end, if it is. */
    ending: () => ending,
    unsettled,
    isRunning,
    untilRunning,
    waitForQuota,
    waitAndRetry,
    reachedLimit: async () => reachedLimit(await spent()),
    succeeded(who: Who): void {
      tries[who] = 0;
    },

    /** Returns once the step may be paid for, and counts a turn. */
    async before(step: 'turn' | 'call'): Promise<void> {
      await untilRunning();
      const limit = reachedLimit(await spent(), step === 'turn' ? run.turns : 0);
      if (limit) throw end(limit);
      if (step === 'call') return;
      if (ending) throw new Halted();
      run.turns += 1;
      await store.saveRun();
    },

    /** Returns if the call is worth making again. */
    async afterFailedCall({ code: kind, message, remedy, resetsAt }: CallFailure): Promise<void> {
      kit.signal.throwIfAborted();
      const code = kind.startsWith('budget_') ? kind : `advisor_${kind}`;
      if (kind === 'usage_limit') return waitForQuota('advisor', resetsAt);
      if (leadRules.passingFailures.includes(kind)) return waitAndRetry('advisor', code, message);
      if (code === 'budget_day' || code === 'budget_fallback') {
        // The day's caps start again at local midnight.
        const until = new Date(new Date(kit.now()).setHours(24, 0, 0, 0)).toISOString();
        return waitUntil({ cause: 'day_cap', code, detail: `${message} ${remedy}`, until });
      }
      if (kind !== 'unreadable_reply')
        throw end({ cause: 'stated', code, text: `${message} ${remedy}` });
      const text = `${message} Choose another advisor with --model, or ask again with \`advisor run --resume\`.`;
      throw end({ cause: 'stated', code: 'bad_verdict', text });
    },
  };
}
