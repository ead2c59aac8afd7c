import { fieldsOf, type Migrations } from './migration.js';

export const migrations: Migrations = {
  // Version 1 named the last turn's files by a digest, from which no change can be read.
  1: (data) => ({ ...fieldsOf(data), tree: undefined }),
};
