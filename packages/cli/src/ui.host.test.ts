import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { waitFor } from '@advisor-kit/testkit';
import { launchBrowser, startUi } from '@advisor-kit/testkit/browser';
import { agentsUnderTest } from '@advisor-kit/testkit/hosts';
import { eachTurn, shellStep } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { useNight } from './run/fixtures/night.js';

let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

/** The page may throw nothing, and ask nothing of another address. */
async function open(url, options) {
  const page = await browser.newPage(options);
  const faults = [];
  page.setDefaultTimeout(120_000);
  page.on('pageerror', (error) => faults.push(error));
  page.on('request', (it) => new URL(it.url()).host === new URL(url).host || faults.push(it.url()));
  page.on('dialog', (dialog) => dialog.accept());
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

const reaches = (page, task, state) =>
  page.locator(`#row-${task} > summary .badge`).getByText(state, { exact: true }).waitFor();
const press = (within, name) => within.getByRole('button', { name, exact: true }).click();

/** `slow` works until the test lets it end. The last case is a task that a redo has added. */
const more = `case $name in
  slow) until [ -e "$HOME/go" ]; do sleep 0.1; done; echo slow > src/slow.js;;
  later) if [ -e "$HOME/mended" ]; then echo fine; else echo BROKEN; fi > src/later.js;;
  markup) printf '%s\\n' one '<img src=x onerror=alert(1)>' three > src/markup.js;;
  *) echo louder > src/louder.js;;
esac`;
const config = 'lead: {checkRetries: 0}';

test('in the morning, each action goes from the click to the commit', async () => {
  const titles = ['ask', 'later', 'stubborn', 'good', 'markup'];
  const { scratch, run, prompts, subjects } = await useNight(titles, { more, config });
  await run();
  const page = await open((await startUi(scratch)).url);
  const need = (title) => page.locator('.need', { has: page.getByRole('link', { name: title }) });
  await page.getByRole('heading', { name: 'Needs you: 2 of 5 tasks done, 3 parked' }).waitFor();
  expect(page.url()).not.toContain('token');

  await need('later').getByRole('link').click();
  await page.locator('#task-2 .check[open]').getByText('src/later.js:1:BROKEN').waitFor();
  await need('stubborn').getByRole('link').click();
  await page
    .locator('#task-3 .line:has(.added:text("BUG")) ~ .note', { hasText: 'Still open' })
    .waitFor();
  await press(need('stubborn'), 'Drop');
  await reaches(page, 3, 'dropped');

  await press(need('ask'), 'Answer');
  await page.getByText('Write something first.').waitFor();
  await need('ask').getByRole('textbox').fill('Blue');
  scratch.write({ '../home/mended': '' });
  await press(need('later'), 'Retry');
  await reaches(page, 2, 'checked');
  // What was typed has outlasted all those updates.
  await need('ask').getByRole('textbox').press('Control+Enter');
  await reaches(page, 1, 'checked');
  expect(scratch.git('show', 'night:src/ask.js', 'night:src/later.js')).toBe('blue\nfine');

  // Two comments, by keyboard alone.
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  // The worker takes this for its task's title, where that is more than a word.
  scratch.write({ '../home/task-1': 'louder' });
  await keys('/');
  await page.keyboard.type('markup');
  await keys('Escape', 'j', 'Enter');
  await page.locator('#task-5').getByText('<img src=x onerror=alert(1)>').waitFor();
  while (!(await page.locator('.line button:focus').count())) await keys('Tab');
  await keys('Enter');
  await page.keyboard.type('Say it louder');
  await keys('Escape', 'ArrowDown', 'ArrowDown', 'Enter');
  await page.keyboard.type('And this');
  await keys('Control+Enter');
  await page.locator('#filter').clear();
  await reaches(page, 6, 'checked');
  expect((await prompts()).at(-1)).toMatch(
    /src\/markup.js, line 1:\n> one\nSay it louder\n\nsrc\/markup.js, line 3:\n> three\nAnd this/,
  );
  expect(scratch.git('show', 'night:src/louder.js')).toBe('louder');
  expect(await page.locator('.comment, img').count()).toBe(0);

  await page.getByRole('heading', { name: /^Finished/ }).waitFor();
  await page.locator('#row-4 > summary').click();
  // The page may show a drop before the server has answered. Until then the task's buttons are off.
  const answerLate = async (route) => {
    const response = await route.fetch();
    await sleep(2000);
    await route.fulfill({ response });
  };
  await page.route('**/act', answerLate, { times: 1 });
  await press(page.locator('#task-4'), 'Drop');
  await reaches(page, 4, 'dropped');
  expect(subjects()).toHaveLength(4);
  expect(scratch.git('ls-tree', '-r', 'night')).not.toContain('good.js');

  // A request that no worker can start on is stored, so that it need not be sent twice.
  scratch.git('switch', '--quiet', 'night');
  await press(page.locator('#task-4'), 'Retry');
  await page.getByText('The run has it, but cannot go on.').waitFor();
  scratch.git('switch', '--quiet', 'main');
  await press(page, 'Go on');
  await reaches(page, 4, 'checked');
  expect(scratch.git('show', 'night:src/good.js')).toBe('good');

  await page.setViewportSize({ width: 360, height: 700 });
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
  const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await background()).not.toBe(light);

  await scratch.advisor(['report', '--out', 'night.html']);
  const file = join(scratch.project, 'night.html');
  const phone = { viewport: { width: 360, height: 700 }, javaScriptEnabled: false };
  const saved = await open(pathToFileURL(file).href, phone);
  await saved.locator('#graph').getByText('5. markup').click();
  await saved.getByText('<img src=x onerror=alert(1)>').waitFor();
  expect(await saved.evaluate('document.documentElement.scrollWidth')).toBe(360);
  expect(readFileSync(file, 'utf8')).not.toMatch(/<(script|form|button)/);
});

test('follows a run from an empty page, steers it, and says when it is cut off', async () => {
  const { scratch, run, prompts } = await useNight(['slow', 'good'], { more, config });
  const ui = await startUi(scratch);
  const page = await open(ui.url);
  await page.getByText('No run yet').waitFor();

  await run('--detach');
  await page.locator('.worker', { hasText: '1. slow' }).waitFor();
  await waitFor(async () => (await prompts()).length === 1);
  await page.getByLabel('A note for every worker').fill('Keep it short');
  await press(page.locator('#tell-all'), 'Send note');
  await page.getByText('Every worker gets your note').waitFor();
  await page.locator('#row-2 > summary').click();
  await page.getByLabel("A note for this task's worker").fill('Mind the gap');
  await press(page.locator('#task-2'), 'Send note');
  await page.getByText("Task 2's worker gets your note").waitFor();
  await press(page, 'Stop');
  await page.locator('.worker').waitFor({ state: 'detached' });
  scratch.write({ '../home/go': '' });
  await press(page, 'Go on');
  await page.getByRole('heading', { name: 'Finished: 2 of 2 tasks done' }).waitFor();
  expect((await prompts()).at(-1)).toContain('Keep it short');
  expect((await prompts()).at(-1)).toContain('Mind the gap');

  expect(await ui.stop()).toMatchObject({ exitCode: 0 });
  await page.getByText('The connection is lost').waitFor();
  const next = await startUi(scratch, ['--no-open', '--port', `${ui.port}`]);
  await page.getByText('This page needs its token').waitFor();
  await page.goto(next.url);
  await page.getByText('Live', { exact: true }).waitFor();
});

test('tasks that failed in one way are retried together', async () => {
  const more =
    'if [ -e "$HOME/mended" ]; then touch "src/$name.js"; else echo BROKEN > src/a.js; fi';
  const { scratch, run, subjects } = await useNight(['one', 'two'], { more, config });
  await run();
  const page = await open((await startUi(scratch)).url);
  scratch.write({ '../home/mended': '' });
  await press(page, 'Retry the parked tasks');
  await page.getByRole('heading', { name: 'Finished: 2 of 2 tasks done' }).waitFor();
  expect(subjects()).toEqual(['one', 'two']);
});

test.each(['claude', 'codex'])('a worker on %s cannot read the token', async (host) => {
  const scratch = useScratch();
  for (const opener of ['xdg-open', 'open']) {
    scratch.write({ [`../bin/${opener}`]: '#!/bin/sh\n' });
    chmodSync(join(scratch.bin, opener), 0o755);
  }
  const { url, port } = await startUi(scratch, []);
  const token = url.split('=')[1];
  const file = join(scratch.advisorHome, 'ui', `open-${port}.html`);
  expect(readFileSync(file, 'utf8')).toContain(token);

  const { add, read } = agentsUnderTest[host];
  const steps = [shellStep(`cat ${file}`), read(file), shellStep('env; advisor ui --no-open')];
  const worker = await useModel(eachTurn(...steps, 'Done.'));
  const advisor = await useModel(() => '{"action":"finished"}');
  scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${advisor.baseUrl}\n`);
  await add(scratch, worker);
  await scratch.advisor(['run', '--goal', 'Look around', '--worker', host]);

  const results = worker.requests.findLast((it) => it.toolResults.length === 3)?.toolResults;
  expect(results).toEqual([
    expect.stringMatching(/denied|No such file|does not let you/),
    expect.stringMatching(/denied|No such file|does not let you/),
    expect.stringContaining('only the user may open it'),
  ]);
  expect(worker.requests.map(({ raw }) => raw).join()).not.toContain(token);
});

test("a review's notes arrive, and are accepted or rejected", async () => {
  const scratch = useScratch({ 'a.js': 'one\n' });
  const notes = ['two', 'three'].map((quote) => ({
    severity: 'nit',
    text: `Why ${quote}?`,
    file: 'a.js',
    quote,
  }));
  const model = await useModel(() => JSON.stringify({ notes }));
  scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}`);
  const page = await open((await startUi(scratch)).url);
  await page.getByRole('link', { name: 'Reviews' }).click();
  await page.getByText('No review yet').waitFor();

  scratch.write({ 'a.js': 'one\ntwo\nthree\n' });
  await scratch.advisor(['review']);
  expect((await scratch.advisor(['status'])).stdout).toContain(
    'Review of every turn: off\nFrom advisor review: 2 open notes',
  );
  await press(page.locator('form', { hasText: 'Why two?' }), 'Accept');
  await page.locator('form', { hasText: 'accepted' }).waitFor();
  await press(page.locator('form', { hasText: 'Why three?' }), 'Reject');
  await page.getByRole('heading', { name: '1 open note' }).waitFor();
  expect((await scratch.advisor(['review', 'rejected'])).stdout).toContain('Why three?');
});
