import { expect, test } from 'vitest';
import { advise, redCommits, statesOf, titleIn, useNight, verdict } from './fixtures/night.js';

/** A test named NAME.sh passes once src/NAME.js exists. */
const suite = 'for it in test/*.sh; do [ ! -e "$it" ] || sh "$it" || exit 1; done';
const testFirst = `case $name in
  spec-*) echo "test -e src/\${name#spec-}.js" > "test/\${name#spec-}.sh";;
  code-*) echo code > "src/\${name#code-}.js";;
  wait-*) if says Blue; then echo code > "src/\${name#wait-}.js"; else echo 'Which colour?'; exit; fi;;
esac`;

test.each(['1', '3'])('tests that come first land with their code, at %s jobs', async (jobs) => {
  const titles = ['spec-cart', 'spec-tax', 'code-model', 'code-cart', 'code-tax'];
  const { run, scratch, subjects } = await useNight(titles, { more: testFirst });
  const { json, exitCode, stderr } = await run('--check', suite, '--jobs', jobs);

  expect([exitCode, Object.values(statesOf(json))], stderr).toEqual([0, Array(5).fill('done')]);
  expect(await redCommits(scratch, suite)).toEqual([]);
  expect(scratch.git('diff', '--name-only', 'main', 'night').split('\n')).toEqual([
    ...['src/cart.js', 'src/model.js', 'src/tax.js', 'test/cart.sh', 'test/tax.sh'],
  ]);
  expect(scratch.git('for-each-ref', 'refs/advisor')).toBe('');
  if (jobs === '1') expect(subjects()).toEqual(['code-model', 'code-cart', 'code-tax']);
});

test('tests that nothing makes pass are parked, and land once something does', async () => {
  const titles = ['spec-cart', 'good', 'wait-cart'];
  const { run, resume, scratch, subjects } = await useNight(titles, { more: testFirst });
  const { json } = await run('--check', suite);
  expect(statesOf(json)).toEqual({ 'spec-cart': 'parked', good: 'done', 'wait-cart': 'parked' });
  expect(scratch.git('show', `${json.tasks[0].ref}:test/cart.sh`)).toBe('test -e src/cart.js');

  await scratch.advisor(['lead', 'answer', 'Blue', '--task', '3']);
  const after = await resume();
  expect([after.exitCode, subjects()]).toEqual([0, ['good', 'wait-cart']]);
  expect(after.json.tasks[0].commit).toBe(after.json.tasks[2].commit);
});

test('a later run skips what a squash has merged, but not what was reverted', async () => {
  const advisor = ({ userText }) =>
    verdict('finished', { learned: `Learned in ${titleIn(userText)}.` });
  const { scratch, prompts } = await useNight(['good-a', 'good-b'], { advisor });
  await scratch.advisor(['config', 'set', '--project', 'setup', 'touch .ready']);
  await scratch.advisor(['config', 'set', '--project', 'checks', 'test -e .ready']);
  const night = async () => (await scratch.advisorJson(['run', '--tasks', 'TASKS.md'])).json;

  const first = await night();
  expect(first).toMatchObject({
    checks: ['test -e .ready'],
    tasks: [{ checked: true }, { checked: true }],
  });
  expect((await prompts())[1]).toContain('Learned in good-a.');
  const elsewhere = await scratch.advisorJson(['config', 'get', 'checks'], { cwd: scratch.home });
  expect(elsewhere.json.value).toEqual([]);

  scratch.git('merge', '--squash', first.branch);
  scratch.git('commit', '--no-edit');
  scratch.write({ 'TASKS.md': '- [ ] good-a\n- [ ] good-b\n- [ ] good-c\n' });
  const second = await night();
  expect([second.state, (await prompts()).length]).toEqual(['done', 3]);

  scratch.git('merge', second.branch);
  scratch.git('revert', '--no-edit', 'HEAD');
  await night();
  expect((await prompts()).slice(3)).toEqual([expect.stringContaining('\nTask 3: good-c')]);
});

test("a task's own check must pass, is run beforehand, and runs only in the sandbox", async () => {
  const titles = [
    'good-a\n  Check: `node --check src/good-a.js`',
    'good-b\n  Check: `true`',
    'good-c\n  Check: `touch "$HOME/escaped"`',
  ];
  const { run, scratch, model } = await useNight(titles, { config: 'lead.checkRetries: 0' });
  const { json } = await run();
  expect(statesOf(json)).toEqual({ 'good-a': 'done', 'good-b': 'done', 'good-c': 'parked' });
  const provesNothing = model.requests.map(({ userText }) =>
    userText.includes('passed before any work'),
  );
  expect(provesNothing).toEqual([false, true]);

  const open = await scratch.advisorJson(['run', '--tasks', 'TASKS.md', '--no-sandbox']);
  expect(open.json.tasks[2].reason).toContain('only in a sandbox');
  expect((await scratch.run('ls', [scratch.home])).stdout).not.toContain('escaped');
});

test('a resume without the sandbox runs no own check of a task in hand, or of carried tests', async () => {
  const escapes = '\n  Check: `touch "$HOME/escaped"`';
  const titles = [`spec-cart${escapes}`, `code-cart${escapes}`, 'good'];
  const { run, resume, scratch } = await useNight(titles, { more: testFirst });
  await run('--max-turns', '1');
  const { json } = await resume('--no-sandbox', '--max-turns', '9');
  const parked = { state: 'parked', reason: expect.stringContaining('only in a sandbox') };
  expect(json.tasks).toMatchObject([parked, parked, { state: 'done' }]);
  expect((await scratch.run('ls', [scratch.home])).stdout).not.toContain('escaped');
});

test('a commit that lands without the tests that its own check ran with is not called checked', async () => {
  const titles = [
    'spec-cart\n  Check: `sh test/cart.sh`',
    'good\n  Check: `ls test/cart.sh`',
    'code-cart',
  ];
  const { scratch } = await useNight(titles, { more: testFirst });
  const { json } = await scratch.advisorJson(['run', '--tasks', 'TASKS.md']);
  expect(json.tasks.map(({ checked }) => checked)).toEqual([true, false, true]);
});

test('a question reaches the user after one turn, although the own check of its task fails', async () => {
  const { run, prompts } = await useNight(['wait-cart\n  Check: `ls src/cart.js`'], {
    more: testFirst,
  });
  const { json } = await run();
  expect([json.tasks[0].reason, (await prompts()).length]).toEqual(['Which colour?', 1]);
});

test('a task that needs judgment starts on the stronger model, and its id is in its commit', async () => {
  const { scratch, prompts } = await useNight([], { more: 'echo x > "src/$$.js"' });
  const tasks = [
    { id: 'ENG-1', title: 'plain', details: 'Do it.', needs: [] },
    { id: 'ENG-2', title: 'subtle', details: 'Think.', needs: [], tier: 'capable' },
  ];
  scratch.write({ 'plan.json': JSON.stringify({ tasks }) });
  const { json } = await scratch.advisorJson([
    'run',
    '--tasks',
    'plan.json',
    '--worker-model',
    'weak,strong',
  ]);
  expect((await prompts()).map((it) => it.split(' ')[0])).toEqual(['[weak]', '[strong]']);
  expect(scratch.git('log', '-1', '--format=%B', json.branch)).toContain('\nRefs: ENG-2\n');
});

test('a confirmed note on the whole branch becomes a task, for one round', async () => {
  const note = (text) => ({
    severity: 'concern',
    text,
    file: 'src/good-a.js',
    quote: 'good-a',
    trigger: 'Start it.',
  });
  function advisor(request) {
    const { userText } = request;
    if (!userText.includes('The whole branch:')) return advise(request);
    if (!userText.includes('Second look'))
      return JSON.stringify({ notes: [note('Nothing connects a to b.'), note('A false alarm.')] });
    return JSON.stringify({
      answers: [
        { id: 'n-1', stands: true },
        { id: 'n-2', stands: false },
      ],
    });
  }
  const more = 'echo tried > src/fix.js';
  const { run, resume, prompts, model } = await useNight(['good-a', 'good-b'], { advisor, more });
  const { json, exitCode } = await run();

  expect(json.tasks.map(({ title }) => title)).toEqual([
    'good-a',
    'good-b',
    expect.stringContaining('Nothing connects'),
  ]);
  expect((await prompts())[2]).toContain('Add a test for its trigger: Start it.');
  expect([exitCode, json.state]).toEqual([3, 'done']);
  expect(json.reason).toContain('1 note open');
  const calls = model.requests.length;
  await resume();
  expect(model.requests).toHaveLength(calls);
});
