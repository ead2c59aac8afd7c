// `advisor lead pause`, `resume`, `answer` and `stop` reach a run as well as a lead.
import { chooseLead, operations as leadOperations } from '../lead/commands.js';
import { limitsIn } from '../lead/flags.js';
import type { Kit } from '../system/kit.js';
import type { Operation } from '../system/operation.js';
import { controlRun, type Request, viewOfId } from './controls.js';
import { endOf } from './state.js';
import { isAlive, listRuns } from './view.js';

type Input = Parameters<typeof chooseLead>[1] &
  Parameters<typeof limitsIn>[0] & { retry?: boolean; text: string; task?: number };

const requests: Partial<Record<string, (input: Input) => Request>> = {
  'lead pause': () => ({ kind: 'pause' }),
  'lead stop': () => ({ kind: 'stop' }),
  'lead answer': ({ task, text }) => ({ kind: 'answer', task, text }),
  'lead resume': (it) => ({
    kind: 'resume',
    allow: it.allow,
    limits: limitsIn(it),
    retry: it.retry,
  }),
};

async function control(kit: Kit, id: string, request: Request) {
  await controlRun(kit, id, request);
  const view = await viewOfId(kit, id);
  const isStill = !view.endedAt && !(await isAlive(kit, id));
  const notice = `Its process has ended. To go on: advisor run --resume ${id}`;
  return { ...view, notices: isStill && !view.reason.includes('--resume') ? [notice] : [] };
}

export const operations = leadOperations.map((operation): Operation => {
  const requestOf = requests[operation.command];
  if (!requestOf) return operation;
  return {
    ...operation,
    async run(input, kit) {
      const runs = (await listRuns(kit)).filter((run) => !endOf(run));
      const { id } = await chooseLead(kit, input, runs);
      return runs.some((run) => run.id === id)
        ? control(kit, id, requestOf(input as unknown as Input))
        : operation.run({ ...input, lead: id }, kit);
    },
  };
});
