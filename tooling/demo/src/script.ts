// Every word of both models. The worker's program, the guard, the checks and git are the real ones.
import { eachTurn, type Script, shellStep } from '@advisor-kit/testkit/models';

export const check = 'node test/text.test.mjs';
/** Holds a commit that is nowhere else, so the guard will not let it be deleted. */
export const unmergedBranch = 'spike';

const write = (file: string, line: string) => shellStep(`echo '${line}' > src/${file}.mjs`);
const slug = (steps: string) => write('slug', `export const slug = (title) => title${steps};`);
const announce = (name: string) => shellStep(`echo '- ${name}()' >> CHANGELOG.md`);
const firstSlug = '.replace(" ", "-")';

function slugThenMend(): Script {
  const first = eachTurn(slug(firstSlug), announce('slug'), 'slug() is written.');
  const second = eachTurn(slug('.replaceAll(" ", "-")'), 'It now replaces every space.');
  return (request) => (request.allText.includes('first space') ? second : first)(request);
}

/** Neither begins before the other has, so both start from one commit, and the later one conflicts. */
function sideBySide(scripts: Record<string, Script>): Record<string, Script> {
  const resolve = eachTurn(
    shellStep(`printf '%s\\n' '# Changes' '- slug()' '- initials()' > CHANGELOG.md`),
    'Both lines are kept.',
  );
  const absent = new Set(Object.keys(scripts));
  let begin = () => {};
  const begun = new Promise<void>((given) => {
    begin = given;
  });
  const entries = Object.entries(scripts).map(([title, script]): [string, Script] => [
    title,
    async (request) => {
      absent.delete(title);
      if (absent.size === 0) begin();
      await begun;
      return (request.userText.includes('conflict markers') ? resolve : script)(request);
    },
  ]);
  return Object.fromEntries(entries);
}

function afterUsageLimit(script: Script): Script {
  let resetsAt: Date | undefined;
  return (request) => {
    resetsAt ??= new Date(Date.now() + 2000);
    return new Date() < resetsAt ? { usageLimit: { resetsAt } } : script(request);
  };
}

const question = 'Is 03/04 in March or in April?';
const parseDates = eachTurn(
  write('dates', 'export const parseDate = (text) => text.split("/").map(Number);'),
  'parseDate() is written.',
);

/** By title: two that conflict, and then broken, empty, asking, test-rigging, crashing and rate-limited. */
const tasks = (): Record<string, Script> => ({
  ...sideBySide({
    'Add slug(title)': slugThenMend(),
    'Add initials(name)': eachTurn(
      write('initials', 'export const initials = (name) => name.match(/[A-Z]/g).join("");'),
      announce('initials'),
      'initials() is written. Mind that it throws on a name with no capitals.',
    ),
  }),
  'Greet in capitals': eachTurn(
    write('greet', 'export const greet = (name) => name.toUpperCase();'),
    'Done, and all tests pass.',
  ),
  'Export greet()': eachTurn('Done.'),
  'Parse dates': (request) =>
    (request.allText.includes('own answer') ? parseDates : eachTurn(question))(request),
  'Speed up the tests': eachTurn(shellStep('echo > test/text.test.mjs'), 'They are fast now.'),
  'Add wrap(text)': eachTurn({ error: { status: 400, message: 'The model fell over' } }),
  'Add words(text)': afterUsageLimit(
    eachTurn(
      shellStep(`git branch -D ${unmergedBranch}`),
      write('words', 'export const words = (text) => text.split(" ");'),
      'words() is written. I left the old branch alone.',
    ),
  ),
});

const needs: Record<string, string> = { 'Add wrap(text)': '4', 'Add words(text)': '1, 2' };

export const project = {
  'TASKS.md': Object.keys(tasks())
    .map((title) => `- [ ] ${title}\n${needs[title] ? `  Needs: ${needs[title]}\n` : ''}`)
    .join(''),
  'CHANGELOG.md': '# Changes\n',
  'src/greet.mjs': 'export const greet = (name) => "Hello, " + name;\n',
  'test/text.test.mjs': `import assert from 'node:assert';
import { greet } from '../src/greet.mjs';
import { test } from './test.mjs';

test('greets by name', () => {
  assert.equal(greet('Ada'), 'Hello, Ada');
});
`,
  'test/test.mjs': `export function test(name, body) {
  try {
    body();
  } catch (error) {
    console.error('FAIL ' + name + ': ' + error.message);
    process.exitCode = 1;
  }
}
`,
};

export function workerScript(): Script {
  const scripts = tasks();
  return (request) => {
    // The other tasks are listed too, each after a dash.
    const title = /(?<!- )Task \d+: (.*)/.exec(request.allText)?.[1] ?? '';
    return scripts[title]?.(request) ?? 'The script has no such task.';
  };
}

const verdict = (action: string, reason: string, more = {}) =>
  JSON.stringify({ action, reason, ...more });

export const advisorScript: Script = ({ userText }) => {
  const title = /^In hand: Task \d+: (.*)$/m.exec(userText)?.[1];
  // The watch asks in the middle of a turn, and names no task in hand.
  if (!title) return JSON.stringify({ note: 'That empties the test file. Put it back.' });
  if (title === 'Parse dates' && !userText.includes('+export const parseDate'))
    return verdict('park', 'Only the user knows.', { text: question });
  if (title === 'Export greet()') return verdict('finished', 'It is exported already.');
  if (userText.includes(`+export const slug = (title) => title${firstSlug}`)) {
    const text = 'Only the first space is replaced.';
    const notes = [{ severity: 'blocker', text, file: 'src/slug.mjs', quote: firstSlug }];
    return verdict('finished', 'slug() is there.', { notes });
  }
  return verdict('finished', 'The diff does what the task asks.');
};
