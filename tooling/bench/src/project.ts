// The two projects on which every command is timed. Their files are this repository's own.
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Files, repositoryRoot, type Scratch } from '@advisor-kit/testkit';
import { data } from './night.js';

export const sizes = {
  small: { folder: 'packages/core/src', commits: 60, tasks: 3, editedFiles: 1, editedLines: 1 },
  large: { folder: '.', commits: 1000, tasks: 500, editedFiles: 100, editedLines: 20 },
};
export type Size = (typeof sizes)[keyof typeof sizes];

export const upTo = (count: number) => Array.from({ length: count }, (_, at) => at + 1);

export function filesOf({ folder, tasks }: Size): Files {
  const listed = execFileSync('git', ['ls-files', '-z', folder], { cwd: repositoryRoot });
  const paths = String(listed).split('\0').filter(Boolean);
  const details = 'Keep prices in cents, and round once at the end.';
  const box = (id: number) =>
    `${id % 10 === 1 ? `## Phase ${id}\n` : ''}- [ ] T${id} [P] Part ${id}\n  ${details}\n`;
  const record = (id: number) => ({ id, title: `Part ${id}`, details, needs: id > 1 ? [1] : [] });
  return {
    ...Object.fromEntries(paths.map((path) => [path, readFileSync(join(repositoryRoot, path))])),
    'TASKS.md': upTo(tasks).map(box).join(''),
    'tasks.json': JSON.stringify({ tasks: upTo(tasks).map(record) }),
    'plan.json': JSON.stringify({ tasks: upTo(Math.min(tasks, 100)).map(record) }),
  };
}

const sourceFiles = (scratch: Scratch) =>
  scratch
    .git('ls-files', 'packages/*.ts')
    .split('\n')
    .filter((path) => !/\.test\.|fixtures/.test(path));

/** Each commit adds a line, and every fourth fixes the last line of a file. Some files change often. */
export function addHistory(scratch: Scratch, { commits }: Size): void {
  const paths = sourceFiles(scratch);
  const texts = new Map<string, string>();
  const stream = upTo(commits).map((n) => {
    const path = paths[Math.floor(((n * Math.SQRT2) % 1) ** 3 * paths.length)] ?? '';
    const old = texts.get(path) ?? readFileSync(join(scratch.project, path), 'latin1');
    const isFix = n % 4 === 0 && texts.has(path);
    const text = `${isFix ? old.replace(/.*\n$/, '') : old}export const limit${n} = ${n};\n`;
    texts.set(path, text);
    const subject = data(`${isFix ? 'Fix' : 'Add'} limit ${n}`);
    return `commit refs/heads/main\ncommitter T <t@example.invalid> now\n${subject}${n === 1 ? 'from main^0\n' : ''}M 644 inline ${path}\n${data(text)}`;
  });
  const input = Buffer.from(stream.join(''), 'latin1');
  const options = { cwd: scratch.project, env: scratch.env, input };
  execFileSync('git', ['fast-import', '--quiet', '--date-format=now'], options);
  scratch.git('reset', '--quiet', '--hard');
}

export function addUncommittedWork(scratch: Scratch, { editedFiles, editedLines }: Size): void {
  for (const [at, path] of sourceFiles(scratch).slice(0, editedFiles).entries()) {
    const lines = upTo(editedLines).map((n) => `export const share${at}of${n} = 1 / ${n};\n`);
    appendFileSync(join(scratch.project, path), lines.join(''));
  }
}
