import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { serverKinds } from '@advisor-kit/herdr-stand-in';
import { addClaude } from '@advisor-kit/testkit/hosts';
import { describe, expect, test } from 'vitest';
import { useLiveLead } from './fixtures/live-lead.js';
import { replyIn, verdict } from './fixtures/verdicts.js';

const goal = 'Write a parser; $(touch injected) `touch injected`';
const replies: [RegExp, string][] = [
  [/Carry on/, 'Should the parser read **JSON** or `YAML`?'],
  [/Use JSON/, "The parser reads JSON. Say go and I'll add tests."],
  [/^go$/, 'Tests are in. Remaining:\n\n1. Handle empty input\n2. Write the README'],
  [/Do 1 and 2/, 'Both are done, but not linted.'],
  [/^run the linter$|Lint it/, 'Lint is clean. Which licence do you want?'],
  [/^MIT please$/, 'The licence is added. Nothing is left.'],
  [/^what's next$/, 'Nothing is left.'],
];

function decide(request) {
  const reply = replyIn(request);
  if (reply.includes('YAML')) return verdict('answer', 'Use JSON.');
  if (reply.includes('Say go')) return verdict('trigger', 'go');
  if (reply.includes('Remaining')) return verdict('tasks', 'Do 1 and 2.');
  if (reply.includes('run the linter')) return verdict('suggestion');
  if (reply.includes('not linted')) return verdict('doubt', 'Lint it.');
  if (reply.includes('Which licence')) return verdict('hold', undefined, 'Choose a licence.');
  return verdict('nothing_left');
}

describe.each(serverKinds)('on the %s server', (kind) => {
  test.each(['claude', 'codex'])('%s is led from its goal to the stop', async (host) => {
    const live = await useLiveLead(kind, host);
    const { scratch, worker, advisor, herdr, pane, until } = live;
    let release;
    const gate = new Promise((resolve) => (release = resolve));
    worker.script = async ({ userText }) => {
      if (userText === 'go') await gate;
      return replies.find(([prompt]) => prompt.test(userText))?.[1] ?? 'What?';
    };
    worker.sideScript = ({ side }) =>
      side === 'suggestion' && live.prompts().at(-1).includes('Do 1') ? 'run the linter' : '';
    // A slow Claude Code suggests its prompt only after the advisor was asked, who is then asked again.
    const lacksSuggestion = (request) =>
      host === 'claude' &&
      replyIn(request).includes('not linted') &&
      !replyIn(request).includes('run the linter');
    advisor.script = async (request) => {
      if (lacksSuggestion(request)) await herdr.waitFor(pane, 'run the linter');
      return decide(request);
    };
    const focus = async () => (await live.panes()).find((it) => it.focused)?.pane_id;
    const focused = await focus();

    const started = await scratch.advisorJson(['lead', 'start', '--pane', pane, '--goal', goal]);
    expect(started).toMatchObject({ exitCode: 0, json: { state: 'leading' } });
    expect(await focus()).toBe(focused);

    // The supervisor dies in the middle of a turn, which ends while none runs.
    await until(() => live.prompts().includes('go'));
    process.kill(live.supervisor().pid, 'SIGKILL');
    await live.viewShows('The supervisor has ended');
    release();
    await herdr.waitFor(pane, 'Write the README');
    expect((await scratch.advisor(['status'])).stdout).toContain('supervisor is not running');
    expect((await scratch.advisor(['lead', 'resume'])).exitCode).toBe(0);

    // The first supervisor's pane has made room, and now the user closes the second's.
    const second = await live.viewShows('WAITING');
    expect(await live.panes()).toHaveLength(2);
    await herdr.call('pane.close', { pane_id: second.id });
    await until(async () => (await live.panes())[0].title === 'advisor: no supervisor');
    expect((await live.panes())[0].tokens).toBeUndefined();
    await until(async () => (await live.lead()).unattended);
    expect(
      (await scratch.advisor(['herdr', 'plugin-startup'], { env: herdr.envOf(pane) })).exitCode,
    ).toBe(0);

    expect((await live.viewShows('WAITING')).screen).toContain('Choose a licence.');
    expect(await live.lead()).toMatchObject({ state: 'held', unattended: false });
    await herdr.submit(pane, 'MIT please');
    await live.viewShows('is done');

    expect(live.prompts()).toEqual([
      expect.stringContaining(goal),
      expect.stringMatching(/^\[advisor\].*Use JSON\.$/s),
      'go',
      expect.stringMatching(/^\[advisor\].*Do 1 and 2\.$/s),
      host === 'claude' ? 'run the linter' : expect.stringContaining('Lint it.'),
      'MIT please',
      "what's next",
    ]);
    expect(advisor.requests.filter((it) => !lacksSuggestion(it))).toHaveLength(7);
    // Only the transcript has the reply's Markdown.
    expect(advisor.requests[0].userText).toContain('**JSON**');
    const room = host === 'codex' ? /tokens of [\d,]+, so \d+% is left/ : /holds [\d,]+ tokens\. /;
    expect(advisor.requests[0].userText).toMatch(room);
    expect((await live.lead()).reason).toContain('then "Nothing is left."');
    expect(existsSync(join(scratch.project, 'injected'))).toBe(false);
    await until(() => !live.supervisor());
  });
});

test("the advisor that was chosen for a worker's pane leads it too, with the web", async () => {
  const { scratch, advisor, pane, until } = await useLiveLead(serverKinds[0], 'codex');
  await addClaude(scratch, advisor);
  scratch.configure('');
  await scratch.advisor(['herdr', 'pair', '--pane', pane, '--model', 'claude-sonnet-5']);
  await scratch.advisor(['lead', 'start', '--pane', pane, '--goal', 'A parser']);

  const { model, tools } = await until(() => advisor.requests[0]);
  expect(model).toBe('claude-sonnet-5');
  expect(tools).toContain('WebSearch');
});
