import { join } from 'node:path';
import type { Kit } from '@advisor-kit/runtime';
import { codexHome } from '@advisor-kit/runtime/backends';

export const host = 'codex';

export const configPath = ({ env }: Kit): string => join(codexHome(env), 'config.toml');
export const hooksPath = ({ env }: Kit): string => join(codexHome(env), 'hooks.json');
