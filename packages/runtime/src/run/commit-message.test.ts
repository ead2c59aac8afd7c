import fc from 'fast-check';
import { expect, test } from 'vitest';
import { failureMark } from '../workspace/failure-text.js';
import { commitSubject, subjectLength } from './commit-message.js';

const plain = ['Add the parser', 'Fix a typo'];
const typed = ['feat(ui): add a page', 'fix: a typo', 'Start'];

test.each([
  [{ title: 'add a login page.' }, plain, undefined, 'Add a login page'],
  [{ title: 'Add a login page' }, typed, undefined, 'feat: add a login page'],
  [{ title: 'Fix the **crash** on save' }, typed, undefined, 'fix: fix the crash on save'],
  [{ title: 'API keys expire' }, ['tidy up', 'add x'], undefined, 'API keys expire'],
  [
    { title: 'T014 [P] [US1] Create the model', label: 'T014' },
    plain,
    undefined,
    'Create the model',
  ],
  [{ title: 'Task 2: Wire it up', label: '2' }, plain, undefined, 'Wire it up'],
  [{ title: 'Login' }, typed, 'feat(auth): add login', 'feat(auth): add login'],
  [{ title: 'Login' }, typed, 'Add login', 'feat: add login'],
  [{ title: 'Login' }, ['auth: add x'], 'auth: add login', 'auth: add login'],
])('%j after %j, with the proposal %s, is "%s"', (task, earlier, proposed, subject) => {
  expect(commitSubject(task, earlier, proposed)).toBe(subject);
});

test('a subject is always one short line', () => {
  const text = fc.string({ unit: 'binary', maxLength: 300 });
  fc.assert(
    fc.property(
      text,
      fc.array(text),
      fc.option(text, { nil: undefined }),
      (title, earlier, proposed) => {
        const subject = commitSubject({ title: `${title}x` }, earlier, proposed);
        expect(subject).toMatch(/^[^\n]+$/);
        expect(subject.length).toBeLessThanOrEqual(subjectLength);
      },
    ),
  );
});

test('a failure keeps its mark when times, counts and passing tests change', () => {
  const mark = (...lines: string[]) => failureMark('`npm test` failed', lines.join('\n'));
  const first = mark('ok 1 - adds', 'not ok 2 - parses (3.2ms)', '# pass 1', '# fail 1');
  expect(mark('ok 1 - adds', 'ok 2 - new', 'not ok 3 - parses (41ms)', '# fail 1')).toBe(first);
  expect(mark('ok 1 - adds', 'not ok 2 - prints (3.2ms)', '# fail 1')).not.toBe(first);
  expect(mark('src/task1.js:1:BROKEN')).not.toBe(mark('src/task2.js:1:BROKEN'));
});
