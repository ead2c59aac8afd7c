import { spawnSync } from 'node:child_process';
import { createKit } from '@advisor-kit/runtime';
import { startLead } from '@advisor-kit/runtime/lead/lifecycle';
import { advance } from '@advisor-kit/runtime/session/advance';
import { recordTurn } from '@advisor-kit/runtime/session/events';
import { claimMessage, settleMessage } from '@advisor-kit/runtime/session/outbox';
import { advisorBin, createScratch, type Scratch } from '@advisor-kit/testkit';
import { type ScriptedModel, startModel } from '@advisor-kit/testkit/models';
import { type Measure, timeRatio } from '../figure.js';

const turns = 200;
const conversation = { host: 'claude-code', session: 'bench' };
const goal = 'Port the parser, one module a turn';

async function leadThrough(scratch: Scratch, model: ScriptedModel): Promise<void> {
  scratch.configure(`via: api\nmodel: scripted\nbaseUrl: ${model.baseUrl}\nbudget.day.calls: 999`);
  const kit = createKit({ env: scratch.env, cwd: scratch.project });
  await startLead(kit, { conversation, driver: { kind: 'hooks' }, goal, limits: { turns } });
  let prompt = 'Begin.';
  for (let turn = 1; turn <= turns; turn++) {
    const toolCalls = [{ name: 'Edit', input: `src/module-${turn}.ts`, result: 'Saved.' }];
    const reply = `Module ${turn} is ported and its tests pass. Which one is next?`;
    await recordTurn(
      kit,
      conversation,
      { id: `t${turn}`, startedBy: 'kit', prompt, reply, toolCalls, ending: 'finished' },
      { driver: 'hooks' },
    );
    const next = await advance(kit, conversation, { driver: 'hooks' });
    if (next.kind !== 'deliver') throw new Error(`Turn ${turn} ended in ${JSON.stringify(next)}`);
    prompt = (await claimMessage(kit, conversation, next.message.id))?.text ?? '';
    await settleMessage(kit, conversation, next.message.id, 'delivered');
  }
}

function statusCost({ env, project: cwd }: Scratch): number {
  const run =
    (...args: string[]) =>
    () => {
      const { status, stderr } = spawnSync(process.execPath, args, { env, cwd });
      if (status !== 0) throw new Error(`node ${args.join(' ')} failed: ${stderr}`);
    };
  return timeRatio(run(advisorBin, 'status'), run('-e', '0'));
}

export const measure: Measure = async () => {
  const scratch = createScratch();
  let calls = 0;
  const model = await startModel(() =>
    JSON.stringify({
      action: 'answer',
      text: `Port module ${++calls + 1}.`,
      reason: 'It is next.',
    }),
  );
  try {
    await leadThrough(scratch, model);
    const bodies = model.requests.map(({ raw }) => raw);
    const size = (turn: number) => bodies[turn - 1]?.length ?? Number.NaN;
    const prefixes = new Set(bodies.map((body) => body.slice(0, body.indexOf(goal) + goal.length)));
    return [
      { name: 'advisor calls for a turn', value: calls / turns, unit: '', target: 1 },
      {
        name: 'prompt at turn 200',
        value: size(200) / size(20),
        unit: '× turn 20',
        target: 1.2,
      },
      {
        name: 'versions of the brief and goal in 200 prompts',
        value: prefixes.size,
        unit: '',
        target: 1,
      },
      {
        name: 'status with a lead of 200 turns',
        value: statusCost(scratch),
        unit: '×',
        target: 2.5,
      },
    ];
  } finally {
    await model.close();
    scratch.remove();
  }
};
