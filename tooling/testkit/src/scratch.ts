import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa, execaSync, type Options } from 'execa';

export const repositoryRoot = fileURLToPath(new URL('../../..', import.meta.url));
export const advisorBin = join(repositoryRoot, 'packages/cli/bin/advisor.js');

/** A host's adapter, from its source. Give it to a kit that needs the registry which the CLI fills. */
export const loadAdapter = async (host: string) =>
  (await import(join(repositoryRoot, `packages/adapter-${host}/src/index.ts`))).adapter;

/** The same for the backend of `claude` or `codex`. */
export async function loadVendor(id: string) {
  const host = id === 'claude' ? 'claude-code' : id;
  return (await import(join(repositoryRoot, `packages/adapter-${host}/src/backend.ts`))).vendor;
}

export type Files = Record<string, string | Uint8Array>;
export type Scratch = ReturnType<typeof createScratch>;

export function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const path = resolve(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}

/**
 * An empty home and a git project, with an environment that inherits no credentials or model
 * settings. `bin` leads PATH and holds only `node` and `advisor` until a test adds to it.
 */
export function createScratch(files: Files = { 'README.md': 'hello\n' }, prefix = 'ak-') {
  const root = realpathSync(mkdtempSync(join(tmpdir(), prefix)));
  const home = join(root, 'home');
  const project = join(root, 'project');
  const bin = join(root, 'bin');
  for (const folder of [home, project, bin]) mkdirSync(folder);
  symlinkSync(process.execPath, join(bin, 'node'));
  symlinkSync(advisorBin, join(bin, 'advisor'));
  const env: Record<string, string> = {
    HOME: home,
    PATH: [bin, '/usr/bin', '/bin'].join(delimiter),
    LANG: 'C.UTF-8',
    TZ: 'UTC',
    DO_NOT_TRACK: '1',
  };
  writeFiles(home, { '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n' });
  writeFiles(project, files);

  const git = (...args: string[]) =>
    execaSync('git', args, { cwd: project, env, extendEnv: false }).stdout;
  git('init', '--quiet', '--initial-branch=main');
  git('add', '--all');
  git('commit', '--quiet', '--allow-empty', '--message=Start');

  type RunOptions = Pick<Options, 'env' | 'cwd' | 'input' | 'timeout' | 'detached'>;
  const run = (program: string, args: string[], options: RunOptions = {}) =>
    execa(program, args, {
      cwd: project,
      input: '',
      ...options,
      env: { ...env, ...options.env },
      extendEnv: false,
      reject: false,
    });
  /** Runs the built command. */
  const advisor = (args: string[], options?: RunOptions) =>
    run(process.execPath, [advisorBin, ...args], options);

  return {
    root,
    home,
    project,
    bin,
    env,
    advisorHome: join(home, '.advisor-kit'),
    git,
    run,
    advisor,
    async advisorJson(args: string[], options?: RunOptions) {
      const { stdout, stderr, exitCode } = await advisor([...args, '--json'], options);
      if (!stdout) throw new Error(`advisor ${args.join(' ')} printed no JSON:\n${stderr}`);
      return { json: JSON.parse(stdout), stderr, exitCode };
    },
    write: (more: Files) => writeFiles(project, more),
    configure: (yaml: string) => writeFiles(home, { '.advisor-kit/config.yaml': yaml }),
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 10 }),
  };
}
