import type { Kit } from '@advisor-kit/runtime';
import type { InstallContext } from '@advisor-kit/runtime/adapter';
import { hierarchyFiles, hierarchyTools } from './hierarchy/files.js';

/** Contents by path inside the plugin, such as `agents/NAME.md` or `commands/NAME.md`. */
type PluginFiles = (kit: Kit, context: InstallContext) => Record<string, string>;

/** The skills that this host gets. */
export const skillNames: readonly string[] = ['executor-advisor', 'advisor-lead'];

/** The plugin's agents and slash commands. */
export const pluginFiles: readonly PluginFiles[] = [hierarchyFiles];

/** MCP tools that run without a permission prompt. */
export const allowedTools: readonly string[] = [
  'consult',
  'herdr_ask',
  'herdr_inspect',
  'herdr_pair',
  'herdr_verify',
  'lead_pause',
  'lead_stop',
  ...hierarchyTools,
];
