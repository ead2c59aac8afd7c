// The conversation that `consult --continue` goes on with. The kit keeps it and sends it again, so
// it works on every backend, and a host's own list of sessions stays free of single questions.
import { badInput, formatCount } from '@advisor-kit/core';
import { digest } from '../system/files.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';
import { promptCharacters } from './prompt.js';
import { type ConsultTask, consultTasks, isIdle } from './task.js';

/** A worker's consult does not displace the one that a person is following up. */
const latestId = (kit: Kit) => `latest of the ${kit.caller} in ${digest(projectRoot(kit.cwd))}`;

export async function readLatest(kit: Kit): Promise<ConsultTask> {
  const latest = await consultTasks.read(kit, latestId(kit));
  if (latest && !isIdle(kit, latest)) return latest;
  throw badInput(
    'nothing_to_continue',
    'There is no consult from the last three days to continue in this project.',
    'Ask without --continue.',
  );
}

export const saveLatest = (kit: Kit, latest: ConsultTask) =>
  consultTasks.update(kit, latestId(kit), () => ({ ...latest, usedAt: kit.now().toISOString() }));

/** The next question after all that was said, in an order that keeps the provider's cache valid. */
export function continued({ transcript }: ConsultTask, prompt: string): string {
  const whole = transcript ? `${transcript}\n\nThe next question follows.\n\n${prompt}` : prompt;
  if (!transcript || whole.length <= promptCharacters) return whole;
  throw badInput(
    'question_too_large',
    `This conversation would pass the limit of ${formatCount(promptCharacters)} characters.`,
    'Ask without --continue, and say what still matters.',
  );
}

export const transcriptOf = (prompt: string, advice: string): string =>
  `${prompt}\n\nYou answered:\n${advice}`;
