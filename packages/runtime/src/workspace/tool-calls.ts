// The one step that a worker's words and tool calls pass before any mode stores or sends them.
import { resolve } from 'node:path';
import { keepEnds, plainText } from '@advisor-kit/core';
import { secretRules } from '@advisor-kit/core/rules/secrets';
import type { Settings } from '@advisor-kit/core/settings';
import type { ToolCall, Turn } from '@advisor-kit/core/turn';
import { type Kit, userHome } from '../system/kit.js';
import { pathWithin, projectRoot, realPath } from '../system/project.js';
import { redact } from '../system/redaction.js';
import { userDenyPaths } from '../system/settings.js';
import { deniedMatcher, pathInOtherWorktree } from './files.js';
import { hiddenGap } from './show-change.js';

const longestName = 500;
const { pathFields, commandFields } = secretRules.toolCalls;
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
function namesIn({ kind, command, paths = [], input }: ToolCall) {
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
function withoutDeniedLines(output: string, isDenied: (path: string) => boolean): string {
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

const withheld = '(Withheld: this call touches a denied path.)';

// The first cut bounds the work of redaction. The second removes any secret that it split.
const cutMargin = 20_000;

/** Redacted, and then cut in the middle to `limit` characters. */
export const cleanText = async (kit: Kit, text: string, limit: number): Promise<string> =>
  keepEnds(await redact(kit, keepEnds(text, limit + cutMargin)), limit);

/** The worker may have been in the project's folder or in `cwd` when it named the path. */
function deniedFrom(kit: Kit, settings: Settings, cwd = kit.cwd) {
  const matches = deniedMatcher(settings);
  const root = projectRoot(kit.cwd);
  const realRoot = realPath(root);
  const folders = [...new Set([kit.cwd, cwd])];
  const answers = new Map<string, boolean>();
  function isDeniedIn(folder: string, name: string): boolean {
    const path = resolve(folder, name.replace(/^~(?=\/)/, userHome(kit.env)));
    const real = realPath(path);
    const spellings = [pathWithin(root, path), pathWithin(realRoot, real)];
    // Outside the project, a pattern that starts at its root may still mean another worktree's.
    if (spellings[1] === undefined) spellings.push(real, pathWithin(projectRoot(real), real));
    else spellings.push(pathInOtherWorktree(realRoot, real));
    return spellings.some((it) => it && (matches(it) || matches(`${it}/`)));
  }
  return (name: string): boolean => {
    const denied = answers.get(name) ?? folders.some((folder) => isDeniedIn(folder, name));
    answers.set(name, denied);
    return denied;
  };
}

/** What a check or a hook printed, redacted, and without the lines that it quotes from denied files. */
export function cleanOutput(
  kit: Kit,
  settings: Settings,
  { stdout, stderr }: { stdout: string; stderr: string },
): Promise<string> {
  const output = plainText(`${stdout}\n${stderr}`).trim();
  return redact(kit, withoutDeniedLines(output, deniedFrom(kit, settings)));
}

/**
 * A call that names a denied path loses its result, and one that writes to it its input too. What
 * is left is redacted and cut. No `command` or `paths` is kept, since neither has been redacted.
 */
export async function cleanToolCalls(
  kit: Kit,
  settings: Settings,
  { toolCalls: calls, cwd }: Pick<Turn, 'toolCalls' | 'cwd'>,
  limits: { input: number; result: number },
): Promise<{ toolCalls: ToolCall[]; gaps: string[] }> {
  if (calls.length === 0) return { toolCalls: [], gaps: [] };
  const isDenied = deniedFrom(kit, settings, cwd);
  const user =
    settings.denyPaths.length > 0 ? { ...settings, denyPaths: await userDenyPaths(kit) } : settings;
  const userDenies = deniedFrom(kit, user, cwd);
  const toolCalls: ToolCall[] = [];
  let hidden = 0;
  for (const call of calls) {
    const { files, words } = namesIn(call);
    const denied = [...files, ...words].filter(isDenied);
    if (!denied.every(userDenies)) hidden++;
    const input = files.some(isDenied) ? `${files.join(', ')} ${withheld}` : call.input;
    const result = denied.length > 0 ? withheld : withoutDeniedLines(call.result, isDenied);
    const { id, kind, name, failed } = call;
    toolCalls.push({
      id,
      kind,
      name,
      failed,
      input: await cleanText(kit, input, limits.input),
      result: await cleanText(kit, result, limits.result),
    });
  }
  return { toolCalls, gaps: hiddenGap(hidden, 'tool call') };
}
