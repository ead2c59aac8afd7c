import { agents } from '../agents/index.js';
import data from '../generated/install.json' with { type: 'json' };
import type { InstallRules } from './schema.js';

export const installRules = {
  ...(data as InstallRules),
  recordedPaths: agents.flatMap(({ folderVariables }) => folderVariables),
};
