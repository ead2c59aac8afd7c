// Finds edits to what defines or selects the checks. Every such edit counts, whatever it says:
// there are too many ways to switch a test off for a list of them to be complete.
import { weakenedTestRules } from '@advisor-kit/core/rules/weakened-tests';
import type { ChangedFile } from './changed-files.js';
import { holdsTests, sideOf, without } from './read-tests.js';

export interface CheckSetup {
  commands: readonly string[];
  /** The text of a file that a command names, where there is one. */
  read(path: string): string | undefined;
}

const rules = weakenedTestRules.definitions;
const configs = rules.files.map(({ path, except }) => ({
  path: new RegExp(path),
  except: new RegExp(except ?? '(?!)', 'gm'),
}));
const shellScript = new RegExp(rules.shellScript);
const checkName = new RegExp(rules.checkName, 'i');
const program = new RegExp(rules.program, 'gm');
const runsTests = new RegExp(rules.runsTests, 'm');

/** Scripts that call scripts are followed this many times. */
const maxScripts = 100;

/** The lines of a package.json that bear on the checks: its tools' settings and some scripts. */
function manifestLines(text: string, callers: string): string[] {
  let manifest: Record<string, unknown>;
  try {
    manifest = Object(JSON.parse(text));
  } catch {
    return text.split('\n');
  }
  const scripts = Object.entries(Object(manifest.scripts));
  const wordsIn = (command: string) => command.split(/[^\w:*-]+/).filter(Boolean);
  const called = new Set(wordsIn(callers));
  for (const [name] of scripts) if (checkName.test(name)) called.add(name);
  const lines = new Set<string>();
  // A set's loop also visits the words that are added on the way.
  for (const word of called) {
    for (const [name, command] of scripts) {
      const isInGroup = word.endsWith(':*') && name.startsWith(word.slice(0, -1));
      if (!isInGroup && ![word, `pre${word}`, `post${word}`].includes(name)) continue;
      lines.add(`${name}: ${command}`);
      for (const next of wordsIn(String(command))) called.add(next);
    }
  }
  const settings = Object.entries(manifest).filter(([key]) => !rules.manifestKeys.includes(key));
  return [...lines, ...settings.map(([key, value]) => `${key}: ${JSON.stringify(value)}`)].sort();
}

/** The files that the commands run, directly or through other scripts, and the text of them all. */
function followCommands({ commands, read }: CheckSetup) {
  const direct = commands.join('\n');
  const scripts = manifestLines(read('package.json') ?? '{}', direct).join('\n');
  const started = `${direct}\n${scripts.replace(/^\S+: /gm, '')}`;
  const files = new Set([...started.matchAll(program)].map(([, path = '']) => path));
  const texts = [started, /\bmake\b/.test(started) ? (read('Makefile') ?? '') : ''];
  const followed = new Set<string>();
  for (const text of texts) {
    // A check also names the code under test, so only a path that looks like tooling counts.
    for (const [word] of text.matchAll(/[\w./-]+/g)) {
      const isTooling = shellScript.test(word) || (/[./]/.test(word) && checkName.test(word));
      if (isTooling) files.add(word);
    }
    for (const path of files) {
      if (followed.has(path) || followed.size >= maxScripts) continue;
      followed.add(path);
      const script = read(path) ?? '';
      if (shellScript.test(path) || /^#!.*sh\b/.test(script)) texts.push(script);
    }
  }
  // A script may be named from any folder, so only the ends of the paths are compared.
  const ends = [...files].map((path) => `/${path.replace(/^(?:\.{0,2}\/)+/, '')}`);
  return {
    callers: texts.join('\n'),
    isRun: (path: string) => ends.some((it) => `/${path}`.endsWith(it) || it.endsWith(`/${path}`)),
  };
}

/** For each file whose edit can change what the checks run, the lines that differ. */
export function changedDefinitions(files: readonly ChangedFile[], setup: CheckSetup) {
  const { callers, isRun } = followCommands(setup);

  /** Undefined for a file that defines no check. */
  function definitionIn(path: string, text: string, before: string): string[] | undefined {
    if (/(?:^|\/)package\.json$/.test(path)) return manifestLines(text || '{}', callers);
    const config = configs.find((it) => it.path.test(path));
    if (config) return text.replace(config.except, '').split('\n');
    // A file of tests is compared test by test, so that a new test raises no flag.
    const isScript = isRun(path) && !holdsTests(path, before || text);
    return isScript || (shellScript.test(path) && runsTests.test(before))
      ? text.split('\n')
      : undefined;
  }

  return files.flatMap((file) => {
    const { path, oldPath = path, unread } = file;
    const [oldText, newText] = [sideOf(file, '-'), sideOf(file, '+')];
    const old = definitionIn(oldPath, oldText, oldText);
    const now = definitionIn(path, newText, oldText);
    if (!old && !now) return [];
    if (unread) return [{ path, lines: [`not shown: ${unread}`] }];
    // A file that only moves has no hunks, and may no longer apply where it is.
    if (oldPath !== path) return [{ path, lines: [`was ${oldPath}`] }];
    const [before = [], after = []] = [old, now].map((it) => it?.filter((line) => line.trim()));
    if (before.join('\n') === after.join('\n')) return [];
    const lines = [
      ...without(after, before).map((line) => `+ ${line.trim()}`),
      ...without(before, after).map((line) => `- ${line.trim()}`),
    ];
    return [{ path, lines: lines.length > 0 ? lines : ['its lines are in another order'] }];
  });
}
