import { agents } from '../generated/agents.js';
import { installRules as data } from '../generated/install.js';
import type { InstallRules } from '../schemas/install.js';

export const installRules = {
  ...(data as InstallRules),
  recordedPaths: agents.flatMap(({ folderVariables }) => folderVariables),
};
