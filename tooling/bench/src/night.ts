// A finished run of any number of tasks, without the time that it would take.
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { readRun } from '@advisor-kit/runtime/run/controls';
import { openStore } from '@advisor-kit/runtime/run/store';
import { readJournal, segmentPath } from '@advisor-kit/runtime/system/journal';
import { createKit } from '@advisor-kit/runtime/system/kit';
import type { Scratch } from '@advisor-kit/testkit';
import { addShellWorker } from '@advisor-kit/testkit/hosts';
import { startModel } from '@advisor-kit/testkit/models';

export const data = (text: string) => `data ${text.length}\n${text}\n`;

/** The commits of `count` tasks, each with a file of 40 lines, as the branch `night`. */
function commitTasks(scratch: Scratch, id: string, count: number): string[] {
  const stream = Array.from({ length: count }, (_, at) => {
    const code = Array.from({ length: 40 }, (_, line) => `export const v${line} = ${at};\n`);
    return `commit refs/heads/night\ncommitter T <t@example.invalid> now\n${data(`Port module ${at + 1}\n\nAdvisor-Task: ${id}/${at + 1}\n`)}${at === 0 ? 'from main\n' : ''}M 644 inline module-${at + 1}.js\n${data(code.join(''))}`;
  });
  const options = { cwd: scratch.project, env: scratch.env, input: stream.join('') };
  execFileSync('git', ['fast-import', '--quiet', '--force', '--date-format=now'], options);
  return scratch.git('rev-list', '--reverse', 'main..night').split('\n');
}

/** A real run of one task, whose record and journal are then copied for all the others. */
export async function storeNight(scratch: Scratch, count: number) {
  const requirements = [{ text: 'It is ported.', met: true, evidence: 'The new module.' }];
  const model = await startModel(() =>
    JSON.stringify({ action: 'finished', reason: 'It is ported.', requirements }),
  );
  scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}`);
  addShellWorker(scratch, 'echo ported > module.js; echo Done.');
  const args = ['run', '--goal', 'Port', '--check', 'seq 200', '--branch', 'night', '--jobs', '4'];
  const { json } = await scratch.advisorJson(args).finally(model.close);

  const kit = createKit({ env: scratch.env, cwd: scratch.project });
  const stored = await readRun(kit, json.id);
  const [first] = stored.tasks;
  const [attempt] = first?.attempts ?? [];
  if (!first || !attempt) throw new Error(`The run ended in ${json.reason ?? json.error?.message}`);
  const commits = commitTasks(scratch, json.id, count);
  const minutesAgo = (minutes: number) => new Date(Date.now() - minutes * 60_000).toISOString();
  stored.tasks = commits.map((commit, at) => {
    const [startedAt, endedAt] = [minutesAgo((count - at + 4) / 2), minutesAgo((count - at) / 2)];
    const words = { reply: `Module ${at + 1} is ported.`, summary: `Module ${at + 1} is whole.` };
    return {
      ...{ ...first, id: at + 1, title: `Port module ${at + 1}`, needs: at % 4 ? [at] : [] },
      status: { kind: 'done', commit, checked: true },
      attempts: [{ ...attempt, ...words, commit, startedAt, endedAt, slot: (at % 4) + 1 }],
    };
  });
  Object.assign(stored.run, { head: commits.at(-1), startedAt: minutesAgo(count / 2 + 2) });
  const store = openStore(kit, stored);
  await Promise.all([store.saveRun(), store.saveList(), ...stored.tasks.map(store.save)]);

  const entries = await readJournal(kit);
  let seq = entries.length;
  const copies = stored.tasks
    .slice(1)
    .flatMap(({ id }) =>
      entries
        .filter(({ task }) => task)
        .map((it) => `${JSON.stringify({ ...it, task: id, seq: ++seq })}\n`),
    );
  appendFileSync(segmentPath(kit, 1), copies.join(''));
  return { kit, store };
}
