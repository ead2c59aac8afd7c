// Expands a word as the shell would, as far as that can be known without running anything.
import { posix } from 'node:path';
import {
  forEachChild,
  type ParameterExpansionPart,
  type ParsedScript,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash';
import { type CommandResult, globMatcher, limits, type Shell, textOf, unknown } from './call.js';

/** Follows the script of a substitution. */
export type Substitute = (script: ParsedScript, shell: Shell) => CommandResult;

function variable(name: string, shell: Shell): readonly string[] | undefined {
  const { env, home } = shell.analysis.around;
  const set = shell.variables.get(name === '*' ? '@' : name);
  if (set) return set;
  if (/^[1-9]$/.test(name)) {
    const given = shell.variables.get('@');
    return given && [given[Number(name) - 1] ?? ''];
  }
  if (name === 'PWD') return [shell.cwd];
  if (name === 'HOME') return [home];
  if (['$', '!', 'RANDOM'].includes(name)) return ['0'];
  const value = shell.place === 'here' && Object.hasOwn(env, name) ? env[name] : undefined;
  // A value that is no path may be a secret, which a reason would quote.
  if (value && /^\/|^[\w.-]{0,20}$/.test(value) && !/KEY|TOKEN|SECRET|PASS/.test(name))
    return [value];
  if (name === 'SHELL' || name === 'BASH') return ['sh'];
  return name === 'TMPDIR' ? ['/tmp'] : undefined;
}

/** What is left when the shortest or longest start or end that matches is taken off. */
function trimmed(value: string, operator: string, glob: string): string {
  const isMatch = globMatcher([glob]);
  const lengths = Array.from({ length: Math.min(value.length, 500) + 1 }, (_, length) => length);
  for (const length of operator.length === 2 ? lengths.reverse() : lengths) {
    const cut = operator.startsWith('#') ? length : value.length - length;
    const [start, end] = [value.slice(0, cut), value.slice(cut)];
    if (operator.startsWith('#') ? isMatch(start) : isMatch(end)) {
      return operator.startsWith('#') ? end : start;
    }
  }
  return value;
}

function parameter(part: ParameterExpansionPart, shell: Shell, run: Substitute): readonly string[] {
  const { operation, prefix } = part;
  const values = prefix ? undefined : variable(part.parameter, shell);
  if (operation?.type === 'Default' && !/[?+]/.test(operation.operator)) {
    return values?.join('') ? values : [expandText(operation.operand, shell, run)];
  }
  if (!values) return [unknown];
  if (operation?.type === 'Remove') {
    return values.map((value) => trimmed(value, operation.operator, operation.operand.value));
  }
  const isPlain = !operation || (operation.type === 'Default' && operation.operator.endsWith('?'));
  if (!isPlain) return [unknown];
  const index = Number(part.index?.value);
  return Number.isInteger(index) ? [values[index] ?? ''] : values;
}

function followSubstitutions(node: SyntaxNode, shell: Shell, run: Substitute): void {
  if (node.type === 'Script') run(node, shell);
  else forEachChild(node, (child) => followSubstitutions(child, shell, run));
}

function alternatives(part: WordPart, shell: Shell, run: Substitute): readonly string[] {
  switch (part.type) {
    case 'DoubleQuoted':
    case 'LocaleString':
      return combine(part.parts, shell, run, true);
    case 'SimpleExpansion':
      return variable(part.text.slice(1), shell) ?? [unknown];
    case 'ParameterExpansion':
      return parameter(part, shell, run);
    case 'CommandExpansion':
      return [textOf(part.script && run(part.script, shell).output).trimEnd()];
    case 'ProcessSubstitution': {
      const { written } = shell.analysis;
      const path = `/dev/fd/${63 + written.size}`;
      const output = part.script && run(part.script, shell).output;
      written.set(path, () => textOf(output));
      return [path];
    }
    case 'BraceExpansion': {
      const inner = part.text.slice(1, -1);
      if (/[{$`]/.test(inner)) return [unknown];
      return inner.replace(/["']/g, '').split(inner.includes(',') ? ',' : '..');
    }
    case 'ExtendedGlob':
      return ['*'];
    case 'ArithmeticExpansion':
      followSubstitutions(part, shell, run);
      return ['0'];
    default:
      return [part.value];
  }
}

const isExpansion = ({ type }: WordPart) =>
  type === 'SimpleExpansion' || type === 'ParameterExpansion' || type === 'CommandExpansion';

function combine(parts: readonly WordPart[], shell: Shell, run: Substitute, quoted: boolean) {
  let words = [''];
  for (const part of parts) {
    const found = alternatives(part, shell, run);
    const splits = !quoted && isExpansion(part);
    const pieces = splits ? found.flatMap((text) => text.trim().split(/\s+/)) : found;
    if (words.length * pieces.length > limits.steps) throw new Error('a word expands too far');
    words = words.flatMap((start) => pieces.map((piece) => start + piece));
    if (words.some(({ length }) => length > limits.fileBytes))
      throw new Error('a word is too long');
  }
  return words;
}

function withHome(word: Word, text: string, { analysis }: Shell): string {
  if (/^~[a-z]/.test(word.text)) return text.replace('~', '/home/');
  const hasTilde = /^(?:\w+=)?~(?:\/|$)/.test(word.text);
  return hasTilde ? text.replace('~', () => analysis.around.home) : text;
}

/** The paths that a glob matches in the project. Elsewhere, or without a match, the glob itself. */
export function expandGlob(glob: string, shell: Shell): string[] {
  const { around } = shell.analysis;
  const isInProject = `${posix.resolve(shell.cwd, glob)}/`.startsWith(`${around.project}/`);
  if (shell.place !== 'here' || !isInProject) return [glob];
  const factsOf = (path: string) => around.facts(posix.resolve(shell.cwd, path));
  let found = [''];
  for (const [index, part] of glob.split('/').entries()) {
    const join = (folder: string, name: string) => (index === 0 ? name : `${folder}/${name}`);
    const isMatch = globMatcher([part]);
    const namesIn = (folder: string) =>
      around
        .list(posix.resolve(shell.cwd, folder))
        .filter((name) => isMatch(name) && (part.startsWith('.') || !name.startsWith('.')));
    const next = found.flatMap((folder) => [
      // In zsh, and in bash with globstar, `**` also stands for no folder at all.
      ...(part === '**' ? [folder || '.'] : []),
      ...(/[*?[]/.test(part) ? namesIn(folder) : [part]).map((name) => join(folder, name)),
    ]);
    // Too many to look at one by one, so their folders stand for them.
    if (next.length > limits.paths) return found.map((folder) => `${folder || '.'}/${unknown}`);
    found = next;
  }
  const existing = found.filter(factsOf);
  return existing.length > 0 ? existing : [glob];
}

/** One text, as in an assignment or a here-document: not split, and with no glob expanded. */
export function expandText(
  word: Pick<Word, 'text' | 'value' | 'parts'>,
  shell: Shell,
  run: Substitute,
): string {
  const text = word.parts ? combine(word.parts, shell, run, true).join(' ') : word.value;
  return withHome(word as Word, text, shell);
}

export function expandWord(word: Word, shell: Shell, run: Substitute): string[] {
  const { parts } = word;
  if (!parts) return [withHome(word, word.value, shell)];
  const texts = combine(parts, shell, run, false).map((text) => withHome(word, text, shell));
  const isBare = (part: WordPart) =>
    isExpansion(part) || ['Glob', 'ExtendedGlob', 'BraceExpansion'].includes(part.type);
  if (!parts.some(isBare)) return texts;
  return texts
    .filter(Boolean)
    .flatMap((text) => (/[*?[]/.test(text) ? expandGlob(text, shell) : [text]));
}
