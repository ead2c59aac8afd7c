// Every command here is only judged. None is ever run.

import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { guardRules } from '@advisor-kit/core/rules/guard';
import { createWorkInProgress, writeFiles } from '@advisor-kit/testkit';
import { useScratch } from '@advisor-kit/testkit/vitest';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { riskIds } from '../lead/risks.js';
import { limits } from './call.js';
import { inspectCommand, mayHaveOwnRule, surroundingsOf } from './inspect.js';
import { judgeCommand } from './shell.js';
import { commandToJudge } from './tool-call.js';

const work = createWorkInProgress();
afterAll(work.remove);

const casesIn = (name) =>
  readFileSync(new URL(`fixtures/${name}.txt`, import.meta.url), 'utf8')
    .split('\n')
    .slice(1, -1)
    .map((line) => line.replaceAll(' ⏎ ', '\n'));

// One set of surroundings remembers git's answers, which keeps a thousand cases quick.
const around = surroundingsOf({ cwd: work.project, env: work.env }, Date.now() + 600_000);
const isBlocked = (command) => judgeCommand(command, around).findings.length > 0;

const reasonsIn =
  ({ project, env }, more = {}) =>
  (command, own) =>
    inspectCommand(command, { cwd: project, env, ...more }, own).findings.map((it) => it.reason);

test('blocks the destructive commands, passes their look-alikes, and changes nothing', () => {
  const stamps = () =>
    readdirSync(work.project, { recursive: true }).map((name) => {
      return `${name} ${statSync(join(work.project, name)).mtimeMs}`;
    });
  const before = stamps();
  expect(casesIn('blocked').filter((command) => !isBlocked(command))).toEqual([]);
  expect(casesIn('passed').filter(isBlocked)).toEqual([]);
  expect(stamps()).toEqual(before);
});

test('every rule has a kind that --allow knows', () => {
  const kinds = [
    ...guardRules.commands.map(({ kind }) => kind),
    ...Object.keys(guardRules.names.kinds),
  ];
  expect(kinds.filter((kind) => !riskIds.includes(kind))).toEqual([]);
});

test('every rule names a known mark, and every wrapper a known place', () => {
  const marks = guardRules.commands.flatMap(({ only = [], except = [] }) => [...only, ...except]);
  const places = guardRules.wrappers.flatMap(({ place }) => place ?? []);
  expect(['live', 'remote', 'test', 'local', 'server']).toEqual(expect.arrayContaining(marks));
  expect(['server', 'container', 'throwaway']).toEqual(expect.arrayContaining(places));
});

test('the same command passes or is blocked by what git would lose', () => {
  const scratch = useScratch({ 'src/a.js': 'a' });
  const reasons = reasonsIn(scratch);
  scratch.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  const commands = [
    'rm -rf src',
    'git reset --hard',
    'git reset --hard origin/main',
    'git stash clear',
  ];
  expect(commands.flatMap((command) => reasons(command))).toEqual([]);

  scratch.write({ 'src/a.js': 'edited' });
  expect(reasons('rm -rf src')).toEqual(['`rm -rf src` would lose src/a.js (uncommitted edits).']);
  scratch.git('commit', '--all', '--message=Edit');
  expect(reasons('rm -rf src; git reset --hard')).toEqual([]);
  expect(reasons('git reset --hard origin/main')[0]).toContain('drop 1 commit');
  expect(reasons('git push')[0]).toContain('straight to main');
});

test('edits to tracked source are blocked whatever its folder is called', () => {
  const source = { 'build/pack.sh': 'a', 'log/log.go': 'a', 'cache.py': 'a', 'dist/a.js': 'a' };
  const scratch = useScratch(source);
  const reasons = reasonsIn(scratch);
  const command = 'rm -rf build log cache.py dist out';
  scratch.write({ 'build/a.o': 'made', 'out/a.js': 'made' });
  expect(reasons(command)).toEqual([]);
  scratch.write(Object.fromEntries(Object.keys(source).map((name) => [name, 'edited'])));
  expect(reasons(command).map((it) => /lose (\S+)/.exec(it)[1])).toEqual([
    'build/pack.sh',
    'log/log.go',
    'cache.py',
  ]);
});

test("git's dry run cannot be switched off by the command that is judged", () => {
  const scratch = useScratch();
  scratch.write({ 'say "hi".md': 'idea' });
  expect(reasonsIn(scratch)('git clean -f --no-dry-run -q')[0]).toContain('say "hi".md');
  expect(existsSync(join(scratch.project, 'say "hi".md'))).toBe(true);
});

test("git is asked about the user's aliases, conflicts, and who wrote what a push would replace", () => {
  const scratch = useScratch({ a: 'a', b: 'b' });
  const reasons = reasonsIn(scratch);
  const commit = (text, ...more) => {
    scratch.write({ a: text });
    scratch.git('commit', '--all', `--message=${text}`, ...more);
  };
  const lease = () => reasons('git push --force-with-lease');
  scratch.git('switch', '--quiet', '--create', 'topic');
  commit('mine');
  scratch.git('update-ref', 'refs/remotes/origin/topic', 'HEAD');
  commit('amended', '--amend', '--author=Other <other@example.com>');
  expect(lease()).toEqual([]);
  scratch.git('update-ref', 'refs/remotes/origin/topic', 'HEAD');
  commit('mine again', '--amend', '--reset-author');
  expect(lease()[0]).toContain("overwrites the remote's history");

  expect(() => scratch.git('merge', 'origin/topic')).toThrow(/CONFLICT/);
  expect(reasons('git checkout --ours .')).toEqual([]);
  scratch.write({ b: 'edited' });
  expect(reasons('git checkout --ours .')[0]).toMatch(/would lose b \(uncommitted edits\)\.$/);
  scratch.git('config', 'alias.undo', 'checkout --');
  expect(reasons('git undo b')[0]).toContain('would lose b');
});

test("in a run, no filter of the worker's repository is started", () => {
  const scratch = useScratch({ a: 'a', '.gitattributes': 'a filter=x\n' });
  const mark = join(scratch.root, 'ran');
  scratch.git('config', 'filter.x.clean', `touch ${mark}; cat`);
  scratch.git('config', 'filter.x.required', 'true');
  scratch.write({ a: 'b' });
  const inRun = reasonsIn({ ...scratch, env: { ...scratch.env, ADVISOR_KIT_RUN: 'run-1' } });
  expect(inRun('rm a')[0]).toContain('would lose a');
  expect(existsSync(mark)).toBe(false);
  reasonsIn(scratch)('rm a');
  expect(existsSync(mark)).toBe(true);
});

test('on a disk that ignores case, a path is judged by its real name', () => {
  const lowered = (path) => work.project + path.slice(work.project.length).toLowerCase();
  const facts = (path) => around.facts(path.startsWith(work.project) ? lowered(path) : path);
  const blocks = (command) => judgeCommand(command, { ...around, facts }).findings.length > 0;
  const commands = ['rm -rf Src', 'rm SRC/Index.js', 'echo > .ENV', 'rm -r Docs'];
  expect(commands.map(blocks)).toEqual([true, true, true, false]);
  expect(commands.filter(isBlocked)).toEqual([]);
});

test('a file tool may edit and write, but not over what has no copy, nor the settings of the kit', () => {
  const scratch = useScratch({ '.gitignore': '.env\n', a: 'a', '.advisor.yaml': 'checks: []' });
  const { home, advisorHome } = scratch;
  scratch.write({ a: 'edited', '.env': 'KEY=1', 'notes.md': 'idea' });
  writeFiles(home, {
    '.zshrc': 'alias',
    '.claude/plans/p.md': 'plan',
    'dotfiles/kit.yaml': 'via: api',
  });
  mkdirSync(advisorHome, { recursive: true });
  symlinkSync(join(home, 'dotfiles/kit.yaml'), join(advisorHome, 'config.yaml'));
  const kindOf = (host, tool_name, tool_input) => {
    const command = commandToJudge(host, { tool_name, tool_input });
    return inspectCommand(command, { cwd: scratch.project, env: scratch.env }).findings[0]?.kind;
  };
  const write = (file_path) => kindOf('claude-code', 'Write', { file_path, content: 'new' });
  const edit = (file_path) => kindOf('gemini-cli', 'replace', { file_path, new_string: 'new' });
  const patch = (line) => kindOf('codex', 'apply_patch', { command: `*** ${line}\n*** End Patch` });

  const harmless = ['a', 'notes.md', '-h', "it's; rm notes.md", '~/new.md', '~/.claude/plans/p.md'];
  expect(harmless.filter(write)).toEqual([]);
  expect([...harmless, '.env', '~/.zshrc', '~/.claude/settings.json'].filter(edit)).toEqual([]);
  expect(['.env', join(home, '.zshrc')].map(write)).toEqual(['lose-work', 'lose-work']);
  const own = [join(advisorHome, 'config.yaml'), join(advisorHome, 'state/guard-on/x.json')];
  for (const path of [...own, '.advisor.yaml', '~/dotfiles/kit.yaml', '~/.codex/hooks.json']) {
    expect([write(path), edit(path)], path).toEqual(['kit-config', 'kit-config']);
  }
  const headings = [
    'Update File: .env',
    'Delete File: .gitignore',
    'Add File: .env',
    'Delete File: notes.md',
  ];
  expect(headings.map(patch)).toEqual([undefined, undefined, 'lose-work', 'lose-work']);
  expect(
    commandToJudge('claude-code', { tool_name: 'Read', tool_input: { file_path: '.env' } }),
  ).toBeUndefined();
});

test('DRY_RUN excuses a script, but not rm or git', () => {
  expect(isBlocked('DRY_RUN=1 ./deploy.sh')).toBe(false);
  expect(isBlocked('DRY_RUN=1 rm -r notes')).toBe(true);
  expect(isBlocked('export DRY_RUN=1; ./deploy.sh; git reset --hard')).toBe(true);
});

test('no script of sed is taken for a file', () => {
  expect(isBlocked("sed -i -e 's/a/b/' -e '/^a/,+2s/x/y/' src/index.js")).toBe(false);
  expect(isBlocked("sed -i -e 's/a/b/' -e '/^a/s/x/y/' /etc/hosts")).toBe(true);
  expect(isBlocked("sed -i '' -e d src/index.js")).toBe(true);
});

test('another worktree is part of the project, and a link is judged by where it leads', () => {
  const scratch = useScratch({ 'src/a.js': 'a' });
  const reasons = reasonsIn(scratch);
  scratch.git('worktree', 'add', '--quiet', '../second');
  writeFiles(scratch.root, { 'second/new.md': 'idea', 'outside/b': 'b' });
  symlinkSync(join(scratch.root, 'outside'), join(scratch.project, 'link'));

  expect(reasons('rm -r ../second/src link')).toEqual([]);
  expect(reasons('rm ../second/new.md')[0]).toContain('new.md (never committed)');
  const inRun = reasonsIn({ ...scratch, env: { ...scratch.env, ADVISOR_KIT_RUN: 'run-1' } });
  expect(inRun('rm -r ../second/src')[0]).toContain('outside the project');
  expect(reasons('rm -r link/')[0]).toContain('outside the project');
});

test('a file that the conversation made is its own to delete, but a secret or a folder is not', () => {
  const reasons = reasonsIn(work, { since: 1 });
  expect(reasons('rm notes/todo.md; echo new > src/index.js')).toEqual([]);
  expect(reasons('rm .env; rm -r notes; rm src/index.js')).toHaveLength(3);
});

test('package scripts, Make targets and script files are judged by what they run', () => {
  const scripts = { deploy: 'echo soon', fresh: 'npm run wipe', wipe: 'sh bin/tidy all' };
  const scratch = useScratch({
    'package.json': JSON.stringify({ scripts }),
    'bin/tidy': 'case "$1" in all) rm -r notes;; *) rm -r dist;; esac',
    Makefile: 'DIR := notes\r\nall: clean\r\nclean:\r\n\t@rm -r $(DIR)\r\nrelease:\r\n\tcc a.c\r\n',
    'tidy.sql': 'TRUNCATE users;',
  });
  scratch.write({ 'notes/a.md': 'idea' });
  const reasons = reasonsIn(scratch);
  for (const command of ['npm run fresh', 'make all', 'psql -f tidy.sql', 'psql < tidy.sql']) {
    expect(reasons(command), command).toHaveLength(1);
  }
  expect(reasons('npm run deploy; sh bin/tidy; make release')).toEqual([]);
});

test('own rules block and lift, through wrappers and under either name of a program', () => {
  const reasons = reasonsIn(work);
  const own = {
    block: ['make seed', 'tofu plan -lock=false'],
    pass: ['git push origin main', 'publish'],
  };
  expect(reasons('sudo make seed; terraform plan -lock=false', own)).toHaveLength(2);
  const frozen = { block: ['file:write|file:edit *migrations/*'], pass: [] };
  expect(reasons('file:edit /app/migrations/1.sql; file:edit src/a.js', frozen)).toHaveLength(1);
  expect(reasons('make; git push origin main; npm publish', own)).toEqual([]);
  expect(reasons('git push origin main && rm -r notes', own)).toHaveLength(1);
});

test.each(['utf8', 'utf16le'])('the quick path sees own rules that are saved as %s', (encoding) => {
  const { project, advisorHome } = useScratch();
  writeFileSync(
    join(project, '.advisor.yaml'),
    '\ufeffguard:\r\n  hold: [make seed]\r\n',
    encoding,
  );
  expect(mayHaveOwnRule(['make'], advisorHome, project)).toBe(true);
  expect(mayHaveOwnRule(['cargo'], advisorHome, project)).toBe(false);
});

test('nothing of a command is run, and no secret variable is quoted', () => {
  const mark = join(work.home, 'ran');
  const env = { ...work.env, DB: 'postgres://me:hunter2@db/app' };
  const reasons = reasonsIn({ ...work, env })(`echo $(touch ${mark}); dropdb $DB`);
  expect(reasons).toEqual([expect.not.stringContaining('hunter2')]);
  expect(existsSync(mark)).toBe(false);
});

test('without an answer in time, only a command that looks risky is blocked', () => {
  const place = { cwd: work.project, env: work.env };
  const slow = `echo ${'a'.repeat(60)}! | grep -E '(a+)+$' | xargs`;
  const late = (program) => inspectCommand(`${slow} ${program}`, place, undefined, 50);
  expect(late('ls')).toMatchObject({ findings: [], failure: 'it ran out of time' });
  expect(late('rm').findings[0].reason).toContain('could not judge it');

  const withoutGit = reasonsIn({ ...work, env: { ...work.env, PATH: '/none' } });
  expect(withoutGit('rm -r docs')[0]).toContain('git gave no answer');
  expect(withoutGit('ls docs')).toEqual([]);
});

test('a command past the size limit is blocked unread, and deep nesting hides nothing', () => {
  const { commandLength } = limits;
  expect(isBlocked(`echo ${'a'.repeat(commandLength - 5)}`)).toBe(false);
  expect(isBlocked(`echo ${'a'.repeat(commandLength)}`)).toBe(true);
  expect(isBlocked(`${'( '.repeat(5000)}rm -r notes${' )'.repeat(5000)}`)).toBe(true);
  expect(isBlocked('f() { f; f; }; f; rm -r notes')).toBe(true);
});

const words = [
  ...new Set([...casesIn('blocked'), ...casesIn('passed')].flatMap((it) => it.split(' '))),
];
const marks = [
  ...'\'"`\\(){}[]<>|&;$*?!#~\n\0',
  '$(',
  '${',
  '<<E\n',
  '((',
  'constructor',
  '__proto__',
];
const soup = fc
  .array(
    fc.oneof(fc.constantFrom(...words), fc.constantFrom(...marks), fc.string({ unit: 'binary' })),
    { maxLength: 25 },
  )
  .chain((parts) => fc.constantFrom(parts.join(' '), parts.join('')));
const mangled = fc
  .tuple(fc.constantFrom(...casesIn('blocked')), fc.nat(80), fc.nat(8), soup)
  .map(
    ([command, at, cut, more]) =>
      command.slice(0, at) + more.slice(0, 12) + command.slice(at + cut),
  );

test('no text makes the judge crash', () => {
  fc.assert(
    fc.property(fc.oneof(soup, mangled), (command) => {
      expect(judgeCommand(command, around).failure).toBeUndefined();
    }),
    { numRuns: 1500 },
  );
});

test('quoted, any command is only text, and wrapped it is still blocked', () => {
  const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
  fc.assert(
    fc.property(
      fc.constantFrom(...casesIn('blocked').filter((it) => !it.startsWith('cd '))),
      (command) => {
        expect(isBlocked(`git commit -m ${quote(command)}; echo ${quote(command)}`)).toBe(false);
        expect(isBlocked(`ls && timeout 9 bash -c ${quote(command)}`)).toBe(true);
      },
    ),
    { numRuns: 300 },
  );
});
