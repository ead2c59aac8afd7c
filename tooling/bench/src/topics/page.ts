import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runLock } from '@advisor-kit/runtime/run/state';
import { withLock } from '@advisor-kit/runtime/system/lock';
import { advisorBin, type Scratch } from '@advisor-kit/testkit';
import { launchBrowser, startUi } from '@advisor-kit/testkit/browser';
import { type Measure, median, repeats, timeRatio } from '../figure.js';
import { storeNight } from '../night.js';
import { inScratch } from '../scratch.js';

const rounds = repeats(7);
async function savedReport(scratch: Scratch): Promise<number> {
  await storeNight(scratch, 100);
  const options = { cwd: scratch.project, env: scratch.env };
  const ratio = timeRatio(
    () => execFileSync(process.execPath, [advisorBin, 'report', '--out', 'night.html'], options),
    () => execFileSync(process.execPath, ['-e', '0'], options),
    rounds,
  );
  if (!readFileSync(join(scratch.project, 'night.html'), 'utf8').includes('>export const v39 = 99'))
    throw new Error("The report lacks the last task's diff.");
  return ratio;
}

async function livePage(scratch: Scratch) {
  const { kit, store } = await storeNight(scratch, 1000);
  await store.setStatus({ kind: 'running' });
  const browser = await launchBrowser();
  const [usable, events]: [number[], number[]] = [[], []];

  /** Each round has a new server, so that the load is a user's first. */
  async function round(task: (typeof store.stored.tasks)[number]) {
    const ui = await startUi(scratch);
    const page = await browser.newPage();
    // Playwright's own waits either poll too slowly, or need what the page's policy forbids.
    const isDrawn = (selector: string) =>
      page.evaluate(`new Promise(function look(found) {
        if (document.querySelector('${selector}')) found();
        else requestAnimationFrame(() => look(found));
      })`);
    let started = performance.now();
    await page.goto(ui.url);
    await isDrawn('#row-1000');
    await page.evaluate(
      'new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))',
    );
    usable.push(performance.now() - started);
    await sleep(500);
    started = performance.now();
    await store.park(task, { cause: 'stated', code: 'question', text: 'Which way?' });
    await isDrawn(`.need[data-key="${task.id}"]`);
    events.push(performance.now() - started);
    await Promise.all([page.close(), ui.stop()]);
  }

  await withLock(kit, runLock(store.stored.run.id), async () => {
    for (const task of store.stored.tasks.slice(0, rounds)) await round(task);
  }).finally(() => browser.close());
  return { usable: median(usable), event: median(events) };
}

export const measure: Measure = async () => {
  const saved = await inScratch(savedReport);
  const { usable, event } = await inScratch(livePage);
  return [
    { name: 'usable, with 1,000 tasks', value: usable, unit: 'ms', target: 1000 },
    { name: 'a parked task appears, of 1,000', value: event, unit: 'ms', target: 250 },
    { name: 'the saved report of 100 tasks', value: saved, unit: '×', target: 40 },
  ];
};
