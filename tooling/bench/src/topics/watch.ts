import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { createScratch, endProcesses, processesIn, waitFor } from '@advisor-kit/testkit';
import { startModel } from '@advisor-kit/testkit/models';
import { type Measure, timeRatio } from '../figure.js';

const turnLength = 200;

/** A led turn of calls that all differ, through the installed hook. Both sides start in a shell. */
export const measure: Measure = async () => {
  const scratch = createScratch();
  const model = await startModel(() => '{"note": null}');
  try {
    const { env, project: cwd, advisorHome } = scratch;
    scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}\n`);
    await scratch.advisor(['install', 'claude-code', '--yes']);
    await scratch.advisor(['lead', 'start', '--session', 'led', '--goal', 'Go on']);
    let calls = 0;
    const run = (line: string) => () => {
      const input = JSON.stringify({
        session_id: 'led',
        cwd,
        hook_event_name: 'PostToolUse',
        tool_name: 'Bash',
        tool_input: { command: `cat src/${calls++}.ts` },
        tool_response: { stdout: 'export const answer = 42;\n'.repeat(200) },
      });
      const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', line], { env, cwd, input });
      if (status !== 0 || stdout.length > 0) throw new Error(`${line} failed: ${stdout}${stderr}`);
    };
    const hook = `'${join(advisorHome, 'hosts/claude-code/hook')}' watch-call`;
    const cost = timeRatio(run(hook), run('node -e 0'), turnLength);
    await waitFor(
      () => !processesIn(scratch).some(({ command }) => command.includes('watch-look')),
    );
    const steps = await scratch.run('find', [join(advisorHome, 'markers/watch'), '-name', 'steps']);
    if (!steps.stdout) throw new Error('The hook noted no call.');
    return [
      { name: 'watching one tool call', value: cost, unit: '×', target: 1.5 },
      {
        name: `advisor calls in a healthy turn of ${turnLength} tool calls`,
        value: model.requests.length,
        unit: '',
        target: 0,
      },
    ];
  } finally {
    await endProcesses(() => processesIn(scratch));
    await model.close();
    scratch.remove();
  }
};
