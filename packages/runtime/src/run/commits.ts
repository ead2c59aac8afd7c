// The kit's trailers and the names of a run's refs. Apart from repository.ts, because `status` bundles it.
import { asText, type GitContext, runGit } from '../system/git.js';

/** One names the task within its run, and the other in any run of the same list. */
export const trailerNames = { task: 'Advisor-Task', key: 'Advisor-Key' };

/** Where a run keeps the commits that are not on its branch. */
export const refPrefixOf = (run: string): string => `refs/advisor/${run}/`;

export interface LoggedCommit {
  commit: string;
  subject: string;
  trailers: Record<string, string[]>;
  /** The commits that it says it reverts. */
  reverts: string[];
}

/** With `-z`, these flags give what `parseCommits` takes: oldest first, one character for each byte. */
export const commitFormat = ['--reverse', '--topo-order', '--format=%H%n%s%n%b'];

/** The whole message is searched, because a squash leaves trailers in its middle, indented. */
function loggedCommit(entry: string): LoggedCommit {
  const [commit = '', subject = '', ...body] = asText(entry).split('\n');
  const trailers: LoggedCommit['trailers'] = {};
  for (const line of body) {
    const [, name, value] = /^\s*(Advisor-[\w-]+): *(\S.*?)\s*$/.exec(line) ?? [];
    if (name && value) trailers[name] = [...(trailers[name] ?? []), value];
  }
  const reverts = body.flatMap((line) => /^This reverts commit (\w+)/.exec(line)?.[1] ?? []);
  return { commit, subject, trailers, reverts };
}

export const parseCommits = (listing: string): LoggedCommit[] =>
  listing.split('\0').filter(Boolean).map(loggedCommit);

/** Oldest first. Undefined where git cannot list them. */
export async function readCommits(context: GitContext, which: string[]) {
  const args = ['log', '--no-show-signature', '-z', ...commitFormat, ...which, '--'];
  const result = await runGit(context, args);
  return result.ok ? parseCommits(result.stdout.toString('latin1')) : undefined;
}

/** By a task's key, the commit in which an earlier run did it. One that was reverted does not count. */
export async function landedKeys(context: GitContext, upTo: string): Promise<Map<string, string>> {
  const search = ['--fixed-strings', `--grep=${trailerNames.key}:`, '--grep=This reverts commit'];
  const commits = (await readCommits(context, [...search, upTo])) ?? [];
  const landed = new Map<string, string>();
  const reverted = new Set<string>();
  // Newest first, so that a revert which was itself reverted undoes nothing.
  for (const { commit, trailers, reverts } of commits.reverse()) {
    if (reverted.has(commit)) continue;
    for (const id of reverts) reverted.add(id);
    for (const key of trailers[trailerNames.key] ?? [])
      if (!landed.has(key)) landed.set(key, commit);
  }
  return landed;
}
