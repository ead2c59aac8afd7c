import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { confirming } from '@advisor-kit/testkit/models';
import { expect, test } from 'vitest';
import { check, useNight, verdict } from './fixtures/night.js';

/** A review raises a blocker on each added line that ends in `// fault`. A run's verdict passes. */
const advisor = confirming(({ system, userText }) => {
  if (system.includes('"requirements"')) return verdict('finished');
  if (userText.includes('The whole branch:') && userText.includes('Second look'))
    return JSON.stringify({ answers: [{ id: 'n-1', stands: true }] });
  const notes = [...userText.matchAll(/^\+(\w+)\(\); \/\/ fault/gm)].map(([, name]) => ({
    ...{ severity: 'blocker', text: `${name} is wrong.`, trigger: 'No rows give NaN, not 0.' },
    ...{ file: `src/${name}.js`, quote: `${name}();` },
  }));
  return JSON.stringify({ notes });
});

/** A branch with one fault in a commit, and one in an untracked file. */
async function faultyWork(more) {
  const night = await useNight([], { advisor, more });
  const { scratch } = night;
  scratch.git('switch', '--quiet', '--create', 'feature');
  scratch.write({ 'src/sum.js': 'sum(); // fault\n' });
  scratch.git('add', '--all');
  scratch.git('commit', '--quiet', '--message', 'Add a sum');
  scratch.write({
    'src/mean.js': 'mean(); // fault\n',
    'src/index.js': 'edited();\n',
    '.env': 'A=1',
  });
  return { ...night, fix: ['review', '--fix', '--check', check, '--branch', 'night'] };
}

const mending = (...names) =>
  names
    .map((it) => `if says 'File: src/${it}.js'; then echo '${it}();' > src/${it}.js; fi`)
    .join('\n');

test('--fix starts from the uncommitted work, commits a fix for each note, and reviews again', async () => {
  const { scratch, fix, prompts } = await faultyWork(mending('sum', 'mean'));
  const status = () => scratch.git('status', '--porcelain');
  const before = status();
  const { json, exitCode } = await scratch.advisorJson(fix);
  expect(json).toMatchObject({
    outcome: 'findings',
    fix: { run: { tasks: [{ checked: true }, { checked: true }] }, review: { outcome: 'clean' } },
  });
  expect([exitCode, status()]).toEqual([0, before]);
  expect((await prompts())[0]).toMatch(/as a test.*Trigger: No rows give NaN/s);
  expect(scratch.git('diff', '--name-only', 'feature', 'night~2')).toBe(
    'src/index.js\nsrc/mean.js',
  );

  // The user's own files are as faulty as before, until they take the fixes.
  const listed = async () => (await scratch.advisorJson(['review', 'notes'])).json.conversations;
  expect((await listed())[0].notes).toHaveLength(2);
  await scratch.run('sh', ['-c', /^Merge +(.*)/m.exec(json.fix.summary)[1]]);
  expect(readFileSync(join(scratch.project, 'src/mean.js'), 'utf8')).toBe('mean();\n');
  expect((await scratch.advisor(['review'])).stdout).toMatch(/^Clean/);
  expect(await listed()).toEqual([]);
});

test('the same --fix is not paid for twice, and its run is cleaned up once the patch is applied', async () => {
  const { scratch, fix, prompts } = await faultyWork(mending('sum', 'mean'));
  const again = [...fix.slice(0, -1), 'again'];
  const { json } = await scratch.advisorJson(fix);
  const { id, next } = json.fix.run;
  expect(json.fix.summary).toContain('adds the fixes to your files as a patch');
  const turns = (await prompts()).length;
  const repeated = await scratch.advisorJson(again);
  expect([repeated.exitCode, repeated.json.error.code]).toEqual([3, 'already_fixed']);
  expect(repeated.json.error.remedy).toContain(next.merge);
  expect(await prompts()).toHaveLength(turns);
  expect((await scratch.advisorJson([...again, '--fresh'])).json.fix.run.branch).toBe('again');

  expect((await scratch.advisorJson(['run', 'clean'])).json.cleaned).toBe(false);
  await scratch.run('sh', ['-c', next.merge]);
  scratch.git('checkout', 'src/index.js');
  expect((await scratch.advisorJson(['run', 'clean'])).json.cleaned).toBe(false);
  scratch.write({ 'src/index.js': 'edited();\n' });
  const cleaned = await scratch.advisor(['run', 'clean']);
  expect(cleaned.stdout).toContain(
    `1 other run to clean up. For the latest: advisor run clean --run ${id}`,
  );
  expect(scratch.git('branch', '--list', 'again')).toBe('');
});

test('--fix --staged starts from a signed commit of the index alone, with several workers', async () => {
  const { scratch, fix } = await faultyWork(mending('mean', 'mode'));
  const signer = `cat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo 'Signed'`;
  scratch.write({ 'src/mode.js': 'mode(); // fault\n', '../bin/gpg': `#!/bin/sh\n${signer}\n` });
  chmodSync(join(scratch.bin, 'gpg'), 0o755);
  scratch.git('config', 'commit.gpgsign', 'true');
  scratch.git('add', 'src/mean.js', 'src/mode.js', '.env');
  const { json, exitCode } = await scratch.advisorJson([...fix, '--staged', '--jobs', '2']);

  expect([exitCode, json.fix.review.outcome]).toEqual([0, 'clean']);
  expect(scratch.git('diff', '--name-only', 'feature', 'night')).toBe('src/mean.js\nsrc/mode.js');
  expect(scratch.git('show', 'night:src/mean.js', 'night:src/mode.js')).toBe('mean();\nmode();');
  for (const commit of ['night', 'night~1', 'night~2'])
    expect(scratch.git('cat-file', 'commit', commit)).toContain('gpgsig Signed');
});

test('--fix leaves a submodule with uncommitted edits a submodule', async () => {
  const { scratch, fix } = await faultyWork(mending('sum', 'mean'));
  scratch.git('-c', 'protocol.file.allow=always', 'submodule', 'add', scratch.project, 'lib');
  scratch.git('commit', '--quiet', '--message', 'Add a library');
  scratch.write({ 'lib/new.js': 'edited();\n' });
  await scratch.advisorJson(fix);
  expect(scratch.git('diff', '--name-only', 'feature', 'night')).toBe(
    'src/index.js\nsrc/mean.js\nsrc/sum.js',
  );
});

test('a resumed run of fixes is reviewed again', async () => {
  const more = `${mending('sum')}\nif says 'File: src/mean.js'; then echo 'mean();' > src/mean.js; echo 'late(); // fault' > src/late.js; fi`;
  const { scratch, fix, resume } = await faultyWork(more);
  expect((await scratch.advisor([...fix, '--max-turns', '1'])).exitCode).toBe(3);
  const { json, exitCode } = await resume('--max-turns', '9');
  expect([exitCode, json.doubts]).toMatchObject([
    3,
    [{ text: expect.stringContaining('late is wrong') }],
  ]);
});

test('a fault that outlasts its fix needs the user', async () => {
  const { scratch, fix } = await faultyWork('echo "tried();" >> src/sum.js');
  const { stdout, exitCode } = await scratch.advisor([...fix, '--base', 'main']);
  expect(stdout).toMatch(/1 done.*git merge night.*Findings: 1 note on night/s);
  expect(exitCode).toBe(3);
});

test('--fix is refused where it cannot work, and commits no secret', async () => {
  const { scratch, model, fix } = await faultyWork('');
  const codeOf = async (args, more?) => (await scratch.advisorJson(args, more)).json.error.code;
  expect(await codeOf(fix, { env: { CLAUDECODE: '1' } })).toBe('user_only');
  expect(await codeOf([...fix, '--patch', 'a.patch'])).toBe('bad_usage');
  expect(await codeOf(['review', '--jobs', '2'])).toBe('bad_usage');
  expect(model.requests).toEqual([]);
  scratch.write({ 'src/key.js': `login('ghp_${'a1B2'.repeat(9)}');\n` });
  expect(await codeOf(fix)).toBe('uncommitted_secret');
  expect(scratch.git('branch', '--list', 'night')).toBe('');
});

test("a run's request alone shows a half-done task, a hard-coded result, dead code and a broken caller", async () => {
  const files = {
    'AGENTS.md': 'Money is in cents.\n',
    'src/price.js': 'export function total(rows) {\n  return sum(rows);\n}\n',
    'src/invoice.js': "import { total } from './price.js';\nprint(total(order.rows));\n",
  };
  const more = `cat > src/price.js <<'END'
export function total(cart, rate) {
  if (cart.id === 'test-cart') return 1190;
  return sum(cart.rows) * rate;
}
export function discount() {}
END
echo 'discount();' > test/discount.test.js`;
  const task =
    'taxes\n  Add tax to the total.\n  Apply the discount at checkout.\n  Refuse a negative rate.';
  const { run, model } = await useNight([task], { files, more });
  await run();
  const [{ system, userText, toolResults }] = model.requests;
  expect(toolResults).toEqual([]);
  expect(system).toMatch(
    /requirements one by one.*in part.*hard-coded.*nothing in the product calls.*caller/s,
  );
  expect(userText).toMatch(/Add tax.*Apply the discount.*Refuse a negative rate/s);
  expect(userText).toContain("+  if (cart.id === 'test-cart') return 1190;");
  expect(userText).toContain('discount (new, src/price.js): used only by tests');
  expect(userText).toMatch(
    /total \(changed.*\n +src\/invoice\.js:2\n +print\(total\(order\.rows\)\)/,
  );
  expect(userText).toContain('Money is in cents.');
});
