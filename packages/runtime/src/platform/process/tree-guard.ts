import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { Env } from '../kit.js';

export interface TreeGuard {
  /** Added to the child's environment, so that descendants are found after they detach. */
  mark: Record<string, string>;
  watch(pid: number): void;
  /** Resolves when the child and its descendants are gone. */
  endTree(): Promise<void>;
}

// The guard sleeps on a pipe from its owner. The pipe closes however the owner ends, SIGKILL
// included, so one sweep serves every ending. A shell starts far faster than a second Node.
const guardScript = `
trap '' HUP INT TERM
mark=$1
read -r root || exit 0
read -r _
members() {
  ps -A -o pid= -o ppid= -o pgid= -o stat= | awk -v root="$root" '
    $4 !~ /Z/ { parent[$1] = $2; if ($3 == root) tree[$1] = 1 }
    END {
      do {
        grew = 0
        for (p in parent) if (!(p in tree) && (parent[p] in tree)) { tree[p] = 1; grew = 1 }
      } while (grew)
      for (p in tree) print p
    }'
  grep -ls "$mark=" /proc/[0-9]*/environ | cut -d/ -f3
}
for signal in TERM 0 0 0 0 0 0 0 0 0 KILL KILL KILL KILL KILL; do
  found=$(members)
  [ -n "$found" ] || break
  [ $signal = TERM ] && first=$found
  kill -s $signal $found
  sleep 0.1
done
kill -s KILL -- "-$root" $first
`;

const ended = (child: ReturnType<typeof spawn>) =>
  new Promise<void>((resolve) => child.on('exit', () => resolve()).on('error', () => resolve()));

function windowsGuard(): TreeGuard {
  let root: number | undefined;
  return {
    mark: {},
    watch(pid) {
      root = pid;
    },
    async endTree() {
      if (root === undefined) return;
      const args = ['/pid', String(root), '/T', '/F'];
      await ended(spawn('taskkill', args, { stdio: 'ignore', windowsHide: true }));
    },
  };
}

function killGroup(pid: number): void {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // The usual case: the guard has left nothing.
  }
}

/** Start it before the child, which must lead a process group of its own. */
export function startTreeGuard(env: Env): TreeGuard {
  if (process.platform === 'win32') return windowsGuard();
  // A name of its own for each tree, so that nested trees keep the outer mark.
  const name = `ADVISOR_KIT_TREE_${randomBytes(8).toString('hex')}`;
  const guard = spawn('/bin/sh', ['-c', guardScript, 'advisor-kit-guard', name], {
    cwd: '/',
    env: { HOME: env.HOME, PATH: `/usr/bin:/bin:${env.PATH ?? ''}` },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  const swept = ended(guard);
  guard.stdin.on('error', () => {});
  let root: number | undefined;
  return {
    mark: { [name]: '1' },
    watch(pid) {
      root = pid;
      guard.stdin.write(`${pid}\n`);
    },
    async endTree() {
      guard.stdin.end();
      await swept;
      if (root !== undefined) killGroup(root);
    },
  };
}
