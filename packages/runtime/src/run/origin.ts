// What a run's clones take from the user's repository, read once, and the .git that is made of it.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { cloneRules } from '@advisor-kit/core/rules/clones';
import { asText } from '../system/git.js';
import type { Kit } from '../system/kit.js';
import { findProgram, runProcess } from '../system/process.js';
import { pathWithin, realPath } from '../system/project.js';

interface Git {
  bytes(args: string[]): Promise<string>;
  ask(args: string[], input?: string): Promise<string | undefined>;
}
type Setting = [name: string, value: string];

const lines = (text = '', separator = '\n') => text.split(separator).filter(Boolean);
const isFile = (path: string) => existsSync(path) && statSync(path).isFile();
const readBytes = (path: string) => (isFile(path) ? readFileSync(path, 'latin1') : '');
const namesIn = (folder: string) =>
  statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];

function configFile(settings: Setting[]): string {
  const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  return withoutOverridden(settings)
    .map(([name, value]) => {
      const [, section, middle, key] = /^([^.]+)(?:\.(.*))?\.([^.]+)$/.exec(name) ?? [];
      const heading = middle === undefined ? section : `${section} ${quoted(middle)}`;
      return `[${heading}]\n\t${key} = ${quoted(value)}\n`;
    })
    .join('');
}

/** All scopes are read, because an `includeIf` that holds for the user's folder does not for a clone. */
async function readSettings(git: Git): Promise<{ scope: string; setting: Setting }[]> {
  const listing = await git.bytes(['config', '--list', '--show-scope', '-z']);
  return [...listing.matchAll(/(\w+)\0([^\n\0]+)(?:\n([^\0]*))?\0/g)].map(
    ([, scope = '', name = '', value = 'true']) => ({ scope, setting: [name, value] }),
  );
}

/** `git config NAME VALUE`, as husky's setup runs it, refuses a name that is there twice. */
function withoutOverridden(settings: Setting[]): Setting[] {
  const hasOneValue = /^(core|user|commit|tag|gc|filter|pull|push|init)\./;
  return [...new Map(settings.map((it) => [hasOneValue.test(it[0]) ? it[0] : it, it])).values()];
}

/** Those that the user has checked out, at any depth, each with its own repository on this disk. */
async function readSubmodules(project: string, git: Git) {
  if (!existsSync(join(project, '.gitmodules'))) return [];
  const script =
    'printf "%s\\0%s\\0%s\\0" "$name" "$(git rev-parse --absolute-git-dir)" "$displaypath"';
  const fields = lines(
    await git.bytes(['submodule', '-q', 'foreach', '--recursive', script]),
    '\0',
  );
  return Array.from({ length: fields.length / 3 }, (_, index) => {
    const [name = '', gitFolder = '', path = ''] = fields.slice(index * 3);
    return { name, gitFolder, path: asText(path) };
  });
}

/** As in Claude Code, a file is copied if .worktreeinclude matches it and git ignores it. */
async function readIncluded(project: string, git: Git): Promise<string[]> {
  if (!isFile(join(project, '.worktreeinclude'))) return [];
  const matched = await git.bytes(['ls-files', '-zoi', '--exclude-from=.worktreeinclude']);
  const args = ['--no-literal-pathspecs', 'check-ignore', '-z', '--stdin'];
  return lines(await git.ask(args, matched), '\0').map(asText);
}

/**
 * Attributes for the text files that were committed with CRLF against .gitattributes. Without these,
 * git shows such files as edited in every fresh clone, and they would be committed as a worker's work.
 */
async function readCrlfRules(git: Git): Promise<string> {
  const texts = ['text', 'eol=lf', 'eol=crlf'].map((it) => `:(attr:${it})`);
  const search = ['--no-literal-pathspecs', 'grep', '--cached', '-Ilz', '\r$', '--', ...texts];
  const paths = lines(await git.ask(search), '\0');
  return paths.map((path) => `/${path.replace(/[^\w./-]/g, '?')} -text\n`).join('');
}

const listImportPaths = `
import os, sys
paths = list(sys.path)
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        paths += map(os.path.dirname, getattr(module, "MAPPING", {}).values())
print("\\n".join(p for p in paths if p and not p.startswith(sys.prefix + os.sep)))`;

/** The folders of the checkout from which the user's Python imports, as after `pip install -e`. */
async function readImportPaths(kit: Kit): Promise<string[]> {
  const isPython = ['pyproject.toml', 'setup.py'].some((name) => isFile(join(kit.cwd, name)));
  const python = (isPython || kit.env.VIRTUAL_ENV) && findProgram(kit, 'python3');
  if (!python) return [];
  const args = ['-B', '-c', listImportPaths];
  const { stdout } = await runProcess(kit, python, args, { timeoutMs: 20_000 });
  return lines(stdout).filter((path) => pathWithin(kit.cwd, realPath(path)) !== undefined);
}

/** The checkout that is rebasing `ref`. Its HEAD is detached meanwhile, so git names no branch there. */
export function rebasingIn({ gitFolder }: Origin, ref: string): string | undefined {
  const linked = join(gitFolder, 'worktrees');
  const own = [gitFolder, ...namesIn(linked).map((name) => join(linked, name))].find((folder) =>
    ['rebase-merge', 'rebase-apply'].some(
      (state) => asText(readBytes(join(folder, state, 'head-name'))) === `${ref}\n`,
    ),
  );
  return own && dirname(resolve(own, asText(readBytes(join(own, 'gitdir'))).trim()));
}

export async function readOrigin(kit: Kit, git: Git) {
  const project = kit.cwd;
  const asked = ['hooks', 'objects', 'info/sparse-checkout'].flatMap((it) => ['--git-path', it]);
  const [places, settings, listing, submodules, included, importPaths, crlfRules] =
    await Promise.all([
      git.bytes(['rev-parse', '--git-common-dir', ...asked]),
      readSettings(git),
      git.bytes(['for-each-ref', '--format=%(objectname) %(refname)']),
      readSubmodules(project, git),
      readIncluded(project, git),
      readImportPaths(kit),
      readCrlfRules(git),
    ]);
  const [gitFolder = '', hooks = '', objects = '', sparse = ''] = lines(asText(places)).map((it) =>
    resolve(project, it),
  );
  const setting = (name: string) => settings.findLast((it) => it.setting[0] === name)?.setting[1];
  const isOn = (name: string) => /^(true|yes|on|1)$/i.test(setting(name) ?? '');
  const refs = new Map(lines(listing).map((it) => it.split(' ').reverse() as Setting));
  const hash = setting('extensions.objectformat');
  const isPrivate = new RegExp(cloneRules.privateConfig);

  const copied = ['hooks', 'git-crypt/keys'].flatMap((folder) =>
    namesIn(join(gitFolder, folder))
      .map((name) => `${folder}/${name}`)
      .filter((name) => !name.endsWith('.sample') && isFile(join(gitFolder, name))),
  );
  /** By their paths in a clone's .git. The clone borrows the user's objects, and copies none. */
  const files: Record<string, string> = {
    ...Object.fromEntries(copied.map((name) => [name, readBytes(join(gitFolder, name))])),
    ...(isFile(join(gitFolder, 'shallow')) && { shallow: readBytes(join(gitFolder, 'shallow')) }),
    'objects/info/alternates': Buffer.from(`${objects}\n`).toString('latin1'),
    'info/sparse-checkout': readBytes(sparse),
    // A file that is marked as having no diff would escape the search for secrets.
    'info/attributes': `${readBytes(join(gitFolder, 'info/attributes'))}\n${crlfRules}* !diff\n`,
    config: configFile([
      ['core.repositoryformatversion', hash ? '1' : '0'],
      ...(hash ? [['extensions.objectformat', hash] satisfies Setting] : []),
      ...settings.flatMap((it) =>
        it.scope === 'command' || isPrivate.test(it.setting[0]) ? [] : [it.setting],
      ),
      ...Object.entries(cloneRules.cloneConfig),
      ...submodules.map(({ name, gitFolder }): Setting => [`submodule.${name}.url`, gitFolder]),
    ]),
  };

  return {
    gitFolder,
    /** The user's own, since a clone lacks any that are generated, and its worker could change the rest. */
    hooks,
    hasHook: (name: string) =>
      isFile(join(hooks, name)) && (statSync(join(hooks, name)).mode & 0o111) !== 0,
    lfsObjects: resolve(dirname(objects), asText(setting('lfs.storage') ?? 'lfs'), 'objects'),
    signs: isOn('commit.gpgsign'),
    isSparse: isOn('core.sparsecheckout'),
    refs,
    files,
    exclude: readBytes(join(gitFolder, 'info/exclude')),
    submodules,
    included,
    importPaths,
  };
}

export type Origin = Awaited<ReturnType<typeof readOrigin>>;
