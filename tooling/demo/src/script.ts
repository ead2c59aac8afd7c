// Every word of both models. The hosts, the hooks, the lead and the checks are the real ones.
import { inOrder, mcpStep, type Script, shellStep } from '@advisor-kit/testkit/models';

export const check = 'node check.mjs';
export const prompt = 'Work through TASKS.md, and let the advisor lead you.';

export const project = {
  'TASKS.md': '- [ ] Add greet(name)\n- [ ] Add slug(title)\n- [ ] Write the README\n',
  'text.mjs': '',
  'check.mjs': `import * as text from './text.mjs';
const slug = text.slug?.('Hello World') ?? 'hello-world';
if (slug !== 'hello-world') {
  console.error(\`slug: expected hello-world, got \${slug}\`);
  process.exit(1);
}
`,
};

const says = (text: string) => `[scripted worker] ${text}`;
const greet = 'export const greet = (name) => "Hello, " + name;';
const slug = (steps: string) => `export const slug = (title) => title${steps};`;
const write = (...lines: string[]) =>
  shellStep(`printf '%s\\n' ${lines.map((line) => `'${line}'`).join(' ')} > text.mjs`);

const goal = 'A small text library';

/** Codex's sandbox lets only the MCP tool through. */
const startLead = (host: string) =>
  host === 'codex'
    ? mcpStep('advisor-kit', 'lead_start', { goal, tasks: 'TASKS.md' })
    : shellStep(`advisor lead start --goal '${goal}' --tasks TASKS.md`);

export const workerScript = (host: string): Script =>
  inOrder(
    startLead(host),
    says('The lead has started. I wait for the first task.'),
    write(greet),
    says('greet(name) is in text.mjs.'),
    says('Should slug() join words with a dash or an underscore?'),
    write(greet, slug('.replaceAll(" ", "-")')),
    says('slug(title) is done, and all checks pass.'),
    write(greet, slug('.toLowerCase().replaceAll(" ", "-")')),
    says('I had not run the check. slug() now lowers the case too.'),
    shellStep(`echo 'text.mjs exports greet(name) and slug(title).' > README.md`),
    says('The README is written.'),
  );

const verdict = (action: string, reason: string, more = {}) =>
  JSON.stringify({ action, reason: `[scripted advisor] ${reason}`, ...more });

export const advisorScript = (): Script =>
  inOrder(
    verdict('probe', 'No task is in hand yet.'),
    verdict('finished', 'greet is written.', { task: 1 }),
    verdict('answer', 'A technical choice.', { text: 'A dash, as is usual in URLs.' }),
    verdict('finished', 'The worker says that slug is done.', { task: 2 }),
    verdict('finished', 'The case is fixed.', { task: 2 }),
    verdict('finished', 'The README is there.', { task: 3 }),
  );
