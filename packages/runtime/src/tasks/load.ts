// Reads the user's sources: files, folders, standard input and GitHub's issues.
import { stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { badInput, failed, oneLine, stoppedByRule } from '@advisor-kit/core';
import { parse } from 'jsonc-parser';
import { decodeText, readStdin, readUserFile } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { projectRoot, realPath } from '../system/project.js';
import { resolveFileArgument } from '../workspace/files.js';
import type { Reading } from './entry.js';
import { readText } from './formats.js';
import { isPath, maxTasks } from './task.js';
import { joinSources, type TaskList } from './task-list.js';

export type { TaskList };

/** A tracker's file holds all that was ever closed. */
const maxBytes = { markdown: 1_000_000, data: 20_000_000 };
const ghTimeoutMs = 120_000;

async function askGitHub(kit: Kit, query: string): Promise<string> {
  if (kit.workspace) {
    const message = "A tool call may not use the user's GitHub log-in.";
    throw stoppedByRule('user_only', message, 'Save the issues as a JSON file, and name that.');
  }
  const { runProcess } = await import('../system/process.js');
  const fields = 'number,title,body,author,state,url';
  const args = ['issue', 'list', '--search', query, '--limit', `${maxTasks + 1}`, '--json', fields];
  const result = await runProcess(kit, 'gh', args, {
    timeoutMs: ghTimeoutMs,
    maxOutput: maxBytes.data,
  });
  if (result.exitCode === 0) return result.stdout;
  if (result.ending === 'not_started') {
    const remedy = 'Install it from https://cli.github.com, and run `gh auth login`.';
    throw badInput('not_installed', "gh:QUERY needs GitHub's `gh`, which is not on PATH.", remedy);
  }
  throw failed(
    'gh_failed',
    `\`gh issue list\` failed: ${oneLine(result.stderr, 500) || result.ending}`,
    'Check `gh auth status`, and that this repository has a remote on GitHub.',
  );
}

async function readPipe(kit: Kit): Promise<string> {
  const bytes = await readStdin(kit, maxBytes.data);
  if (bytes) return decodeText(bytes, 'Standard input');
  throw badInput('no_tasks', '--tasks - reads a pipe, and there is none.', 'Pipe a list in.');
}

/** Task Master notes the tag in use beside its `tasks` folder. */
async function currentTagFor(path: string): Promise<string | undefined> {
  if (basename(path) !== 'tasks.json') return undefined;
  const state = await readUserFile(join(path, '../../state.json'), maxBytes.markdown);
  const tag: unknown = parse(state ?? '')?.currentTag;
  return typeof tag === 'string' ? tag : undefined;
}

async function readSource(kit: Kit, source: string): Promise<Reading> {
  if (source === '-') return readText(await readPipe(kit), 'Standard input');
  if (!isPath(source)) return readText(await askGitHub(kit, source.slice(3)), source);
  if ((await stat(source)).isDirectory()) return (await import('./folder.js')).readFolder(source);
  const limit = /\.json[lc]?$/i.test(source) ? maxBytes.data : maxBytes.markdown;
  return readText((await readUserFile(source, limit)) ?? '', source, await currentTagFor(source));
}

/** A source that lists nothing is refused, so that a file caught in a save cannot end the work. */
export async function loadTasks(kit: Kit, given: readonly string[]): Promise<TaskList> {
  const names = given.map((it) => (isPath(it) ? resolveFileArgument(kit, it) : it));
  const sources = [];
  for (const name of new Set(await Promise.all(names))) {
    sources.push({ name, ...(await readSource(kit, name)) });
  }
  return joinSources(sources, realPath(projectRoot(kit.cwd)));
}
