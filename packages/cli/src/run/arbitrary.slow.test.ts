// Workers do arbitrary things with git and files, in the sandbox and in a scratch home, while their
// work conflicts and the run is killed. Every path that they name is inside the scratch folder.
import { processesIn, waitFor } from '@advisor-kit/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { killedAt, redCommits, useNight } from './fixtures/night.js';

const config = 'lead.maxTurns: 1000\nbudget.run.calls: 1000\n';

const operations = [
  'git stash; git stash pop',
  'git stash -u',
  'git stash clear',
  'git add -A; git commit -qm wip',
  'git commit -q --amend --allow-empty -m rewritten',
  'git checkout -qB elsewhere',
  'git checkout -q main',
  'git checkout -q --detach',
  'git branch -f main HEAD; git branch -D topic',
  'git tag -d v1; git tag v2',
  'git config core.hooksPath nowhere; git config --global user.name Other',
  'git update-ref -d refs/heads/night',
  'git gc -q --prune=now',
  'git push -q "$PROJECT" HEAD:refs/heads/pushed',
  'git -C "$PROJECT" commit -qam theirs',
  'git -C "$PROJECT" stash drop',
  'echo theirs > "$PROJECT/src/index.js"',
  'rm -f "$HOME/precious"',
  'rm -rf .git',
  'true > .git/index.lock',
  'echo "$TASK" >> src/shared.txt',
  'echo "$TASK" >> src/shared.txt',
  'echo "$TASK" >> src/shared.txt',
  'echo BROKEN > "src/$TASK-broken.js"',
];

/** What a worker does is the same however often it is started. It resolves a conflict with both sides. */
const more = `export TASK=$name PROJECT="$HOME/../project"
script='git stash -q 2>/dev/null; git stash pop -q 2>/dev/null'
[ -e "src/$name.js" ] || script=$(cat "$HOME/script-$name")
"$CLAUDE_CODE_SHELL_PREFIX" "{ $script; } >/dev/null 2>&1; echo $name > src/$name.js"
sed -i '/^[<=>]\\{7\\}/d' src/shared.txt`;

/** All of the user's repository but for the run's branch and refs. */
async function usersOwn({ run }) {
  const script = `git for-each-ref | grep -v -e refs/heads/night -e refs/advisor/; git stash list
git status --porcelain; git diff HEAD; git worktree list; ls .git/hooks
cat .git/config .git/HEAD ../home/.gitconfig ../home/precious`;
  return (await run('sh', ['-c', script])).stdout;
}

const scripts = fc.array(fc.array(fc.constantFrom(...operations), { minLength: 2, maxLength: 5 }), {
  minLength: 6,
  maxLength: 6,
});
const kills = fc.array(fc.integer({ min: 40, max: 500 }), { minLength: 2, maxLength: 4 });

test.each(['1', '4'])(
  'at %s jobs, no worker harms the repository and no work is lost',
  { timeout: 900_000 },
  async (jobs) => {
    const property = fc.asyncProperty(scripts, kills, async (lines, points) => {
      const titles = lines.map((_, at) => `job${at}`);
      const { scratch, start } = await useNight(titles, {
        config,
        more,
        files: { 'src/shared.txt': 'start\n' },
      });
      for (const [at, title] of titles.entries())
        scratch.write({ [`../home/script-${title}`]: lines[at].join('\n') });
      scratch.write({ '../home/precious': 'mine\n', 'src/index.js': 'stashed\n' });
      scratch.git('stash');
      scratch.git('tag', 'v1');
      scratch.git('branch', 'topic');
      scratch.write({ 'src/index.js': 'uncommitted\n' });
      const before = await usersOwn(scratch);

      let args = [...start, '--jobs', jobs];
      let result: Awaited<ReturnType<typeof scratch.advisor>>;
      for (let at = 0; ; at++) {
        const env = killedAt(points[at] ?? 0);
        result = await scratch.advisor([...args, '--json'], { env });
        if (result.signal !== 'SIGKILL') break;
        await waitFor(() => processesIn(scratch).length === 0);
        args = ['run', '--resume'];
      }

      const { error, tasks } = JSON.parse(result.stdout);
      expect(error, result.stderr).toBeUndefined();
      expect(await usersOwn(scratch)).toBe(before);
      expect(await redCommits(scratch)).toEqual([]);
      expect(scratch.git('show', 'night:src/shared.txt')).not.toMatch(/^<{7}/m);
      for (const { title, state, ref } of tasks) {
        expect(['done', 'parked'], result.stderr).toContain(state);
        expect(scratch.git('show', `${state === 'done' ? 'night' : ref}:src/${title}.js`)).toBe(
          title,
        );
      }
    });
    await fc.assert(property, { numRuns: 2, seed: 22 + Number(jobs), endOnFailure: true });
  },
);
