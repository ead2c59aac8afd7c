import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { runRules } from '@advisor-kit/core/rules/run';

/** The usual check and setup of a project of this kind. */
export const suggestionsFor = (folder: string) =>
  runRules.suggestedChecks.find(({ file }) => existsSync(join(folder, file)));
