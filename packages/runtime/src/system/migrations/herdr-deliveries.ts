import { fieldsOf, type Migrations } from './migration.js';

export const migrations: Migrations = {
  1(attempt) {
    const { witnessed, ...mark } = fieldsOf(attempt.mark);
    return { ...attempt, mark: { ...mark, inTranscript: witnessed } };
  },
};
