// Turns what a command may reach into the shell script that runs it so: Landlock on Linux, and
// Seatbelt on macOS.
import { dirname } from 'node:path';
import { shellWord } from '@advisor-kit/core';
import { pathWithin } from './project.js';

/** Real paths. Everything else can be read, and not written. */
export interface Policy {
  writable: string[];
  /** Unreadable, but for what is `writable` or `readable` inside. */
  hidden: string[];
  readable: string[];
}

export const isWithinAny = (folders: readonly string[], path: string): boolean =>
  folders.some((folder) => pathWithin(folder, path) !== undefined);

const foldersAbove = (path: string): string[] =>
  path === dirname(path) ? [] : [...foldersAbove(dirname(path)), dirname(path)];

const words = (paths: readonly string[]) => paths.map(shellWord).join(' ');

/**
 * Landlock only grants, so a folder is hidden by granting its siblings, and those of each folder
 * above it. Links are left out, since the launcher would follow one into the hidden folder.
 *
 * A sibling may vanish before the launcher opens it, and then the list is made again. The
 * launcher's messages are caught apart from the command's, so the command never runs twice.
 */
export function landlockScript(launcher: string, { writable, hidden, readable }: Policy): string {
  const above = [...new Set(hidden.flatMap(foldersAbove))].filter((it) => !isWithinAny(hidden, it));
  const entries = above
    .map((folder) => shellWord(folder.replace(/\/?$/, '/')))
    .map((folder) => `${folder}* ${folder}.*`);
  const skipped = [...hidden, ...above].map(shellWord).join('|');
  const grants = [
    ...readable.flatMap((path) => ['--ro', path]),
    ...writable.flatMap((path) => ['--rw', path]),
  ];
  return `IFS='
'
for advisor_try in 1 2 3 4 5 6 7 8 9 10; do
  set +f
  advisor_siblings=$(for entry in ${entries.join(' ')}; do
    case $entry in ${skipped}|*/.|*/..|*"$IFS"*) continue ;; esac
    [ ! -L "$entry" ] && { [ -d "$entry" ] || [ -f "$entry" ]; } && printf '%s\\n' --ro "$entry"
  done)
  set -f
  { advisor_said=$(${shellWord(launcher)} $advisor_siblings ${words(grants)} -- \\
    /bin/sh -c 'exec 2>&9 8>&- 9>&-; exec "$@"' sh "$@" 2>&1 >&8); } 8>&1 9>&2
  advisor_code=$?
  case $advisor_said in *'cannot open rule path'*) ;; *) break ;; esac
done
case $advisor_said in '' | *'partial enforcement'*) ;; *) echo "$advisor_said" >&2 ;; esac
exit $advisor_code`;
}

/** Written from the documentation of `sandbox-exec`, where the last rule that matches decides. */
export function seatbeltScript({ writable, hidden, readable }: Policy): string {
  const rule = (action: string, paths: string[]) =>
    paths.map((path) => `(${action} (subpath ${JSON.stringify(path)}))`);
  const profile = [
    '(version 1)',
    '(allow default)',
    '(deny file-write*)',
    '(allow file-write* (regex #"^/dev/(fd/|ttys|dtracehelper)"))',
    ...rule('allow file-write*', writable),
    // Only the data, because resolving a path inside looks at each folder on the way.
    ...rule('deny file-read-data', hidden),
    ...rule('allow file-read-data', [...writable, ...readable]),
  ];
  return `exec /usr/bin/sandbox-exec -p ${shellWord(profile.join('\n'))} "$@"`;
}
