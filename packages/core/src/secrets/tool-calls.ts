// Which files a tool call may have read or written, as far as its text tells.
import type { ToolCall } from '../turn/index.js';
import { secretRules } from './rules.js';

const { pathFields, commandFields, longestName } = secretRules.toolCalls;
const pathField = new RegExp(pathFields, 'i');
const commandField = new RegExp(commandFields, 'i');
const patchedFile = /^(?:\*\*\* (?:\w+ File|Move to): *|\+\+\+ b\/)(.*\S)/gm;
const redirected = /(?:(?<![=-])>|\btee(?: -\w+)? ) *(?:"([^"\n]+)"|'([^'\n]+)'|([^\s;|&<>()]+))/g;
const quoted = /"([^"\n]+)"|'([^'\n]+)'|((?:[^\s\\"';|&<>]|\\.)+)/g;

const captures = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].flatMap((match) => match.slice(1).filter(Boolean));

/** Each text in a tool's arguments, with the name of its field. Input that is no JSON has none. */
function fieldsOf(input: string): [string, string][] {
  const fields: [string, string][] = [];
  try {
    JSON.parse(input, (key, value) => {
      const texts = [value].flat().filter((it) => typeof it === 'string');
      if (!/^\d+$/.test(key)) fields.push(...texts.map((it): [string, string] => [key, it]));
      return value;
    });
    return fields;
  } catch {
    // Arguments that were cut short still name their file.
    const named = [...input.matchAll(/"(\w{1,40})"\s*:\s*"([^"\n]+)"/g)];
    return [['', input], ...named.map(([, key = '', text = '']): [string, string] => [key, text])];
  }
}

function wordsOf(script: string): string[] {
  const whole = captures(script, quoted).map((word) => word.replace(/\\(.)/g, '$1'));
  const words = [...whole, ...script.split(/[\s'"`\\;|&<>()=:,@{}[\]]+/)];
  return words.flatMap((word) => (word.includes('*') ? [word, word.replaceAll('*', '')] : word));
}

/**
 * `files` are those whose content the input may hold. `words` are all else that may be a path.
 * A call that no adapter has typed is judged by the usual names of its fields.
 */
export function namesIn({ kind, command, paths = [], input }: ToolCall) {
  const isTyped = command !== undefined || (kind === 'edit' && paths.length > 0);
  const fields = isTyped || kind === 'agent' || kind === 'question' ? [] : fieldsOf(input);
  const texts = (name: RegExp) => fields.filter(([key]) => name.test(key)).map(([, text]) => text);
  const scripts = command === undefined ? texts(commandField) : [command];
  const files = [
    ...paths,
    ...texts(pathField),
    ...[...texts(/^/), command ?? ''].flatMap((text) => captures(text, patchedFile)),
    ...scripts.flatMap((script) => captures(script, redirected)),
  ];
  const names = (all: string[]) =>
    [...new Set(all)].filter((it) => it && it.length <= longestName && !it.includes('\0'));
  return { files: names(files), words: names(scripts.flatMap(wordsOf)) };
}

/** A search or a diff prints a file without being given its name, and says which one it was. */
export function withoutDeniedLines(output: string, isDenied: (path: string) => boolean): string {
  const gone = '(withheld: a denied path)';
  let inDeniedFile = false;
  const lines = output.split('\n').flatMap((line) => {
    const start = line.slice(0, longestName);
    const heading = /^(?:diff --git .* "?b\/(.+?)"?|==> (.+) <==)\r?$/.exec(start);
    if (heading) inDeniedFile = isDenied(heading[1] ?? heading[2] ?? '');
    if (inDeniedFile) return heading ? [line, gone] : [];
    const source = /^([^\s:"'\0][^:"'\0]*?)(?::|-\d+-)/.exec(start)?.[1];
    return source && /[./]/.test(source) && isDenied(source) ? `${source}: ${gone}` : line;
  });
  return lines.join('\n');
}
