import { oneLine } from '@advisor-kit/core';
import type { Display } from '../supervision.js';
import { clockTime } from './page.js';

/** One line for each decision, change of state and notice, for a pipe or a file. */
export function plainDisplay(write: (line: string) => void, now: () => Date): Display {
  const line = (text: string) => write(`${clockTime(now())} ${oneLine(text)}\n`);
  let decided: string[] | undefined;
  let stood = '';
  return {
    show({ id, goal, state, reason, decisions }) {
      if (!decided) line(`${id}: ${oneLine(goal, 200)}`);
      const entries = decisions.map((it) => JSON.stringify(it));
      for (const [at, { action, text, reason }] of decisions.entries()) {
        if (!decided || decided.includes(entries[at] ?? '')) continue;
        line(`${action}${text ? `: ${text}` : ''} (${reason})`);
      }
      decided = entries;
      const standing = state === 'leading' ? state : `${state}: ${reason}`;
      if (standing !== stood) line(standing);
      stood = standing;
    },
    notice: line,
    bell() {},
  };
}
