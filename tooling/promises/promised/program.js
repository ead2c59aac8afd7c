// Written against 0.1.0, where it passes. Never edit it to suit a later release.
import assert from 'node:assert/strict';
import { AdvisorError, exitCodes } from '@advisor-kit/core';
import * as lead from '@advisor-kit/core/lead';
import { findRisks } from '@advisor-kit/core/risks';
import { renderSkills } from '@advisor-kit/generator';
import { createKit } from '@advisor-kit/runtime';
import { readDaySpend, totalSpend } from '@advisor-kit/runtime/budget';
import { consult } from '@advisor-kit/runtime/consult';
import { advance, conversationFiles } from '@advisor-kit/runtime/dispatch';
import { collectDiff } from '@advisor-kit/runtime/evidence';
import { isOpen } from '@advisor-kit/runtime/gate';
import { readJournal } from '@advisor-kit/runtime/journal';
import { findLead, startLead, stopLead } from '@advisor-kit/runtime/lead';
import { gatherReport, toMarkdown } from '@advisor-kit/runtime/report';
import { reviewOnRequest } from '@advisor-kit/runtime/review';
import { loadSettings, requireSettingKey } from '@advisor-kit/runtime/settings';
import { readLastTurn } from '@advisor-kit/runtime/transcripts';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const kit = createKit();
const settings = await loadSettings(kit);

const diff = await collectDiff(kit, settings);
assert.deepEqual([diff.paths, diff.omitted], [['pay.js'], []]);
assert.match(diff.patch, /^\+const total = price \* 100;$/m);
assert.equal((await consult(kit, { question: 'Safe?', diff: true })).advice, 'Round it.');
assert.equal((await reviewOnRequest(kit, {})).outcome, 'clean');
assert.equal(totalSpend(await readDaySpend(kit)).tokens, 2000);
assert.ok((await readJournal(kit, { mode: 'consult' })).some(({ event }) => event === 'advice'));

// An error from the runtime is core's error, and a subclass does not claim it.
class OwnError extends AdvisorError {}
assert.throws(
  () => requireSettingKey('modle'),
  (error) =>
    error instanceof AdvisorError &&
    !(error instanceof OwnError) &&
    error.exitCode === exitCodes.badInput,
);

// A driver of one's own.
const conversation = { host: 'codex', session: 'one' };
writeFileSync('TASKS.md', '- [ ] Round the total\n- [x] Add the total\n');
await startLead(kit, { conversation, driver: { kind: 'hooks', record: {} }, goal: 'Pay', taskFile: 'TASKS.md' });
assert.equal((await findLead(kit, conversation)).goal, 'Pay');
assert.equal((await advance(kit, conversation, { driver: 'hooks' })).kind, 'wait');

// The pure decisions, on a step with a desk.
const [file] = conversationFiles(kit, conversation.session);
const desk = lead.deskSchema.parse(JSON.parse(readFileSync(file, 'utf8')).data);
const step = lead.withLead({ desk, now: new Date(), events: [] });
lead.promptWorker(step, findRisks, 'Go on.');
assert.match(lead.sendable(step.desk).text, /Round the total/);
assert.equal(lead.hasOutstanding(step), true);
lead.hold(step, { cause: 'my_own', reason: 'Lunch.' });
assert.deepEqual([desk.lead.state, lead.deskSchema.parse(desk).lead.hold.cause], ['held', 'my_own']);
assert.ok(step.events.length > 0);
assert.deepEqual(
  lead.parseTaskFile(readFileSync('TASKS.md', 'utf8')).map(({ title, ticked }) => [title, ticked]),
  [['Round the total', false], ['Add the total', true]],
);

assert.equal((await stopLead(kit, conversation)).state, 'stopped');
assert.match(toMarkdown(await gatherReport(kit)), /Round the total/);

const transcript = join(kit.home, 'transcript.jsonl');
const rows = [
  { type: 'user', uuid: 'u', message: { content: 'Go on.' } },
  { type: 'assistant', uuid: 'a', message: { content: 'Done.' } },
];
writeFileSync(transcript, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
assert.equal((await readLastTurn('claude-code', transcript)).turn.reply, 'Done.');

assert.equal(isOpen({ field: 'tool_name', oneOf: ['Bash'] }, { tool_name: 'Bash' }, kit.home), true);
assert.ok(renderSkills({ settings }).some(({ name }) => name === 'executor-advisor'));
console.log('All as in 0.1.0.');
