import type { Kit } from '@advisor-kit/runtime';
import type { InstallContext } from '@advisor-kit/runtime/adapter';
import { hierarchyFiles } from './hierarchy/files.js';

/** Contents by path inside `CODEX_HOME`, such as `agents/NAME.toml`. */
type HomeFiles = (kit: Kit, context: InstallContext) => Record<string, string>;

/** The skills that this host gets. */
export const skillNames: readonly string[] = [
  'executor-advisor',
  'advisor-lead',
  'advisor-setup',
  'advisor-hierarchy',
];

export const homeFiles: readonly HomeFiles[] = [hierarchyFiles];
