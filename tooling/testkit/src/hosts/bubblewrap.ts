import { chmodSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { repositoryRoot, type Scratch, writeFiles } from '../scratch.js';
import { hostCache } from './install.js';

const programs = ['bwrap', 'socat'];

/** Debian's packages, unpacked and not installed, so that other tests go without them. */
async function unpackBubblewrap(): Promise<string> {
  const folder = join(hostCache, 'bubblewrap');
  if (existsSync(folder)) return folder;
  mkdirSync(hostCache, { recursive: true });
  const staging = mkdtempSync(`${folder}.partial-`);
  try {
    const script =
      'apt-get download bubblewrap socat libwrap0 && for deb in *.deb; do dpkg -x "$deb" .; done';
    await execa('sh', ['-ec', script], { cwd: staging });
    renameSync(staging, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return folder;
}

/** Puts what Claude Code's own sandbox needs on the scratch PATH. Codex brings its own. */
export async function addBubblewrap(scratch: Scratch): Promise<void> {
  if (programs.every((name) => existsSync(join('/usr/bin', name)))) return;
  const folder = await unpackBubblewrap();
  const libraries = `LD_LIBRARY_PATH=$(echo ${folder}/usr/lib/*-linux-gnu)`;
  for (const name of programs) {
    const script = `#!/bin/sh\n${libraries} exec ${folder}/usr/bin/${name} "$@"\n`;
    writeFiles(scratch.bin, { [name]: script });
    chmodSync(join(scratch.bin, name), 0o755);
  }
}

/**
 * The words to put before a command so that no bubblewrap can start under it, as on Ubuntu 24.04
 * and in most containers. Landlock forbids mounts, even where it allows every file.
 */
export const withoutBubblewrap = [
  join(repositoryRoot, `packages/cli/dist/landlock-run-${process.arch}`),
  ...['--rw', '/', '--'],
];
