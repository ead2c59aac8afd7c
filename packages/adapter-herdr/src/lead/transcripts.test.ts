import { advance } from '@advisor-kit/runtime/session/advance';
import { expect, test } from 'vitest';
import { seconds, useLedWorld } from './fixtures/led-world.js';
import { replyIn } from './fixtures/verdicts.js';
import { resetTimeOnScreen } from './follow.js';

const hooksOf = async (kit, session) =>
  (await advance(kit, { host: 'claude-code', session }, { driver: 'hooks' })).kind;

test('the transcript on screen is used, and only its hooks stand down', async () => {
  const { kit, agent, advisor, transcribe, start, untilState } = await useLedWorld();
  agent.set({ conversation: 'crossed' });
  transcribe('crossed', 'Write the parser', 'I deleted the cache instead.');
  await start('See the notes, and run make.');
  transcribe('own', 'Write the parser', 'See [the notes](https://a.invalid/b), and run `make`.');
  await untilState('held');
  expect(replyIn(advisor.requests[0])).toContain('[the notes]');
  expect([await hooksOf(kit, 'own'), await hooksOf(kit, 'crossed')]).toEqual([
    'stand_down',
    'idle',
  ]);
});

test('two transcripts that both fit the screen bind neither', async () => {
  const { kit, transcribe, start, untilState } = await useLedWorld();
  for (const session of ['one', 'two']) transcribe(session, 'Write the parser', 'Done.');
  await start('Done.');
  await untilState('held');
  expect([await hooksOf(kit, 'one'), await hooksOf(kit, 'two')]).toEqual(['idle', 'idle']);
});

test('the last answer of a transcript that has stopped growing is not used again', async () => {
  const { agent, advisor, transcribe, start, until, untilState } = await useLedWorld();
  agent.set({ conversation: 'old' });
  transcribe('old', 'Write the parser', 'Say go and I will go on.');
  await start('Say go and I will go on.');
  await untilState('held');
  agent.set({ history: [], respond: () => 'The logo is drawn.' });
  agent.submit('Draw a logo');
  await until(() => advisor.requests.length === 2);
  expect(replyIn(advisor.requests[1])).toContain('The logo is drawn.');
});

test('a screen that looks idle ends no turn that the transcript has open', async () => {
  const { advisor, transcribe, start, pass, untilState } = await useLedWorld();
  transcribe('own', 'Write the parser');
  await start('Let me look.');
  await pass(seconds(20));
  expect(advisor.requests).toEqual([]);
  transcribe('own', 'Write the parser', 'Let me look.');
  await pass(seconds(2));
  await untilState('held');
  expect(advisor.requests).toHaveLength(1);
});

test('a new conversation in the pane pauses the lead', async () => {
  const { agent, advisor, transcribe, start, untilState } = await useLedWorld();
  transcribe('old', 'Write the parser', 'Which licence?');
  await start('Which licence?');
  await untilState('held');
  agent.set({ history: [], respond: () => 'The logo is drawn.' });
  agent.submit('Draw a logo');
  transcribe('new', 'Draw a logo', 'The logo is drawn.');
  await untilState('paused');
  expect([advisor.requests.length, agent.inputs]).toEqual([1, []]);
});

const now = new Date(2026, 11, 30, 22, 30);
test.each([
  ['You have hit your 5-hour limit · resets 11:44pm (UTC)', new Date(2026, 11, 30, 23, 44)],
  ['limit resets 2am', new Date(2026, 11, 31, 2)],
  ['resets 12am', new Date(2026, 11, 31, 0)],
  ['weekly limit · resets Jan 2, 9am (Europe/Paris)', new Date(2027, 0, 2, 9)],
  ['or try again at Jan 1st, 2027 12:00 AM.', new Date(2027, 0, 1)],
  ['resets 9:15pm', undefined],
  ['resets Dec 28, 9am', undefined],
  ['resets 99:99pm', undefined],
  ['Quota exceeded', undefined],
])('the reset time in "%s"', (notice, time) => {
  expect(resetTimeOnScreen(notice, now)).toEqual(time);
});
