import { readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { launchRules } from '@advisor-kit/core/launch';
import { type Env, type Kit, userHome } from '../../../platform/kit.js';
import { claudeHome, codexHome } from '../host-files.js';

function realPathOf(path: string): string[] {
  try {
    return [realpathSync(path)];
  } catch {
    return [];
  }
}

function keyStores(env: Env): string[] {
  const homes: Record<string, string> = { '.codex': codexHome(env), '.claude': claudeHome(env) };
  return launchRules.codexDenied.home.map((path) => {
    const [first = '', ...rest] = path.split('/');
    return join(homes[first] ?? join(userHome(env), first), ...rest);
  });
}

/** Codex's globs pass over links, and worktrees often link to one shared `.env`. */
async function deniedLinks(folder: string, denyPaths: readonly string[]): Promise<string[]> {
  const links = readdirSync(folder, { withFileTypes: true }).filter((it) => it.isSymbolicLink());
  const globs = denyPaths.filter((glob) => glob && !glob.startsWith('!'));
  if (links.length === 0 || globs.length === 0) return [];
  const { default: picomatch } = await import('picomatch');
  const isDenied = picomatch(globs, { dot: true });
  return links.filter(({ name }) => isDenied(name)).map(({ name }) => join(folder, name));
}

/** The `secretPaths` for a Codex `launchPlan`: where the user's keys really lie. */
export async function codexSecretPaths(
  { env, cwd }: Pick<Kit, 'env' | 'cwd'>,
  denyPaths: readonly string[],
): Promise<string[]> {
  return [...keyStores(env), ...(await deniedLinks(cwd, denyPaths))].flatMap(realPathOf);
}
