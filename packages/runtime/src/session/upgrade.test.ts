import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@advisor-kit/testkit';
import { confirming } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';
import { findLead } from '../lead/view.js';
import { runReviews } from '../review/queue.js';
import { turnReviewOn } from '../review/state.js';
import { conversationStatus } from '../review/status.js';
import { createKit } from '../system/kit.js';
import { advance } from './advance.js';
import { handle } from './handle.js';
import { claimMessage, settleMessage, takeNotices } from './outbox.js';

// Written by 0.1.0: task 1 finished, an unconfirmed concern not yet shown, and task 2 awaiting a verdict.
const left = join(import.meta.dirname, 'fixtures/left-by-0.1.0');
const conversation = { host: 'claude-code', session: 'one' };
const write = { name: 'Write', input: '{}', result: 'ok' };
const hooks = { driver: 'hooks' };

test('a lead that 0.1.0 left in mid-run goes on to its end, with its unconfirmed note', async () => {
  const tasks = '- [ ] Write the lexer\n- [ ] Write the parser\n- [ ] Write the docs\n';
  const scratch = useScratch({ 'TASKS.md': tasks });
  writeFiles(scratch.project, { 'lexer.js': 'export {};\n', 'parser.js': 'export {};\n' });
  const head = execFileSync('git', ['rev-parse', 'HEAD'], { cwd: scratch.project }).toString();
  let startedAt = 0;
  for (const name of readdirSync(left, { recursive: true }).filter((it) => it.endsWith('.json'))) {
    const text = readFileSync(join(left, name), 'utf8');
    startedAt ||= Date.parse(JSON.parse(text).data.lead?.startedAt);
    const moved = text.replaceAll('PROJECT', scratch.project).replace('START_COMMIT', head.trim());
    writeFiles(join(scratch.advisorHome, 'state'), { [name]: moved });
  }
  let isMended = false;
  const advisor = confirming(({ system, userText }) => {
    if (system.includes('nothing_left')) return '{"action": "finished", "reason": "Written."}';
    if (!userText.includes('The lexer drops') || isMended) return '{"notes": []}';
    const text = 'The lexer drops the last token.';
    return JSON.stringify({ notes: [{ severity: 'concern', text, file: 'lexer.js' }] });
  });
  const model = await useModel(advisor);
  scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}\n`);
  const behind = Date.now() - startedAt - 60_000;
  const now = () => new Date(Date.now() - behind);
  const kit = createKit({ env: scratch.env, cwd: scratch.project, now, warn: expect.fail });
  await turnReviewOn(kit);

  expect((await conversationStatus(kit, conversation)).notes).toMatchObject([{ state: 'held' }]);

  const sent = [];
  for (let next; sent.length < 5; ) {
    next = await advance(kit, conversation, hooks);
    if (next.kind !== 'deliver') break;
    const { id, text } = await claimMessage(kit, conversation, next.message.id);
    await settleMessage(kit, conversation, id, 'delivered');
    writeFiles(scratch.project, { [`docs-${sent.push(text)}.md`]: '# Docs\n' });
    isMended = true;
    const turn = { id, startedBy: 'host', prompt: text, reply: 'Done.', toolCalls: [write] };
    await handle(
      kit,
      conversation,
      { type: 'turn_ended', turn: { ...turn, ending: 'finished' } },
      hooks,
    );
    await runReviews(kit, conversation);
  }

  expect(await takeNotices(kit, conversation, hooks)).toContainEqual(
    expect.stringContaining('last token'),
  );
  expect(model.requests[0].userText).toContain('The parser is written.');
  expect(sent).toEqual([
    expect.stringMatching(/not finished yet.*last token/s),
    expect.stringContaining('Write the docs'),
  ]);
  expect(await findLead(kit, conversation)).toMatchObject({
    state: 'done',
    tasks: [1, 2, 3].map((id) => ({ id, state: 'finished', checked: true })),
  });
});
