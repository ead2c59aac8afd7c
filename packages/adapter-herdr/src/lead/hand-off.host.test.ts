import { serverKinds } from '@advisor-kit/herdr-stand-in';
import { trustCodexHooks } from '@advisor-kit/testkit/hosts';
import { eachTurn, inOrder, mcpStep, shellStep } from '@advisor-kit/testkit/models';
import { describe, expect, test } from 'vitest';
import { useLiveLead } from './fixtures/live-lead.js';
import { isReview, verdict } from './fixtures/verdicts.js';

const note = 'Name the magic number.';

describe.each(serverKinds)('on the %s server', (kind) => {
  test.each(['claude', 'codex'])('%s hands off, with hooks and review on', async (host) => {
    async function prepare(scratch) {
      await scratch.advisor(['install', host === 'codex' ? host : 'claude-code', '--yes']);
      if (host === 'codex') await trustCodexHooks(scratch);
      await scratch.advisor(['review', 'on']);
    }
    const args = host === 'codex' ? ['-s', 'workspace-write'] : ['--allowedTools', 'Bash'];
    const live = await useLiveLead(kind, host, { prepare, args });
    const { scratch, worker, advisor, herdr, pane, until } = live;
    const handOff =
      host === 'codex'
        ? mcpStep('advisor-kit', 'lead_start', { pane, goal: 'A parser' })
        : shellStep('advisor lead start --pane "$HERDR_PANE_ID" --goal "A parser"');
    const first = eachTurn(handOff, 'I wrote the parser, and handed off.');
    const hang = { hang: true };
    worker.script = (request) => (request.userText === 'Write it' ? first(request) : hang);
    const hasNote = async () => (await scratch.advisor(['review', 'notes'])).stdout.includes(note);
    const decide = inOrder(async () => (await until(hasNote)) && verdict('doubt', 'Test it.'));
    const notes = JSON.stringify({ notes: [{ severity: 'nit', text: note }] });
    advisor.script = (request) => (isReview(request) ? notes : decide(request));
    scratch.write({ 'parser.js': 'export const size = 42;\n' });

    await herdr.submit(pane, 'Write it');
    await until(async () => (await live.lead())?.turns === 1 && live.prompts().length > 1);
    const { id: view } = await live.viewShows('The worker is working.');
    expect(live.prompts()).toEqual(['Write it', expect.stringContaining('Test it.')]);
    expect(worker.requests.at(-1).allText.split(note)).toHaveLength(2);
    expect(advisor.requests.map(isReview).sort()).toEqual([false, true]);

    await herdr.type(pane, '', 'esc');
    await live.viewShows('You interrupted the worker.');
    await herdr.type(view, '', 's');
    await live.viewShows('Stop the lead?');
    await herdr.type(view, '', 'y');
    await live.viewShows('is stopped');
    expect(live.prompts()).toHaveLength(2);
  });
});
