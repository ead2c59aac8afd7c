// What the page's buttons do, through the functions of the commands that they stand for.
import { badInput, describeError, formatCount, oneLine } from '@advisor-kit/core';
import * as z from 'zod';
import { decideNote } from '../review/decisions.js';
import { controlRun, type Request } from '../run/controls.js';
import { startDetached } from '../run/detach.js';
import { inOrder } from '../run/store.js';
import { describeNoted, sendWork } from '../run/task-commands.js';
import type { Kit } from '../system/kit.js';

const longestText = 30_000;

const run = z.string().max(200);
const task = z.coerce.number().int().positive();
const text = z
  .string()
  .trim()
  .min(1, 'Write something first.')
  .max(longestText, `That is longer than ${formatCount(longestText)} characters.`);

const action = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal(['answer', 'redo']), run, task, text }),
  z.object({ kind: z.literal(['retry', 'drop']), run, task }),
  z.object({ kind: z.literal('note'), run, task: task.optional(), text }),
  z.object({ kind: z.literal(['stop', 'resume', 'retry-all']), run }),
  z.object({ kind: z.literal(['accept', 'reject']), note: z.string().max(40) }),
]);

/** What to tell the user. */
interface Outcome {
  said: string;
  isStuck?: boolean;
}

/** Two requests to a run that has ended must not both start it. */
const inTurn = inOrder();

/** A run that has ended starts again, in a process that outlives the page. */
async function work(kit: Kit, name: string, request: Request, said: string): Promise<Outcome> {
  let outcome: Outcome = { said };
  async function restart(id: string) {
    await startDetached(kit, ['run', '--resume', id, '--detach']).catch((error: unknown) => {
      // No refusal, as the request is stored and must not be sent again.
      outcome = {
        said: `The run has it, but cannot go on. ${describeError(error)}`,
        isStuck: true,
      };
    });
  }
  await inTurn(() => sendWork(kit, name, request, restart));
  return outcome;
}

export async function act(kit: Kit, given: unknown): Promise<Outcome> {
  const parsed = action.safeParse(given);
  if (!parsed.success)
    throw badInput(
      'bad_input',
      oneLine(parsed.error.issues[0]?.message ?? '', 200),
      'Nothing was sent.',
    );
  const asked = parsed.data;
  switch (asked.kind) {
    case 'accept':
    case 'reject':
      await decideNote(kit, asked.note, { verb: asked.kind });
      return {
        said: `The note is ${asked.kind}ed. To undo that: advisor review reopen ${asked.note}`,
      };
    case 'answer':
      return work(kit, asked.run, asked, `Task ${asked.task} has your answer.`);
    case 'redo':
      return work(kit, asked.run, asked, 'The run has your change to make.');
    case 'retry':
      return work(kit, asked.run, asked, `Task ${asked.task} gets a fresh try.`);
    case 'resume':
    case 'retry-all': {
      const retry = asked.kind === 'retry-all';
      return work(kit, asked.run, { kind: 'resume', retry }, 'The run goes on.');
    }
    case 'note':
      await controlRun(kit, asked.run, asked);
      return { said: describeNoted(asked.task) };
    case 'stop':
      await controlRun(kit, asked.run, { kind: 'stop' });
      return { said: 'The run is stopped.' };
    case 'drop': {
      const command = ['run', 'drop', `${asked.task}`, `--run=${asked.run}`];
      return { said: (await inTurn(async () => kit.execute?.(command, kit)))?.text ?? '' };
    }
  }
}
