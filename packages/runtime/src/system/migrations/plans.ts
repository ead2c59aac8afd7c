import { type Fields, fieldsOf, itemsOf, type Migrations, unchanged } from './migration.js';

const closed = "Closed on the user's word: ";
const escalations = {
  'Blocked again': 'blocked',
  'Still lacks context': 'context',
  'A concern outlasted its fix-ups': 'fix',
};

/** Version 2 had a state and a sentence. */
function statusOf({ state, note }: Fields): Fields {
  const text = String(note);
  if (state === 'escalated') {
    const [words, round = 'blocked'] =
      Object.entries(escalations).find(([words]) => text.startsWith(`${words}: `)) ?? [];
    return { kind: state, round, detail: words ? text.slice(words.length + 2) : text };
  }
  if (state !== 'done') return { kind: state };
  return text.startsWith(closed)
    ? { kind: 'closed', answer: text.slice(closed.length) }
    : { kind: state, summary: text };
}

function checksOf({ result, failure, output = '' }: Fields): Fields {
  if (result !== 'failed') return { result };
  const [, command = '', summary = failure] = /^`(.*)` (.*)$/.exec(String(failure)) ?? [];
  return { result, command, summary, output };
}

export const migrations: Migrations = {
  1: unchanged,
  2: (plan) => ({
    ...plan,
    // Version 1 had a commit here, so edits from before such a plan count among its changes.
    base: fieldsOf(plan.base).commit,
    checks: plan.checks && checksOf(fieldsOf(plan.checks)),
    tasks: itemsOf(plan.tasks).map((task) => ({
      ...task,
      status: statusOf(task),
      rounds: { ...fieldsOf(task.rounds), tests: 0 },
      flags: [],
    })),
  }),
};
