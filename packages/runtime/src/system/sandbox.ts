// The sandbox of a run, around everything that runs the worker's code. It confines files, and
// leaves the network as it is.
import { existsSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { badInput, oneLine, stoppedByRule } from '@advisor-kit/core';
import { sandboxRules } from '@advisor-kit/core/rules/sandbox';
import { isWithinAny, landlockScript, type Policy, seatbeltScript } from './confinement.js';
import { digest, makePrivateFolder, writePrivateFile, writeWholeFile } from './files.js';
import { gitAnswer } from './git.js';
import { type Env, type Kit, userHome } from './kit.js';
import { findProgram, type RunOptions, type RunResult, runProcess } from './process.js';
import { realPath } from './project.js';

/** What one command may reach, beside the temporary folder, the caches and `--writable`. */
export interface Access {
  /** Writable. */
  folders: readonly string[];
  /** Unreadable, as the kit's home always is. */
  hidden?: readonly string[];
  /** Readable, although inside a hidden folder. */
  readable?: readonly string[];
}

export interface Sandbox {
  kind: 'landlock' | 'seatbelt' | 'none';
  /** Laid over a command's environment, with or without a sandbox. Undefined removes a variable. */
  env: Env;
  policy(access: Access): Policy;
  /** A shell script that runs its arguments confined. */
  script(access: Access): string;
  wrap(
    env: Env,
    access: Access,
    program: string,
    args: readonly string[],
  ): { program: string; args: string[]; env: Env };
  /** `runProcess`, confined. */
  run(
    kit: Pick<Kit, 'cwd' | 'env' | 'signal'>,
    access: Access,
    program: string,
    args: readonly string[],
    options: RunOptions,
  ): Promise<RunResult>;
  /** Removes the temporary folder. */
  close(): Promise<void>;
}

export interface SandboxChoice {
  writable: string[];
  enabled: boolean;
}

/** Reads `--writable` and `--no-sandbox`. */
export function sandboxChoice(
  kit: Kit,
  { writable = [], sandbox = true }: { writable?: readonly string[]; sandbox?: boolean },
): SandboxChoice {
  if (kit.caller !== 'user' && (writable.length > 0 || !sandbox)) {
    throw stoppedByRule(
      'user_only',
      `Only the user may ${sandbox ? 'widen' : 'switch off'} the sandbox of a run.`,
      'Ask the user to run this command in their own terminal.',
    );
  }
  const folders = writable.map((typed) => {
    const path = resolve(kit.cwd, typed.replace(/^~(?=\/|$)/, userHome(kit.env)));
    if (typed && existsSync(path)) return realpathSync(path);
    throw badInput(
      'bad_writable',
      `--writable names "${typed}", which does not exist.`,
      'Correct the path, or make the folder first.',
    );
  });
  return { writable: folders, enabled: sandbox };
}

export const noSandbox = (cause: string) =>
  stoppedByRule(
    'no_sandbox',
    `The sandbox does not hold here, and a run does not start without one. ${cause}`.trim(),
    'It needs macOS, or Linux 5.13 or later on x64 or arm64 with `landlock` among the security modules (`lsm=` at boot) and allowed by any container. To let commands run with all your rights, add --no-sandbox.',
  );

interface CacheRule {
  variable?: string;
  home?: string;
  parts?: string[];
  program?: string;
}

/** Landlock grants only what exists, so the cache of an installed tool is made before its first use. */
function packageCaches(kit: Kit): string[] {
  return sandboxRules.caches.flatMap(({ variable, home, parts = [''], program }: CacheRule) => {
    const chosen = variable && kit.env[variable];
    const root = chosen || (home && join(userHome(kit.env), home));
    if (!root || !isAbsolute(root)) return [];
    const paths = parts.map((part) => join(root, part));
    try {
      if (chosen || (program && findProgram(kit, program))) paths.forEach(makePrivateFolder);
    } catch {
      // The tool itself could not make it either.
    }
    return paths;
  });
}

const cacheHome = (env: Kit['env']) => env.XDG_CACHE_HOME || join(userHome(env), '.cache');

/**
 * pnpm uses its store only if it can write beside it, where its global programs lie. Otherwise it
 * starts a store in the project. So it gets another home, with a link to the user's store.
 */
function pnpmPlaces({ env }: Kit): { home: string; store: string } {
  const user = userHome(env);
  const data = process.platform === 'darwin' ? 'Library' : '.local/share';
  const store = join(env.PNPM_HOME || join(env.XDG_DATA_HOME || join(user, data), 'pnpm'), 'store');
  const home = join(cacheHome(env), 'advisor-kit', 'pnpm');
  try {
    if (existsSync(store)) {
      makePrivateFolder(home);
      symlinkSync(store, join(home, 'store'));
    }
  } catch {
    // An earlier run has made the link.
  }
  return { home, store };
}

/** Git settings that give every push an address that leads nowhere. */
async function withoutPushes(kit: Kit, project: string): Promise<string> {
  const query = ['config', '--get-regexp', '^remote\\..*\\.(push)?url$'];
  const listing = (await gitAnswer({ ...kit, cwd: project }, query)) ?? '';
  const addresses = [...listing.matchAll(/url (.+)$/gm)].map(([, address]) => address);
  const settings = [...addresses, ...sandboxRules.neverPushedTo]
    .map((address) => `url.advisor-run-never-pushes://.pushInsteadOf=${address}`)
    .map((setting) => `'${setting.replaceAll("'", `'\\''`)}'`);
  return [kit.env.GIT_CONFIG_PARAMETERS || [], settings].flat().join(' ');
}

/** A copy, since a package may lose its modes on the way, or be upgraded during a run. */
async function installLauncher(kit: Kit): Promise<string> {
  let bytes: Buffer;
  try {
    bytes = readFileSync(createRequire(import.meta.filename).resolve(`#landlock/${process.arch}`));
  } catch {
    throw noSandbox(`This installation has no launcher for ${process.arch}.`);
  }
  const path = join(kit.home, 'sandbox', `landlock-run-${digest(bytes).slice(0, 12)}`);
  if (!existsSync(path)) await writeWholeFile(path, bytes, 0o700);
  return path;
}

/** A confined command must write its own folder, and neither read nor write the kit's. */
async function prove(kit: Kit, sandbox: Sandbox): Promise<void> {
  const outside = join(kit.home, 'sandbox', 'proof');
  await writePrivateFile(outside, 'Confined commands can neither read nor write this file.\n');
  // The user may have opened the kit's home with --writable.
  const isOpened = isWithinAny(sandbox.policy({ folders: [] }).writable, realPath(outside));
  const trial = `true > "$TMPDIR/proof" && rm "$TMPDIR/proof" && echo started
    (true >> "$1") 2> /dev/null && echo wrote; (true < "$1") 2> /dev/null && echo read`;
  const { stdout, stderr } = await sandbox.run(
    { ...kit, cwd: '/' },
    { folders: [] },
    '/bin/sh',
    ['-c', trial, 'sh', outside],
    { timeoutMs: 60_000 },
  );
  kit.signal.throwIfAborted();
  if (!stdout.startsWith('started')) throw noSandbox(oneLine(stderr, 300));
  if (stdout.trim() !== 'started' && !isOpened) {
    throw noSandbox('A confined command reached a file outside its folders.');
  }
}

async function confinementOf(kit: Kit, kind: Sandbox['kind']): Promise<(policy: Policy) => string> {
  if (kind === 'none') return () => 'exec "$@"';
  if (kind === 'seatbelt') return seatbeltScript;
  const launcher = await installLauncher(kit);
  return (policy) => landlockScript(launcher, policy);
}

const existing = (paths: readonly string[]) => [...new Set(paths.filter(existsSync).map(realPath))];

/** Throws `no_sandbox` unless it has seen the sandbox hold. */
export async function openSandbox(
  kit: Kit,
  { project, writable = [], enabled }: { project: string; writable?: string[]; enabled: boolean },
): Promise<Sandbox> {
  const native = process.platform === 'darwin' ? 'seatbelt' : 'landlock';
  const kind = enabled ? native : 'none';
  const confine = await confinementOf(kit, kind);
  makePrivateFolder(kit.home);
  const pnpm = enabled ? pnpmPlaces(kit) : undefined;
  const guarded = existing([kit.home, project, userHome(kit.env)]);
  const profiles = sandboxRules.browserProfiles.map((it) => join(userHome(kit.env), it));
  const shared = pnpm ? [...sandboxRules.devices, ...packageCaches(kit), pnpm.store] : [];
  const harmless = existing(shared).filter((it) => !guarded.some((own) => isWithinAny([it], own)));
  // Not inside the kit's home, because the path of a socket has room for about 100 characters.
  const temporary = realpathSync(await mkdtemp(join(kit.env.TMPDIR || tmpdir(), 'advisor-')));

  const sandbox: Sandbox = {
    kind,
    env: {
      ...Object.fromEntries(sandboxRules.withheldVariables.map((name) => [name, undefined])),
      GIT_CONFIG_PARAMETERS: await withoutPushes(kit, project),
      TMPDIR: temporary,
      // Where zsh puts a here-document.
      TMPPREFIX: join(temporary, 'zsh'),
      ...(pnpm && { PNPM_HOME: pnpm.home }),
      // This is the default already, but without it root's Yarn 1 keeps its cache in /usr/local/share.
      ...(process.platform === 'linux' && { XDG_CACHE_HOME: cacheHome(kit.env) }),
    },
    policy: ({ folders, hidden = [], readable = [] }) => ({
      writable: existing([...folders, temporary, ...harmless, ...writable]),
      hidden: existing([kit.home, ...profiles, ...hidden]),
      readable: existing(readable),
    }),
    script: (access) => confine(sandbox.policy(access)),
    wrap: (env, access, program, args) => ({
      program: '/bin/sh',
      args: ['-c', sandbox.script(access), 'sh', program, ...args],
      env: { ...env, ...sandbox.env },
    }),
    run(context, access, program, args, { shell, ...options }) {
      const wrapped = shell
        ? sandbox.wrap(context.env, access, '/bin/sh', ['-c', program])
        : sandbox.wrap(context.env, access, program, args);
      return runProcess({ ...context, env: wrapped.env }, wrapped.program, wrapped.args, options);
    },
    // A test may leave a folder without write permission. The system clears that away in time.
    close: () => rm(temporary, { recursive: true, force: true }).catch(() => {}),
  };
  try {
    if (enabled) await prove(kit, sandbox);
    return sandbox;
  } catch (error) {
    await sandbox.close();
    throw error;
  }
}

/** What to do about a failed command, if its output suggests that the sandbox refused it. */
export function sandboxHint({ kind }: Pick<Sandbox, 'kind'>, output: string): string | undefined {
  if (kind === 'none' || !new RegExp(sandboxRules.denial, 'i').test(output)) return undefined;
  return 'The sandbox may have refused this: commands write only to their own tree, $TMPDIR and package caches. To open another folder, add --writable DIR.';
}
