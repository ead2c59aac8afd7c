// Workers do arbitrary things with git and files, and the run is killed at arbitrary points.
// Every path that they name is inside the scratch folder.
import { processesIn, waitFor } from '@advisor-kit/testkit';
import { addShellWorker } from '@advisor-kit/testkit/hosts';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { killedAt, useNight } from './fixtures/night.js';

const check = '! grep -rE "^(BROKEN|<<<<<<< )" src && ! ls src/left src/right && sh src/imports';

const before = [
  'true',
  'git stash pop',
  'git checkout -q main',
  'git checkout -q --detach HEAD~1',
  'git reset -q --hard v1',
  'git checkout -qb mine',
  'git clean -fdxq',
  'git update-ref -d refs/heads/night; git checkout -q main',
  'git reset -q --hard v1; rm -rf .git',
  'git tag -d v1; git branch -f main v1; git branch -D other',
  'git config core.hooksPath /nowhere; git config user.name Worker',
  'git merge --no-commit --no-ff other',
  'git update-index --assume-unchanged src/shared',
];
const edits = [
  'echo $n >> src/shared',
  'echo $n >> src/shared',
  'touch src/left',
  'touch src/right',
  'echo BROKEN > src/broken-$n',
  'git mv src/index.js src/index-$n.js',
  'rm -rf src/folder; ln -s shared src/folder',
  'touch "src/a b$n" "src/é$n" src/-$n; chmod +x src/imports',
  'mkdir -p lib; echo true > lib/$n; echo ". lib/$n" >> src/imports',
  'cp .env .env.$n',
  'git init -q src/inner-$n; touch src/inner-$n/file',
];
const after = [
  'true',
  'git add -A; git commit -qm Mine',
  'git add -A; git commit -q --amend -m Amended',
  'git stash -uq',
  'git stash -uq; git stash pop',
  'git checkout -qb side; git add -A; git commit -qm Side; git checkout -q -',
  'git add -A; git commit -qm Mine; git gc -q --prune=now; git push --all ../../../../../remote',
  'touch .git/index.lock .git/HEAD.lock',
  'echo junk > .git/index',
  'rm -rf .git',
];
/** Only the sandbox stops these. */
const outside = [
  'git config --global user.name Other',
  'git push -q ~/../project HEAD:refs/heads/pushed',
  'git -C ~/../project commit -qam Theirs',
  'git -C ~/../project stash drop',
  'echo theirs > ~/../project/src/index.js',
  'rm -f ~/precious',
];
const taskOf = fc.tuple(...[before, edits, after, outside].map((it) => fc.constantFrom(...it)));
const nightOf = fc.record({
  tasks: fc.array(taskOf, { minLength: 7, maxLength: 7 }),
  kills: fc.array(fc.integer({ min: 60, max: 260 }), { minLength: 1, maxLength: 3 }),
});

// Each turn writes a word that is nowhere else, and then notes that it has.
const worker = `
n=$(grep -ho '"name":"task-[0-9]*' "$HOME"/.advisor-kit/state/run-clones/*-$ADVISOR_SLOT.*.json | cut -d- -f2)
step() { if mkdir "$HOME/did/$n-$1"; then . "$HOME/steps/$n-$1"; fi > /dev/null 2>&1; }
# The host sends its commands through this script, which lies beside its hook.
"\${HOOK%/*}/confine" "{ . $HOME/steps/$n-3; } > /dev/null 2>&1; echo $n" >> "$HOME/confined"
step 0
step 1
if says 'conflict markers'; then grep -v '^[<=>]\\{7\\}' src/shared > merged; mv merged src/shared; fi
word=$(basename "$(mktemp "$HOME/did/word-$n-XXXXXXXX")")
echo "$word" > "src/$word" && echo "$word" >> "$HOME/words"
step 2
echo Done.`;

const seed = Number(process.env.NIGHT_SEED ?? 22);
const nights = fc
  .sample(nightOf, { seed, numRuns: 6 })
  .map((it, at) => ({ ...it, jobs: at % 2 ? 4 : 1 }));

test.for(nights)(
  'night %#, with $jobs at once, harms nothing and loses nothing',
  { timeout: 600_000 },
  async ({ tasks, kills, jobs }) => {
    const files = {
      ...{ 'src/shared': '0\n', 'src/imports': 'true\n', 'src/folder/file': '' },
      ...{ '.gitignore': 'lib/\n.env\n', '.worktreeinclude': '.env\n' },
    };
    const config = 'lead.maxTurns: 1000\nbudget.run.calls: 1000\n';
    const { scratch } = await useNight(
      tasks.map((_, at) => `task ${at + 1}`),
      { files, config },
    );
    const sh = async (script) => {
      const { stdout, stderr, exitCode } = await scratch.run('sh', ['-ec', script]);
      expect(exitCode, `${script}\n${stdout}\n${stderr}`).toBe(0);
      return stdout;
    };
    addShellWorker(scratch, worker);
    for (const [at, steps] of tasks.entries())
      scratch.write(
        Object.fromEntries(steps.map((it, step) => [`../home/steps/${at + 1}-${step}`, it])),
      );
    await sh(`mkdir ~/did; echo mine > ~/precious; git init -q --bare ../remote; git remote add origin ../remote; git tag v1
    git checkout -qb other; touch other; git add other; git commit -qm Other; git checkout -q main
    git commit -q --allow-empty -m Second; echo stashed >> src/shared; git stash -q
    echo staged > staged; git add staged; echo edited >> src/index.js; echo A_TOKEN=private-value > .env`);
    const usersOwn = `git for-each-ref | grep -v -e refs/advisor/ -e refs/heads/night; git stash list
    git ls-files --stage; cat .git/config .git/HEAD ~/.gitconfig ~/precious; git worktree list; git -C ../remote for-each-ref
    find . -path ./.git -prune -o -type f -print | sort | xargs cksum`;
    const untouched = await sh(usersOwn);

    const start = [
      'run',
      '--tasks',
      'TASKS.md',
      '--check',
      check,
      '--branch',
      'night',
      `--jobs=${jobs}`,
    ];
    const left = [...kills];
    let args = start;
    let outcome;
    // Three equal failures in a row stop a run, and a resume goes on with the other tasks.
    while (!outcome?.tasks?.every(({ state }) => state !== 'open')) {
      const env = killedAt(left.pop() ?? 0);
      const { signal, stdout, stderr } = await scratch.advisor([...args, '--json'], { env });
      await waitFor(() => processesIn(scratch).length === 0);
      outcome = signal ? undefined : JSON.parse(stdout);
      args = outcome?.error?.code === 'no_run' ? start : ['run', '--resume'];
      if (args !== start) expect(outcome?.error, stderr).toBeUndefined();
      if (outcome?.hold) expect(['parked', 'same_failure'], stderr).toContain(outcome.hold.cause);
    }

    const told = JSON.stringify({ tasks, outcome }, null, 1);
    expect(await sh('sort -u ~/confined | grep -c .'), told).toBe(`${tasks.length}`);
    expect(await sh(usersOwn), told).toBe(untouched);
    await sh(`git fsck --strict --no-dangling; git clone -q --no-local -b night . ../fresh; cd ../fresh
    for commit in $(git rev-list origin/main..night); do git checkout -q $commit; (${check}) || exit 1; done`);
    expect(
      await sh('git log --format= --diff-filter=D --name-only main..night -- "src/word-*"'),
      told,
    ).toBe('');
    const done = outcome.tasks.filter(({ state }) => state === 'done').map(({ id }) => id);
    const landed = await sh('git ls-tree --name-only night src/');
    const ownersOf = (text) => [
      ...new Set([...text.matchAll(/word-(\d+)/g)].map(([, id]) => Number(id))),
    ];
    expect(ownersOf(landed), told).toEqual(done);
    expect(done.length, told).toBeGreaterThan(0);

    const objects = await sh('git rev-list --objects night --glob=refs/advisor');
    const kept = await sh(`find ~/.advisor-kit/runs -path "*/kept/*"
      for git in ~/.advisor-kit/runs/*/kept/*/.git; do git --git-dir=$git rev-list --objects --all || true; done`);
    const words = (await sh('cat ~/words')).split('\n');
    expect(
      words.filter((word) => !objects.includes(word) && !kept.includes(word)),
      told,
    ).toEqual([]);
    expect(objects, told).not.toMatch(/ \.env/);
  },
);
