import { existsSync, mkdirSync, mkdtempSync, symlinkSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { hostCache } from './install.js';

/** Hermes needs 3.11 to 3.13. */
const python = process.env.ADVISOR_KIT_PYTHON || 'python3';

/** The `bin` folder of a cached virtual environment, filled from PyPI on first use. */
export async function installPython(name: string, requirements: string[]): Promise<string> {
  const link = join(hostCache, name);
  if (existsSync(link)) return join(link, 'bin');

  // An environment cannot be moved, so a link appears in one step once it is whole.
  mkdirSync(hostCache, { recursive: true });
  const folder = mkdtempSync(`${link}.venv-`);
  try {
    await execa(python, ['-m', 'venv', folder]);
    const pip = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check'];
    await execa(join(folder, 'bin/python'), [...pip, ...requirements]);
    symlinkSync(basename(folder), link);
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    if (!existsSync(link)) throw error;
  }
  return join(link, 'bin');
}

/** The interpreter itself, since a version manager's shim needs the real home. */
export const findPython = async (): Promise<string> =>
  (await execa(python, ['-c', 'import sys; print(sys.executable)'])).stdout;
