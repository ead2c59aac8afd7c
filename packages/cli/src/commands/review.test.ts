import { inOrder } from '@advisor-kit/testkit/models';
import { useModel, useScratch } from '@advisor-kit/testkit/vitest';
import { expect, test } from 'vitest';

const call = { id: 'c1', type: 'function', function: { name: 'sh', arguments: '{"run":"make"}' } };
const messages = [
  { role: 'system', content: 'Be brief.' },
  { role: 'user', content: 'An earlier task' },
  { role: 'assistant', content: 'An earlier answer' },
  { role: 'user', content: [{ type: 'text', text: 'Fix the café' }, { type: 'image_url' }] },
  { role: 'assistant', content: null, tool_calls: [call] },
  { role: 'tool', tool_call_id: 'c1', content: '2 tests failed' },
  { role: 'assistant', content: 'All done.' },
];
const json = JSON.stringify(messages, null, 2);

async function setUp(...lines) {
  const scratch = useScratch({ 'chat.json': json, 'pay.ts': 'let total = 0;\n' });
  const model = await useModel(inOrder(...lines));
  scratch.configure(`via: api\nmodel: reviewer\nbaseUrl: ${model.baseUrl}\n`);
  const run = (args, options?) => scratch.advisorJson(['review', 'run', ...args], options);
  return { scratch, model, run };
}
const transcript = ['--transcript', 'chat.json'];

test('a session holds a concern through a failed review, then delivers it', async () => {
  const failure = { error: { status: 500 } };
  const { scratch, run } = await setUp('[CONCERN] It leaks.', failure, '[CONCERN] it leaks');
  const inSession = () => run([...transcript, '--session', 's']);
  const held = { severity: 'concern', text: 'It leaks.', state: 'held' };
  expect(await inSession()).toMatchObject({
    exitCode: 0,
    json: { outcome: 'findings', notes: [held] },
  });
  expect(await inSession()).toMatchObject({
    exitCode: 1,
    json: { outcome: 'not_reviewed', notes: [held] },
  });
  expect((await scratch.advisor(['review', 'notes'])).stdout).toContain('It leaks.');
  expect((await inSession()).json.notes).toMatchObject([{ ...held, state: 'delivered' }]);
  expect((await run(transcript)).json.notes).toMatchObject([{ state: 'delivered' }]);
});

test('the last turn is sent the same, however the transcript was saved', async () => {
  const { scratch, model, run } = await setUp('{"notes": []}');
  const forms = [
    json,
    Buffer.from(`\ufeff${json.replaceAll('\n', '\r\n')}`, 'utf16le'),
    JSON.stringify({ model: 'worker', messages }),
    JSON.stringify([...messages, { role: 'user', content: 'Thanks' }]),
  ];
  for (const form of forms) {
    scratch.write({ 'chat.json': form });
    expect((await run(transcript)).json).toMatchObject({ outcome: 'clean', notes: [] });
  }
  const [prompt, ...others] = new Set(model.requests.map(({ userText }) => userText));
  expect(others).toEqual([]);
  expect(prompt).toMatch(/Fix the café[\s\S]*make[\s\S]*2 tests failed[\s\S]*All done/);
  expect(prompt).not.toContain('earlier');
});

test.each([
  ['[{"role": "user"', 'is not JSON'],
  ['[{"role": "user"}, 3]', 'item 2 has no "role"'],
  ['[{"role": "human"}, {"role": "assistant"}]', 'item 1 has no "role" among'],
  ['[]', 'no assistant message'],
])('the transcript %j is refused', async (content, cause) => {
  const { scratch, model, run } = await setUp();
  scratch.write({ 'chat.json': content });
  const { json, exitCode } = await run(transcript);
  expect([exitCode, json.error.message]).toEqual([2, expect.stringContaining(cause)]);
  expect(model.requests).toEqual([]);
});

test('a diff that is too large for its parts is refused by a gate, and else sends source first', async () => {
  const { scratch, model, run } = await setUp('{"notes": []}');
  scratch.configure(`via: api\nmodel: m\nbaseUrl: ${model.baseUrl}\nreview.partSize: 2000`);
  const bulk = Array.from({ length: 60 }, (_, at) => [`data/${at}.txt`, 'row\n'.repeat(300)]);
  scratch.write({ ...Object.fromEntries(bulk), 'pay.ts': 'let total = -1;\n' });
  expect(await run(['--diff', '--fail-on=blocker'])).toMatchObject({
    exitCode: 1,
    json: { outcome: 'not_reviewed', problem: { remedy: expect.stringContaining('--exclude') } },
  });
  expect(model.requests).toEqual([]);
  const { json } = await run(['--diff']);
  expect([json.outcome, json.omitted.length]).toEqual(['partial', 10]);
  const first = model.requests.find(({ userText }) => userText.includes('part 1 of'));
  expect(first.userText).toMatch(/against commit[\s\S]{0,400}total = -1/);
  expect(model.requests).toHaveLength(50);
});

test('what was never sent is not called clean', async () => {
  const { model, run } = await setUp();
  const stopped = { exitCode: 3, json: { outcome: 'not_reviewed' } };
  expect(await run(['--diff'])).toMatchObject(stopped);
  expect(await run(transcript, { env: { ADVISOR_NO_REVIEW: '1' } })).toMatchObject(stopped);
  expect((await run([])).exitCode).toBe(2);
  expect(model.requests).toEqual([]);
});

test('the built command reaches its endpoint through a proxy', async () => {
  const { scratch, model, run } = await setUp('{"notes": []}');
  // The scripted model stands in for the proxy, which is sent the endpoint's whole address.
  const env = { HTTP_PROXY: model.url, NO_PROXY: '' };
  scratch.configure('via: api\nmodel: m\nbaseUrl: http://model.invalid/v1\n');
  expect((await run(transcript, { env })).json.outcome).toBe('clean');
  expect(model.requests[0].headers.host).toBe('model.invalid');
});

test('a reviewer that never answers ends at the deadline', async () => {
  const { scratch, run } = await setUp({ hang: true });
  scratch.write({ '.advisor.yaml': 'review.timeoutSeconds: 1' });
  expect((await run(transcript)).json).toMatchObject({
    outcome: 'not_reviewed',
    problem: { code: 'timeout' },
  });
});

test('only the user turns review on, and sees its caps', async () => {
  const scratch = useScratch();
  const asAgent = { env: { CLAUDECODE: '1' } };
  expect((await scratch.advisor(['review', 'on'], asAgent)).exitCode).toBe(3);
  const { stdout, stderr } = await scratch.advisor(['review', 'on']);
  expect(stdout).toMatch(/150 calls.*\$10/);
  expect(stderr).toContain('advisor install');
  expect((await scratch.advisorJson(['review', 'test'])).json.error.code).toBe('no_conversation');
  const elsewhere = await scratch.advisor(['review', 'off'], { cwd: scratch.home });
  expect(elsewhere.stdout).toMatch(/already off here.\nIt is still on in .*advisor stop/);
  expect((await scratch.advisor(['review', 'off'], asAgent)).stdout).toBe('Review is off.');
});

test.each([
  [{ '.advisor.yaml': 'denyPaths: [pay.ts]' }, 'partial'],
  [{ 'hidden.ts': '// \0' }, 'partial'],
  [{ '.env': 'A=1', 'logo.png': 'a\0b', 'notes.txt': 'More' }, 'clean'],
])('a diff with %j is %s', async (files, outcome) => {
  const { scratch, run } = await setUp('{"notes": []}');
  scratch.write({ ...files, 'pay.ts': 'let total = -1;\n' });
  expect((await run(['--diff'])).json.outcome).toBe(outcome);
});
