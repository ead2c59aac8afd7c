import { serverKinds } from '@advisor-kit/herdr-stand-in';
import { installHermes } from '@advisor-kit/testkit/hosts';
import { beforeAll, expect, test } from 'vitest';
import { useLiveLead } from './fixtures/live-lead.js';
import { replyIn, verdict } from './fixtures/verdicts.js';

beforeAll(async () => void (await installHermes()));

// Under 64 columns Hermes draws no rule under its box.
test.each(
  serverKinds.flatMap((kind) => [
    [kind, 100],
    [kind, 60],
  ]),
)(
  'Hermes gets a report and is led to the stop, on the %s server at %i columns',
  async (kind, columns) => {
    const prepare = (scratch) => scratch.advisor(['install', 'hermes', '--yes']);
    const live = await useLiveLead(kind, 'hermes', { columns, prepare });
    const { scratch, worker, advisor, herdr, pane, until } = live;
    const replies = [
      [/herdr peer/, 'Thank you. Should the parser read JSON or YAML?'],
      [/Use JSON/, "It reads JSON. Say go and I'll add tests."],
    ];
    worker.script = ({ userText }) =>
      replies.find(([prompt]) => prompt.test(userText))?.[1] ?? 'Nothing is left.';
    advisor.script = (request) => {
      if (replyIn(request).includes('YAML')) return verdict('answer', 'Use JSON.');
      return replyIn(request).includes('Say go')
        ? verdict('trigger', 'go')
        : verdict('nothing_left');
    };
    await herdr.submit(pane, '/advisor off');
    await herdr.waitFor(pane, 'Review is off.');

    const peer = (await herdr.call('workspace.create', { cwd: scratch.project })).root_pane.pane_id;
    const report = Array.from({ length: 8 }, (_, at) => `Finding ${at}`).join('\n');
    const flags = ['--from', peer, '--to', pane, '--task', 'parser', '--kind', 'report'];
    const sent = await scratch.advisorJson(['herdr', 'send', report, ...flags]);
    expect(sent.json.error, await herdr.read(pane)).toBeUndefined();
    await herdr.waitFor(pane, 'YAML');

    await scratch.advisor(['lead', 'start', '--pane', pane, '--goal', 'A parser']);
    await until(async () => (await live.lead()).state !== 'leading');
    expect(await live.lead(), await herdr.read(pane)).toMatchObject({
      state: 'done',
      reason: expect.stringContaining('Nothing is left'),
    });
    expect(live.prompts()).toEqual([
      expect.stringContaining(report),
      expect.stringMatching(/^\[advisor\].*Use JSON\.$/s),
      'go',
      "what's next",
    ]);
    expect(advisor.requests).toHaveLength(4);
    expect(/% is left/.test(advisor.requests[0].userText)).toBe(columns === 100);
  },
);
