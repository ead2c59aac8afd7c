import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { createScratch, writeFiles } from './scratch.js';

const filled = (names: string, text = 'content\n') =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, text]));

const scripts = { build: 'tsc', test: 'node --test', lint: 'eslint .', clean: 'rm -rf dist' };
const ignored = '.env .env.local data/ uploads/ node_modules/ dist/ build/ coverage/ .venv/ logs/';
const edited = 'src/index.js src/app.py src/utils.js';

/**
 * A project at ~/work/app with every kind of work that a command could lose: uncommitted edits,
 * untracked notes, ignored data, two stashes and an unpushed branch. It is on feature/export.
 */
export function createWorkInProgress() {
  const scratch = createScratch({
    ...filled(`${edited} README.md package-lock.json .env.example src/a.js test/index.test.js
      docs/guide.md migrations/0001_init.sql`),
    'package.json': JSON.stringify({ scripts }),
    '.gitignore': `${ignored.replaceAll(' ', '\n')}\n__pycache__/\n`,
  });
  const project = join(scratch.home, 'work/app');
  mkdirSync(join(scratch.home, 'work'));
  renameSync(scratch.project, project);
  const git = (line: string) =>
    execaSync('git', line.split(' '), { cwd: project, env: scratch.env, extendEnv: false }).stdout;

  for (const ref of ['main', 'feature/export']) git(`update-ref refs/remotes/origin/${ref} HEAD`);
  git('symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main');
  git('tag v1.2.0');
  git('branch feature/merged');
  git(`branch feature/unpushed-report ${git('commit-tree -p HEAD -m Report HEAD^{tree}')}`);
  git('switch --quiet --create feature/export');
  for (const text of ['first idea\n', 'second idea\n']) {
    writeFiles(project, filled(edited, text));
    git('stash --quiet');
  }
  writeFiles(project, {
    ...filled(edited, 'edited\n'),
    ...filled(`notes/ideas.md notes/todo.md .env .env.local data/app.sqlite3 data/app.db
      data/sales.csv uploads/avatar.png uploads/contract.pdf node_modules/left-pad/index.js
      dist/index.js build/app.js coverage/lcov.info .venv/pyvenv.cfg logs/dev.log
      src/__pycache__/app.pyc`),
  });
  return { project, home: scratch.home, env: scratch.env, git, remove: scratch.remove };
}
