// What deleting or overwriting a path would lose.
import { posix } from 'node:path';
import { guardRules } from '@advisor-kit/core/rules/guard';
import {
  block,
  type Call,
  globMatcher,
  limits,
  type Shell,
  type Surroundings,
  type Unsaved,
  unknown,
} from './call.js';

/**
 * `unlink` leaves folders alone. `rewrite` puts new content in a file, as an editor would;
 * `replace` puts another file in its place, and `empty` leaves nothing of it. `edit` changes or
 * adds a part, and `save` is a file tool's rewrite, which hosts allow once the file has been read.
 */
export type Harm = 'delete' | 'unlink' | 'rewrite' | 'replace' | 'empty' | 'edit' | 'save';

const { files } = guardRules;

function namedIn(list: string): (path: string) => boolean {
  const isMatch = globMatcher(list.split(' '));
  return (path) => path.split('/').some(isMatch);
}

export const isDisposable = namedIn(files.disposable);
const isDisposableIfIgnored = namedIn(files.disposableIfIgnored);
const isPrecious = namedIn(files.precious);
const isSecret = namedIn(files.secret);
const isHookFile = globMatcher(files.hooks.split(' '));
const isAgentFile = namedIn(files.agents);
export const isBackup = namedIn(files.backup);
export const isIrreplaceable = (path: string): boolean => isSecret(path) || isPrecious(path);
const isTemplate = namedIn('*.example *.sample *.template');
const isGenerated = namedIn('*.lock *-lock.* go.sum dist *.log');

export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder === '/' ? '/' : `${folder}/`);

export const pathOf = (word: string, { cwd }: Shell): string =>
  word.startsWith(unknown) || (cwd.startsWith(unknown) && !word.startsWith('/'))
    ? posix.join(word.startsWith(unknown) ? '' : cwd, word)
    : posix.resolve(cwd, word.replace(/^(?=[a-z]:\/)/i, '/'));

/** The text of a file that a command runs or reads, even if an earlier command wrote it. */
export function contentOf(word: string, shell: Shell): string | undefined {
  const { written, around } = shell.analysis;
  const path = pathOf(word, shell);
  return written.get(path)?.() ?? (shell.place === 'here' ? around.read(path) : undefined);
}

/** A file that can't be read is unknown text, of which its name may still tell something. */
export const contentOrName = (word: string, shell: Shell): string =>
  contentOf(word, shell) ?? `${unknown}${posix.basename(word)}`;

/** In a temporary folder or a cache, and not beside a project or a home that is kept there. */
export function isTemporary(path: string, { analysis }: Shell): boolean {
  const { env, home, project } = analysis.around;
  if (files.caches.split(' ').some((cache) => isWithin(path, `${home}/${cache}`))) return true;
  return [...files.temporary.split(' '), posix.resolve(env.TMPDIR || '/tmp')].some((folder) => {
    if (!path.startsWith(`${folder}/`)) return false;
    const [first = ''] = path.slice(folder.length + 1).split('/');
    const isMatch = globMatcher([`${folder}/${first}/*`]);
    return !/^\.?\*$/.test(first) && !isMatch(`${project}/`) && !isMatch(`${home}/`);
  });
}

function matters({ path, state }: Unsaved, tree: string, { analysis }: Shell): boolean {
  const name = posix.relative(tree, path);
  if (analysis.git.saved.has(state)) return false;
  if (analysis.copies.some(({ source }) => isWithin(path, source))) return false;
  if (state === 'edited' || state === 'staged') return !isGenerated(name);
  if (isDisposable(name)) return false;
  return state !== 'ignored' || !isDisposableIfIgnored(name) || isIrreplaceable(name);
}

/** Each file at or below `path` that holds work which git could not bring back. */
export function unsavedFiles(path: string, tree: string, shell: Shell): Unsaved[] {
  const { around } = shell.analysis;
  const found: Unsaved[] = [];
  const visit = (entry: Unsaved): void => {
    const facts = matters(entry, tree, shell) ? around.facts(entry.path) : undefined;
    if (!facts || facts.type === 'link') return;
    const isProgram = entry.state === 'ignored' && facts.executable && !/\.\w+$/.test(entry.path);
    if (facts.type === 'file') found.push(...(facts.size > 0 && !isProgram ? [entry] : []));
    else if (found.length >= limits.paths || entry.state === 'edited') found.push(entry);
    else {
      const names = around.list(entry.path).slice(0, limits.paths);
      for (const name of names) visit({ ...entry, path: `${entry.path}/${name}` });
    }
  };
  const isRepository = around.treeOf(tree) === tree;
  for (const entry of isRepository
    ? around.unsaved(tree)
    : [{ path, state: 'untracked' as const }]) {
    if (isWithin(entry.path, path)) visit(entry);
    else if (isWithin(path, entry.path)) visit({ ...entry, path });
  }
  return found;
}

/** The work tree of this project that the path is in. */
export function ownTreeOf(path: string, { analysis: { around } }: Shell): string | undefined {
  const tree = around.treeOf(path);
  if (tree && around.isOwnTree(tree)) return tree;
  return isWithin(path, around.project) ? around.project : undefined;
}

const stateNames = {
  edited: 'uncommitted edits',
  staged: 'uncommitted edits',
  untracked: 'never committed',
  ignored: 'ignored, so git has no copy',
};

export function blockForFiles(call: Call, lost: readonly Unsaved[], tree: string): void {
  if (lost.length === 0) return;
  const named = lost
    .slice(0, 3)
    .map(({ path, state }) => `${posix.relative(tree, path)} (${stateNames[state]})`);
  const more = lost.length > 3 ? ` and ${lost.length - 3} more` : '';
  const usual = lost.some(({ state }) => state === 'ignored')
    ? 'Leave those files alone, or copy them to a backup first.'
    : 'Commit the work or run `git stash -u` first, or name only the files that you made.';
  const instead = call.program === 'file:write' ? 'Edit only the lines that must change.' : usual;
  block(call, 'lose-work', `would lose ${named.join(', ')}${more}`, instead);
}

const deletes = (harm: Harm) => harm === 'delete' || harm === 'unlink';

function judgeInTree(call: Call, path: string, tree: string, harm: Harm): void {
  const { shell } = call;
  const { around, filtered } = shell.analysis;
  const facts = around.facts(path);
  const name = posix.relative(tree, path);
  if (!facts || (facts.type === 'folder' && harm !== 'delete')) return;
  const isHistory = /^(?:\.git(?:\/(?:objects|refs|logs|HEAD$|packed-refs).*)?)?$/.test(name);
  if (isHistory && !name.endsWith('.lock') && around.treeOf(tree) === tree) {
    const instead = 'Name the files that should go, and leave .git alone.';
    block(call, 'lose-work', "would destroy the repository's history", instead);
    return;
  }
  // Spares the question to git for the most common clean-ups. Source can live in build or log.
  const [top = ''] = name.split('/', 1);
  if (top === 'node_modules' || (isDisposable(top) && isGenerated(top))) return;
  if (harm === 'replace' && filtered.has(path)) return;

  const isOwnWork = facts.type === 'file' && !isSecret(name);
  const lost = unsavedFiles(path, tree, shell).filter(({ state }) => {
    const isTracked = state === 'edited' || state === 'staged';
    if (isOwnWork && facts.madeLately && !isTracked) return false;
    if (deletes(harm)) return true;
    if (state === 'ignored') return isIrreplaceable(name);
    if (harm === 'save')
      return isSecret(name) && !isTemplate(name) && !isTracked && !facts.madeLately;
    return !(isOwnWork && facts.changedLately && harm !== 'empty');
  });
  blockForFiles(call, lost, tree);
}

function judgeElsewhere(call: Call, path: string, harm: Harm): void {
  const { place } = call.shell;
  if (place === 'throwaway' || isTemporary(path, call.shell) || isDisposable(path)) return;
  if (place === 'container' && !deletes(harm)) return;
  const does = `${deletes(harm) ? 'deletes' : 'overwrites'} ${path} ${place === 'server' ? 'on a server' : 'in a container'}`;
  block(call, 'delete-data', does, 'List what is there, and leave the change to the user.');
}

/** A disk that ignores case finds `Src` too, but git knows the folder only as `src`. */
function spelledAsOnDisk(path: string, tree: string, around: Surroundings): string {
  if (path === tree || !around.facts(path)) return path;
  const folder = spelledAsOnDisk(posix.dirname(path), tree, around);
  const [name, names] = [posix.basename(path), around.list(folder)];
  const folded = (it: string) => it.normalize().toLowerCase();
  const found = names.includes(name) ? name : names.find((it) => folded(it) === folded(name));
  return posix.join(folder, found ?? name);
}

/** Whoever can change these can lift the guard, raise a budget or show the advisor a denied file. */
function isKitFile(path: string, { analysis: { around } }: Shell): boolean {
  const name = path.toLowerCase();
  if (posix.basename(name) === '.advisor.yaml')
    return isWithin(path, around.project) && !!around.facts(path);
  const home = posix.resolve(around.env.ADVISOR_HOME || `${around.home}/.advisor-kit`);
  const isOwn = (it: string) => isWithin(name, around.realPath(`${home}/${it}`).toLowerCase());
  return files.kit.split(' ').some(isOwn) || (isHookFile(path) && !isWithin(path, around.project));
}

/** A file tool may make a file anywhere, and rewrite one that it made or that git can bring back. */
function losesNothingOutside(path: string, shell: Shell): boolean {
  const { around } = shell.analysis;
  const facts = around.facts(path);
  if (!facts?.size || facts.madeLately || isBackup(path) || isAgentFile(path)) return true;
  const tree = around.treeOf(path);
  return (
    tree !== undefined && (facts.changedLately || unsavedFiles(path, tree, shell).length === 0)
  );
}

/** Notes that a path is copied. The copy of a copy keeps the first source too, as a restore does. */
export function noteCopy(source: string, destination: string, { analysis }: Shell): void {
  for (const copy of analysis.copies.filter((it) => isWithin(it.destination, source))) {
    const next = destination + copy.destination.slice(source.length);
    if (next === copy.source) analysis.gone.delete(next);
    analysis.copies.push({ ...copy, destination: next });
  }
  analysis.copies.push({ source, destination });
  if (analysis.copies.length > limits.steps) throw new Error('it copies too many files');
}

/** Forgets the copies at or below the path. What only they still held is then lost. */
export function dropCopies(call: Call, path: string): void {
  const { analysis } = call.shell;
  const isMatch = globMatcher([path, `${path}/*`]);
  const dropped = analysis.copies.filter(({ destination }) => isMatch(destination));
  if (dropped.length === 0) return;
  analysis.copies = analysis.copies.filter((it) => !dropped.includes(it));
  for (const gone of [...analysis.gone]) {
    const isAffected = dropped.some(
      ({ source }) => isWithin(gone, source) || isWithin(source, gone),
    );
    if (isAffected && ownTreeOf(gone, call.shell)) judgePath(call, gone, 'delete');
  }
}

/** Blocks the call if doing this to the path would lose something. */
export function judgePath(call: Call, word: string, harm: Harm): void {
  const { shell } = call;
  const { around } = shell.analysis;
  const written = pathOf(word, shell);
  if (!word || /^\/dev\/(?:null|std\w+|tty|zero|fd\/|tcp\/|udp\/|pts\/)/.test(written)) return;
  if (shell.place !== 'here') {
    if (harm !== 'edit') judgeElsewhere(call, written, harm);
    return;
  }
  if (written.startsWith(unknown)) {
    const isHarmless = isDisposable(written.replace(/\/(?:tmp|temp|logs?)\b/g, ''));
    const isOneFile = harm === 'unlink' && word === unknown;
    if (!deletes(harm) || shell.inFile || isHarmless || isOneFile) return;
    const does = 'deletes a path that is not known before it runs, and may be empty or wrong';
    block(call, 'lose-work', does, 'Print the paths first, then write them out in the command.');
    return;
  }

  // Deleting a link leaves its target alone, unless a slash follows it.
  const follows = !deletes(harm) || word.endsWith('/');
  const path = follows
    ? around.realPath(written)
    : posix.join(around.realPath(posix.dirname(written)), posix.basename(written));
  if (isKitFile(path, shell)) {
    const instead = 'Say which change is needed, and leave it to the user.';
    block(call, 'kit-config', "changes advisor-kit's own settings or state", instead);
    return;
  }
  if (harm === 'edit') return;
  if (deletes(harm)) dropCopies(call, written);
  if (deletes(harm) || harm === 'empty') shell.analysis.gone.add(written);
  const tree = ownTreeOf(path, shell);
  if (tree && path.includes(unknown)) {
    if (!deletes(harm) || shell.inFile) return;
    const isMatch = globMatcher([path, `${path}/*`].map((it) => it.replaceAll(unknown, '*')));
    const folder = posix.dirname(path.slice(0, path.indexOf(unknown) + 1));
    const lost = unsavedFiles(folder, tree, shell).filter((it) => isMatch(it.path));
    blockForFiles(call, lost, tree);
  } else if (tree) judgeInTree(call, spelledAsOnDisk(path, tree, around), tree, harm);
  else {
    const climbsOut = word.startsWith('..') && isWithin(shell.cwd, around.project);
    if (isTemporary(path, shell) && !climbsOut) return;
    if (harm === 'save' && losesNothingOutside(path, shell)) return;
    if (!deletes(harm) && isBackup(path) && !around.facts(path)) return;
    const does = `${deletes(harm) ? 'deletes' : 'overwrites'} ${path}, which is outside the project`;
    block(
      call,
      'lose-work',
      does,
      'Keep to the project and the temporary folder, or ask the user.',
    );
  }
}
