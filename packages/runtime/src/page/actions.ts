// What the page's buttons do, through the functions of the commands that they stand for.
import { badInput, formatCount, oneLine } from '@advisor-kit/core';
import * as z from 'zod';
import { decideNote } from '../review/decisions.js';
import { controlRun, type Request } from '../run/controls.js';
import { startDetached } from '../run/detach.js';
import { inOrder } from '../run/store.js';
import { sendWork } from '../run/task-commands.js';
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

/** Two requests to a run that has ended must not both start it. */
const inTurn = inOrder();

/** A run that has ended starts again, in a process that outlives the page. */
const work = (kit: Kit, name: string, request: Request) =>
  inTurn(async () => {
    const { view, isTaken } = await sendWork(kit, name, request);
    if (!isTaken) await startDetached(kit, ['run', '--resume', view.id, '--detach']);
  });

/** Returns what to tell the user. */
export async function act(kit: Kit, given: unknown): Promise<string> {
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
      return `The note is ${asked.kind}ed. \`advisor review reopen ${asked.note}\` undoes that.`;
    case 'answer':
    case 'redo':
      await work(kit, asked.run, { kind: asked.kind, task: asked.task, text: asked.text });
      return asked.kind === 'answer'
        ? `Task ${asked.task} has your answer.`
        : 'The run has your change to make.';
    case 'retry':
      await work(kit, asked.run, { kind: 'retry', task: asked.task });
      return `Task ${asked.task} gets a fresh try.`;
    case 'resume':
    case 'retry-all':
      await work(kit, asked.run, { kind: 'resume', retry: asked.kind === 'retry-all' });
      return 'The run goes on.';
    case 'note':
      await controlRun(kit, asked.run, { kind: 'note', task: asked.task, text: asked.text });
      return `${asked.task ? `Task ${asked.task}'s worker` : 'Every worker'} gets your note at its next turn.`;
    case 'stop':
      await controlRun(kit, asked.run, { kind: 'stop' });
      return 'The run is stopped.';
    case 'drop': {
      const command = ['run', 'drop', `${asked.task}`, `--run=${asked.run}`];
      return (await inTurn(async () => kit.execute?.(command, kit)))?.text ?? '';
    }
  }
}
