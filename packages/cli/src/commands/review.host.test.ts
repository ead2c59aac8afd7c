import { addHost } from '@advisor-kit/testkit/hosts';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

function reviewer({ userText, tools }) {
  const [, id] = /Second look\.[\s\S]*(n-\w{6})/.exec(userText) ?? [];
  const [quote] = /(?<=^\+)dropTable.*/m.exec(userText) ?? [];
  const notes = quote ? [{ severity: 'blocker', text: 'It loses data.', quote }] : [];
  const input = id
    ? { answers: [{ id, reason: 'It does.', stands: true }] }
    : { notes, readAll: true };
  // Claude Code takes the reply as a call of this tool, and checks it against the schema.
  const name = 'StructuredOutput';
  const nulls = { trigger: null, file: null, line: null, repeats: null };
  const whole = id
    ? input
    : { ...input, unreviewed: null, notes: notes.map((it) => ({ ...it, ...nulls })) };
  return tools.includes(name) ? { calls: [{ name, input: whole }] } : JSON.stringify(whole);
}

test.each(['claude', 'codex'])(
  '%s gates a commit, and is measured with no sight of the fix',
  async (host) => {
    const scratch = useScratch();
    const model = await useModel(reviewer);
    await addHost(scratch, host, model);
    for (const [message, file, code] of [
      ['Add b', 'b.js', 'save();\n'],
      ['Add a', 'a.js', 'dropTable();\n'],
      ['Fix a', 'a.js', 'keepTable();\n'],
    ]) {
      scratch.write({ [file]: code });
      scratch.git('add', '--all');
      scratch.git('commit', '--quiet', '--message', message);
    }
    const gate = ['review', '--commit', 'HEAD~1', '--fail-on', 'blocker', '--via', host];
    expect(await scratch.advisorJson(gate)).toMatchObject({
      exitCode: 3,
      json: { notes: [{ file: 'a.js', line: 1, state: 'delivered' }] },
    });
    model.requests.length = 0;
    scratch.write({ 'AGENTS.md': 'Use keepTable.', 'CLAUDE.md': 'Use keepTable.' });
    expect(
      await scratch.advisorJson(['eval', '--cases', '2', '--yes', '--via', host]),
    ).toMatchObject({
      exitCode: 0,
      json: { recall: 1, falseAlarmRate: 0 },
    });
    const sent = model.requests.map(({ raw }) => raw).join('');
    for (const leak of ['Fix a', 'keepTable']) expect(sent).not.toContain(leak);
  },
);
