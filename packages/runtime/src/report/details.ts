// What only the page shows of a run's task: its diff, its requirements and its checks' output.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describeError, keepEnds, oneLine } from '@advisor-kit/core';
import { type Attempt, type CheckRun, logFolder } from '../run/state.js';
import type { RunTaskView } from '../run/view.js';
import { unlessMissing } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { loadSettings } from '../system/settings.js';
import { changesOfCommits } from '../workspace/change.js';
import type { Omission } from '../workspace/changed-files.js';
import { errorPart } from '../workspace/failure-text.js';
import { showChange } from '../workspace/show-change.js';

/** `patch` is redacted, and holds the files that `paths` names. `failure` says why there is none. */
export interface TaskDiff {
  patch: string;
  paths: string[];
  omitted: Omission[];
  failure?: string;
}

export interface LivePage {
  /** The ids of the tasks that the reader has opened. */
  open: string[];
  /** By commit, those that were read for the last look. */
  diffs: Map<string, TaskDiff>;
}

/** A page shows the diffs of this many tasks, with this many characters each and in all. */
const diffLimits = { tasks: 100, perTask: 80_000, total: 2_000_000 };
/** Characters of output in a saved page, for one run of the checks and in all. */
const outputLimits = { perRun: 100_000, total: 2_000_000 };
const errorLines = 30;

const notShown = (failure: string): TaskDiff => ({ patch: '', paths: [], omitted: [], failure });
const noRoom = notShown('The page has no room for it.');

/** As an advisor would be shown them. */
async function readDiffs(kit: Kit, commits: string[], known = new Map<string, TaskDiff>()) {
  for (const commit of known.keys()) if (!commits.includes(commit)) known.delete(commit);
  const wanted = commits.slice(0, diffLimits.tasks).filter((commit) => !known.has(commit));
  if (wanted.length === 0) return known;
  try {
    const changes = await changesOfCommits(kit, await loadSettings({ ...kit, warn() {} }), wanted);
    let room = diffLimits.total;
    for (const commit of wanted) {
      if (room < diffLimits.perTask) break;
      const change = changes.get(commit);
      const { patch, paths, omitted, failure }: TaskDiff = change
        ? await showChange(kit, change, diffLimits.perTask)
        : notShown('Git no longer has its commit.');
      room -= patch.length;
      known.set(commit, { patch, paths, omitted, failure });
    }
    return known;
  } catch (error) {
    kit.signal.throwIfAborted();
    const failure = notShown(oneLine(describeError(error), 400));
    return new Map([...known, ...wanted.map((commit) => [commit, failure] as const)]);
  }
}

export interface TaskDetail {
  description: string;
  criteria: string[];
  requirements: Attempt['requirements'];
  decisions: Attempt['decisions'];
  checks: (CheckRun & { output?: string })[];
  diff?: TaskDiff;
}

/** What is stored with a task, and so has not been redacted. */
export const detailOf = ({
  details,
  criteria,
  requirements = [],
  attempts,
}: RunTaskView): TaskDetail => ({
  description: details,
  criteria,
  requirements,
  decisions: attempts.flatMap(({ decisions }) => decisions),
  checks: attempts.flatMap(({ checks }) => checks),
});

interface Listed {
  work?: { commit?: string; ref?: string };
  detail?: TaskDetail;
}

/** To each task that has its detail. `refs` are those that git still has of the run. */
export async function addDiffsAndOutput(
  kit: Kit,
  run: string,
  tasks: Listed[],
  refs: Map<string, string>,
  live?: LivePage,
): Promise<void> {
  const shown = tasks.filter(({ detail }) => detail);
  const commitOf = ({ work }: Listed) => work?.commit ?? refs.get(work?.ref ?? '');
  const commits = [...new Set(shown.flatMap((task) => commitOf(task) ?? []))];
  const diffs = await readDiffs(kit, commits, live?.diffs);
  let room = outputLimits.total;

  /** A log was redacted when it was written. */
  async function outputOf(log: string) {
    const output = await unlessMissing(readFile(join(logFolder(kit, run), log), 'utf8'));
    if (live || !output) return output;
    if (output.length <= Math.min(room, outputLimits.perRun)) {
      room -= output.length;
      return output;
    }
    const part = keepEnds(errorPart(output, errorLines), 4000);
    return `[Only a part is saved here. \`advisor ui\` shows all of it.]\n${part}`;
  }

  for (const task of shown) {
    const { detail } = task;
    const commit = commitOf(task);
    if (detail && commit) detail.diff = diffs.get(commit) ?? noRoom;
    for (const check of detail?.checks ?? [])
      check.output = check.log && (await outputOf(check.log));
  }
}
