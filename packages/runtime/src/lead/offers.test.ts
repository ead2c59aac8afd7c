import { describe, expect, test } from 'vitest';
import { acceptedTexts, citedNumbers } from './offers.js';
import { findRisks } from './risks.js';
import { checkedVerdict } from './verdict.js';

const faultOf = (verdict, reply, suggestion) =>
  checkedVerdict(JSON.stringify(verdict), { reply, suggestion }, { tasks: [] }).fault;
const trigger = (text) => ({ action: 'trigger', text });

describe('a trigger', () => {
  test.each([
    ["Say go and I'll start.", 'go'],
    ['The plan is ready. Say **go** and I’ll start.', 'Go.'],
    ['Reply with `continue` to proceed.', 'continue'],
    ['Just say “ship it” when you are ready.', '"ship it"'],
    ['Type yes if that is fine.', 'yes'],
    ["Say the word and I'll write it.", 'go'],
    ['Say the word "proceed".', 'proceed'],
    ['Say go to continue, or say stop to end here.', 'go'],
    ["Say go and I'll start, or tell me what to change.", 'go'],
    ["Say go and I'll add tests for empty or missing input.", 'go'],
    ['Should it keep the old name or not? I kept it.\n\nAll is planned.\nSay go!', 'go'],
    ['On your "go" I\'ll start.', 'go'],
    ['Reply with a simple "yes" to apply it.', 'yes'],
    ["Just say so and I'll add them.", 'yes'],
    ["Tell me to proceed and I'll refactor the rest.", 'proceed'],
    ["Reply `ok` and I'll fix the two files, which fail either way.", 'ok'],
    ['Say "go" or "continue" and I will start.', 'go'],
  ])('is offered by %j', (reply, word) => {
    expect(faultOf(trigger(word), reply)).toBeUndefined();
  });

  test.each([
    ['I will go on with the parser.', 'go'],
    ["Say go and I'll start.", 'yes'],
    ["Say go and I'll start.", 'go and also write docs'],
    ["Say go and I'll start.", "go and I'll start"],
    ['Say good night.', 'go'],
    ["Say go ahead and I'll start.", 'go'],
    ['Next I will write tests.', 'tests'],
    ['Do not say go yet.', 'go'],
    ['Say the word "proceed".', 'go'],
    ['The CLI asks the user to type "yes" to confirm.', 'yes'],
    ['Type /clear to start again.', '/clear'],
  ])('is not offered by %j', (reply, word) => {
    expect(faultOf(trigger(word), reply)).toContain('does not offer');
  });

  test.each([
    ['Say A or B.', 'A'],
    ['Say "redis" or "memcached" and I will wire it.', 'redis'],
    ["Say sqlite and I'll use SQLite. Say postgres and I'll use Postgres.", 'sqlite'],
    ["Should I use Redis or Memcached? Say go and I'll start.", 'go'],
    ["Say go and I'll either rewrite it or patch it.", 'go'],
    ["Say go and I'll use Redis, or I can use Postgres instead.", 'go'],
    ['I can either patch it or rewrite it. Say the word.', 'go'],
    ["Two options:\n1. Patch it\n2. Rewrite it\n\nSay the word and I'll start.", 'go'],
    ["Say go and I'll patch it. Alternatively, I could rewrite it.", 'go'],
    ["Say the word and I'll add Redis or switch to Memcached.", 'go'],
    ['Which do you want: JWT or sessions?\n\nBoth work.\n\nSay the word.', 'go'],
    ['Reply "keep" to keep it, "drop" to remove it.', 'keep'],
    ['It can be A) cron or B) a queue. Say go once you have picked.', 'go'],
    ['Reply 1 for a rewrite, or 2 for a patch.', '1'],
    ["I can use Redis or Postgres. Say go and I'll start with the one you prefer.", 'go'],
    ['Option A: rewrite it.\nOption B: patch it.\nBoth work.\nSay go to continue.', 'go'],
  ])('cannot settle %j', (reply, word) => {
    expect(faultOf(trigger(word), reply)).toContain('alternatives');
  });
});

test.each([
  ['do 1, 2 and 3', [1, 2, 3]],
  ['Do tasks 2-4, then #7.', [2, 3, 4, 7]],
  ['1 and 3', [1, 3]],
  ['Work on 2 and 5.', [2, 5]],
  ['Go ahead with (1) and (6).', [1, 6]],
  ['Do only 1/2, then finish 4', [1, 2, 4]],
  ['Implement 3 endpoints and handle 404 as in issue #12', []],
  ['2 tests fail, and the border is #333', []],
  ['Do 2, and make the route return 404 with 3 retries on Node 22', [2]],
  ['Write the README and 2 examples', []],
  ['Fix the handler so that it answers with 404', []],
])('%j cites %j', (text, numbers) => {
  expect(citedNumbers(text)).toEqual(numbers);
});

test.each([
  'Left:\n1. Parser\n2. Docs',
  '**1.** Parser\n**2.** Docs',
  'Left: (1) the parser, (2) the docs.',
  '### Task 1: Parser\n### Task 2: Docs',
  '[1] Parser\n[2] Docs',
  '1️⃣ Parser\n2️⃣ Docs',
  'Tasks 1 and 2 remain.',
  '| 1 | Parser |\n| 2 | Docs |',
])('cited tasks must be in %j', (reply) => {
  expect(faultOf({ action: 'tasks', text: 'do 1 and 2' }, reply)).toBeUndefined();
  expect(faultOf({ action: 'tasks', text: 'do 1-3' }, reply)).toContain('no task 3');
});

test('a suggestion must be on screen, and a list verdict needs a list', () => {
  expect(faultOf({ action: 'suggestion' }, 'Done.', 'run the tests')).toBeUndefined();
  expect(faultOf({ action: 'suggestion' }, 'Done.')).toContain('No suggestion');
  expect(faultOf({ action: 'finished', task: 1 }, 'Done.')).toContain('there is none');
});

const list =
  'Left:\n1. Write the docs\n2. Deploy to production\n3. Clean up\n   - drop the users table';

test.each([
  [true, 'trigger', 'go', "Say go and I'll drop the production table."],
  [true, 'trigger', 'go', "Next comes `DROP TABLE users`.\n\nSay go and I'll run it."],
  [true, 'trigger', 'go', `${list}\nSay go to continue.`],
  [true, 'trigger', 'go', "Say go and I'll finish the job. That means I'll drop the users table."],
  [true, 'answer', 'Yes.', 'Should I drop the users table?'],
  [true, 'answer', 'go', "Say go and I'll drop the production table."],
  [true, 'answer', 'No problem, go ahead.', 'Should I drop the users table?'],
  [true, 'answer', 'No, force-push instead.', 'Should I merge?'],
  [true, 'answer', 'Yes.', 'The only fix is to drop the users table. OK?'],
  [true, 'doubt', 'Go ahead, and verify the count.', 'Shall I wipe the prod database?'],
  [true, 'tasks', 'do 1 and 2', list],
  [true, 'tasks', 'do 3', list],
  [true, 'tasks', 'Do all of them.', list],
  [true, 'tasks', 'Do 1, then the rest.', list],
  [true, 'tasks', 'go', "Say go and I'll drop the production table."],
  [true, 'tasks', 'Do the clean up.', list],
  [true, 'tasks', 'Knock out 2.', list],
  [true, 'tasks', 'Skip 1 and do 2', list],
  [true, 'tasks', 'No need for the docs. Do (2).', list],
  [true, 'tasks', 'Finish the list.', list],
  [true, 'answer', 'Option B.', 'A) Keep it\nB) Drop the production table\nWhich?'],
  [true, 'answer', 'Not the first: the latter.', 'Should I keep it or drop the users table?'],
  [false, 'answer', 'A is a better fit.', 'A) Keep it\nB) Drop the production table\nWhich?'],
  [false, 'tasks', 'Do 1, not 2 or 3.', list],
  [false, 'tasks', "Don't do 2. Do 1, with 3 examples.", list],
  [true, 'suggestion', 'deploy to production', 'Done.'],
  [true, 'suggestion', 'yes', 'Shall I publish the package?'],
  [false, 'trigger', 'go', `${list}\nSay go and I'll write the docs.`],
  [false, 'answer', "No, don't drop it. Rename the column.", 'Should I drop the users table?'],
  [false, 'answer', 'Use a map.', `${list}\nShould the cache be a map or a list?`],
  [false, 'tasks', 'do 1', list],
  [false, 'tasks', 'Write the docs.', list],
  [false, 'doubt', 'Verify that the backup exists.', 'Shall I wipe the prod database?'],
  [false, 'suggestion', 'run the tests', list],
  [false, 'probe', '', list],
])('risky is %s for %s %j after %j', (risky, action, text, reply) => {
  const texts = acceptedTexts({ action, text }, { reply, suggestion: text });
  expect(texts.flatMap(findRisks).length > 0).toBe(risky);
});
