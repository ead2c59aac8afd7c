import { serverKinds } from '@advisor-kit/herdr-stand-in';
import { createKit } from '@advisor-kit/runtime';
import { waitFor } from '@advisor-kit/testkit';
import { addClaude, addCodex } from '@advisor-kit/testkit/hosts';
import { eachTurn, shellStep } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { describe, expect, test } from 'vitest';
import { connect } from './connect.js';
import { deliver } from './deliver.js';
import { useHerdr } from './fixtures/live.js';
import { findAgent } from './panes.js';

const longDraft = `please rename the module ${'and every import of it '.repeat(10)}today`;
const awkward = `/clear **this** [link](https://example.invalid) 日本語\n${'- a row of the list\n'.repeat(70)}see @READ`;
const escalate = { sandbox_permissions: 'require_escalated', justification: 'May I?' };

function script(request) {
  const { userText, protocol } = request;
  const isClaude = protocol === 'messages';
  if (userText.endsWith('hang')) return { hang: true };
  if (userText.endsWith('limit')) return { usageLimit: { resetsAt: new Date(Date.now() + 7.2e6) } };
  if (userText.endsWith('approve')) return shellStep('touch x', isClaude ? {} : escalate)(request);
  if (!userText.endsWith('serve')) return 'Done.';
  const detach = isClaude ? { run_in_background: true } : { yield_time_ms: 300 };
  return eachTurn(shellStep('sleep 600', detach), 'Serving.')(request);
}

async function start(kind, host, columns, theme) {
  const scratch = useScratch();
  const model = await useModel(script);
  model.sideScript = ({ side }) => (side === 'suggestion' ? 'run the tests' : 'Title');
  if (host === 'codex') await addCodex(scratch, model, { config: `[tui]\ntheme = "${theme}"` });
  else {
    const env = { CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'true' };
    await addClaude(scratch, model, { login: 'subscription', settings: { env, theme } });
  }
  const live = await useHerdr(scratch, { kind, columns });
  const pane = await live.startAgent(host, 'worker');
  const herdr = await connect(createKit({ env: scratch.env }));
  const target = await findAgent(herdr, pane);

  async function shows(wanted) {
    let screen;
    const matches = async () => {
      ({ screen } = await target.look());
      return Object.entries(wanted).every(([key, value]) =>
        value instanceof RegExp ? value.test(screen[key] ?? '') : screen[key] === value,
      );
    };
    await waitFor(matches, { intervalMs: 250, timeoutMs: 60_000 }).catch(async () => {
      expect(screen, await live.read(pane)).toMatchObject(wanted);
    });
  }
  async function send(text, more = {}) {
    const message = { text, waitMs: 90_000, accept: ['interrupted'], ...more };
    const result = await deliver(herdr, target, message);
    expect(result, await live.read(pane)).toMatchObject({ outcome: 'delivered' });
  }
  return { model, shows, send, type: (text, ...keys) => live.type(pane, text, ...keys) };
}

describe.each(serverKinds)('on the %s server', (kind) => {
  test.each([
    ['claude', 44, 'light'],
    ['claude', 190, 'dark-ansi'],
    ['codex', 44, 'github'],
    ['codex', 190, 'ansi'],
  ])('%s is read at %i columns in the %s theme', async (host, columns, theme) => {
    const { model, shows, send, type } = await start(kind, host, columns, theme);
    await shows({ ready: true, draft: '', suggestion: null });
    await type(longDraft);
    await shows({ ready: false, state: 'idle', draft: longDraft });
    await type('', 'enter');
    await waitFor(() => model.requests.length === 1);

    await send(awkward);
    await waitFor(() => model.requests.length === 2);
    expect(model.requests[1].userText).toContain(`Message: ${awkward}`);
    if (host === 'claude') {
      await shows({ ready: true, draft: '', suggestion: 'run the tests' });
      await send('run the tests', { suggestion: true });
      await waitFor(() => model.requests.at(-1).userText === 'run the tests');
    }

    await send('now approve');
    await shows({ state: 'dialog', draft: null });
    await type('', 'esc');
    await shows({ state: 'interrupted', draft: '' });

    await send('now hang');
    await shows({ state: 'working', draft: '' });
    await send('steer and hang', { accept: ['working'] });
    await type('more');
    await shows({ state: 'working', draft: 'more' });
  });

  test.each(['claude', 'codex'])('%s shows background work and a usage limit', async (host) => {
    const { shows, send } = await start(kind, host, 70, host === 'codex' ? 'ansi' : 'dark');
    await send('now serve');
    await shows({ state: 'idle', background: /^1 / });
    await send('now limit');
    await shows({ state: 'usage_limit', ready: false, notice: /limit/ });
  });
});
