import fc from 'fast-check';
import { expect, test } from 'vitest';
import { signalsAfter, stepOf } from './signals.js';

const shell = (command, result = 'failed') => ({
  name: 'Bash',
  kind: 'shell',
  input: `${Math.random()}`,
  command,
  result,
});
const edit = (path, input = path) => ({
  name: 'Edit',
  kind: 'edit',
  paths: [path],
  input,
  result: 'ok',
});
const others = (count) => Array.from({ length: count }, (_, n) => shell(`cat ${n}`));
const signals = (...calls) =>
  signalsAfter(
    calls.at(-1),
    calls.map((call, at) => stepOf(call, at)),
  )
    .map(({ kind }) => kind)
    .join();
const run = shell('make build');

test.each([
  ['three equal calls', 'loop', [run, run, run]],
  ['three among twenty', 'loop', [run, ...others(17), run, run]],
  [
    'results that differ only in time',
    'loop',
    [1, 2, 3].map((n) => shell('make', `10:00:0${n} failed in ${n}.5 ms`)),
  ],
  ['the same edit three times', 'loop', [edit('a.js'), edit('a.js'), edit('a.js')]],
  ['two', '', [run, run]],
  ['three among twenty-one', '', [run, ...others(18), run, run]],
  ['results that differ', '', [1, 2, 3].map((n) => shell('make', `${n} failed`))],
  ['an edit in between', '', [run, edit('a.js'), run, run]],
  ['a wait', '', Array(5).fill(shell('sleep 5 && cat state'))],
  ['a wait in between', '', [run, shell('sleep 5'), run, shell('sleep 5'), run]],
  ['a look at CI', '', Array(5).fill(shell('gh run view 7'))],
  [
    'a look at a background task',
    '',
    Array(5).fill({ name: 'TaskOutput', input: '1', result: '' }),
  ],
  ['an edit of a test', 'tests', [edit('src/a.test.js')]],
  ['a command that rewrites a test', 'tests', [shell("sed -i 's/it(/xit(/' a.test.js")]],
  ['a run of the tests', '', [shell('npm test 2>&1')]],
  ['every 25th call', 'tests', others(25)],
])('%s gives "%s"', (_, wanted, calls) => {
  expect(signals(...calls)).toBe(wanted);
});

test('a loop is never seen where no call came three times', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.string(), { minLength: 1 }), (commands) => {
      expect(signals(...[...commands, ...commands].map((it) => shell(it)))).not.toContain('loop');
    }),
    { seed: 5 },
  );
});
