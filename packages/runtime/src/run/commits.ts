// Reads the kit's trailers from `git log`. Apart from repository.ts, because `status` bundles it.
import { asText } from '../system/git.js';

export interface LoggedCommit {
  commit: string;
  subject: string;
  trailers: Record<string, string[]>;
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
  return { commit, subject, trailers };
}

export const parseCommits = (listing: string): LoggedCommit[] =>
  listing.split('\0').filter(Boolean).map(loggedCommit);
