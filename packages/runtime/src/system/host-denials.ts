// What the user has told their coding agents never to read. The advisor does not read it either.
import { existsSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { isTable } from '@advisor-kit/core/launch';
import { claudeHome, codexHome, readHostFile } from './host-homes.js';
import { type Env, userHome } from './kit.js';
import { projectRoot, realPath } from './project.js';

const field = (value: unknown, key: unknown) =>
  isTable(value) && typeof key === 'string' ? value[key] : undefined;

/** An absolute glob as it applies inside `root`, in the syntax of .gitignore. */
function inside(root: string, glob: string): string[] {
  const parts = glob.split('/').filter(Boolean);
  for (const folder of root.split(sep).filter(Boolean)) {
    if (parts[0] === '**') break;
    // A rule that denies a folder above the project is about that folder's other contents.
    if (parts[0] !== folder && parts[0] !== '*') return [];
    parts.shift();
  }
  return parts.length > 0 && parts.join() !== '**' ? [`/${parts.join('/')}`] : [];
}

interface Scope {
  env: Env;
  root: string;
}

const withHome = (env: Env, glob: string) =>
  glob.replace(/^~(?=\/)/, () => realPath(userHome(env)));

const absoluteRule = ({ env, root }: Scope, glob: string) =>
  inside(realPath(root), withHome(env, glob));

/** People also write full paths in `denyPaths`, which as lines of a .gitignore would match nothing. */
export function resolveFullPaths({ env, cwd }: { env: Env; cwd: string }, denyPaths: string[]) {
  return denyPaths.flatMap((glob) => {
    if (!/^~?\//.test(glob)) return glob;
    const root = projectRoot(cwd);
    // In a project at /app, `/app/*` may well mean its own folder app.
    if (existsSync(join(root, glob.replace(/\*.*/s, '')))) return glob;
    return [withHome(env, glob), ...absoluteRule({ env, root }, glob)];
  });
}

/** `Read(//absolute)`, `Read(~/in-home)`, `Read(/from-root)` and `Read(./anywhere)`. */
async function claudeRules(scope: Scope, path: string): Promise<string[]> {
  const text = await readHostFile(path);
  if (!text?.includes('Read(')) return [];
  // This parser keeps what it can of a file with a mistake in it.
  const { parse } = await import('jsonc-parser');
  const rules = field(field(parse(text), 'permissions'), 'deny');
  return (Array.isArray(rules) ? rules : []).flatMap((rule) => {
    const [, glob] = /^Read\((.+)\)$/.exec(String(rule).trim()) ?? [];
    if (!glob) return [];
    return /^[/~]\//.test(glob) ? absoluteRule(scope, glob) : [glob.replace(/^\.\//, '')];
  });
}

/** What the `filesystem` table of the default permission profile denies. */
async function codexRules(scope: Scope, path: string): Promise<string[]> {
  const text = await readHostFile(path);
  if (!text?.includes('default_permissions')) return [];
  const { parse } = await import('smol-toml');
  const config = parse(text);
  const table = field(field(config.permissions, config.default_permissions), 'filesystem');
  const deniedIn = (rules: unknown) =>
    Object.keys(isTable(rules) ? rules : {}).filter((glob) => field(rules, glob) === 'deny');
  return [
    ...deniedIn(table).flatMap((glob) => (/^[/~]/.test(glob) ? absoluteRule(scope, glob) : [])),
    ...deniedIn(field(table, ':workspace_roots')).map((glob) => `/${glob.replace(/^\.\//, '')}`),
  ];
}

/** A host's file that cannot be read is the host's to complain of. No host's exception lifts a rule. */
async function gather(lists: Promise<string[]>[]): Promise<string[]> {
  const rules = await Promise.all(lists.map((list) => list.catch(() => [])));
  return rules.flat().filter((rule) => !rule.includes('!'));
}

/** From the user's own settings of each host. */
export function userDenials({ env, cwd }: { env: Env; cwd: string }): Promise<string[]> {
  const scope = { env, root: projectRoot(cwd) };
  return gather([
    claudeRules(scope, join(claudeHome(env), 'settings.json')),
    codexRules(scope, join(codexHome(env), 'config.toml')),
  ]);
}

/** From the project's settings of each host, which a worker can write. */
export function projectDenials({ env, cwd }: { env: Env; cwd: string }): Promise<string[]> {
  const root = projectRoot(cwd);
  const scope = { env, root };
  return gather([
    claudeRules(scope, resolve(root, '.claude/settings.json')),
    claudeRules(scope, resolve(root, '.claude/settings.local.json')),
    codexRules(scope, resolve(root, '.codex/config.toml')),
    readHostFile(resolve(root, '.geminiignore')).then((text = '') =>
      text.split(/\r?\n/).filter((line) => /^[^#\s]/.test(line)),
    ),
  ]);
}
