import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createScratch, type Files, repositoryRoot, writeFiles } from '@advisor-kit/testkit';
import { execa } from 'execa';

const manifest = JSON.parse(readFileSync(join(repositoryRoot, 'package.json'), 'utf8'));

export const packageFolders = readdirSync(join(repositoryRoot, 'packages')).filter((folder) =>
  existsSync(join(repositoryRoot, 'packages', folder, 'package.json')),
);

export const adapterHosts = packageFolders.flatMap(
  (folder) => /^adapter-(.+)/.exec(folder)?.[1] ?? [],
);

/** This machine's way to its registry, without what the running package manager has added. */
export const packageManagerEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|userconfig)$)|pnpm_|VITEST|NODE_ENV$)/i.test(name),
  ),
);

/** Runs the pinned pnpm. `env` applies to it alone, not to the npx that fetches it. */
export function pnpm(cwd: string, args: string[], env: Record<string, string> = {}) {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const command = ['env', ...assignments, 'pnpm', ...args];
  return execa('npx', ['-y', '--package', manifest.packageManager, '--', ...command], {
    cwd,
    env: packageManagerEnv,
    extendEnv: false,
  });
}

/** What a fresh clone would hold if the work tree were committed now. */
export async function cloneWorkTree(target: string, extraFiles: Files = {}): Promise<string> {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const { stdout } = await execa('git', listing, { cwd: repositoryRoot });
  for (const file of stdout.split('\0').filter(Boolean)) {
    const source = join(repositoryRoot, file);
    if (existsSync(source)) cpSync(source, join(target, file));
  }
  writeFiles(target, extraFiles);
  const git = (...args: string[]) => execa('git', args, { cwd: target });
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  await git('init', '--quiet', '--initial-branch=main');
  await git('add', '--all');
  await git(...author, 'commit', '--quiet', '--no-gpg-sign', '--message=Copy');
  return target;
}

/** Packs every package as it would be published, and returns the tarballs by folder. */
export async function packAll(target: string, root = repositoryRoot) {
  const args = ['--filter', './packages/*', 'pack', '--pack-destination', target, '--json'];
  const packed: { name: string; filename: string }[] = JSON.parse((await pnpm(root, args)).stdout);
  return Object.fromEntries(packed.map(({ name, filename }) => [name.split('/')[1], filename]));
}

/** The tarballs of the CLI and the adapters at an earlier commit. They are built once, and kept. */
export async function packRelease(commit: string): Promise<string[]> {
  const kept = join(homedir(), '.cache/advisor-kit/releases', commit);
  if (!existsSync(kept)) {
    const { project, remove } = createScratch({});
    const draft = `${kept}.${process.pid}`;
    try {
      await execa('git', ['archive', commit], { cwd: repositoryRoot }).pipe('tar', [
        '-xC',
        project,
      ]);
      await pnpm(project, ['build']);
      mkdirSync(draft, { recursive: true });
      await packAll(draft, project);
      renameSync(draft, kept);
    } finally {
      remove();
    }
  }
  return readdirSync(kept).flatMap((name) =>
    /-(cli|adapter)-/.test(name) ? join(kept, name) : [],
  );
}
