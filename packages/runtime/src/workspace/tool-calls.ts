// The one step that a worker's words and tool calls pass before any mode stores or sends them.
import { resolve } from 'node:path';
import { keepEnds, plainText } from '@advisor-kit/core';
import { namesIn, withoutDeniedLines } from '@advisor-kit/core/secrets';
import type { Settings } from '@advisor-kit/core/settings';
import type { ToolCall, Turn } from '@advisor-kit/core/turn';
import { type Kit, userHome } from '../platform/kit.js';
import { pathWithin, projectRoot, realPath } from '../platform/project.js';
import { redact } from '../platform/redaction/index.js';
import { loadUserSettings } from '../platform/settings/load.js';
import { deniedMatcher, pathInOtherWorktree } from './denied-paths.js';
import { hiddenGap } from './show-change.js';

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
  const user = settings.denyPaths.length > 0 ? await loadUserSettings(kit) : settings;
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
      ...{ id, kind, name, failed },
      input: await cleanText(kit, input, limits.input),
      result: await cleanText(kit, result, limits.result),
    });
  }
  return { toolCalls, gaps: hiddenGap(hidden, 'tool call') };
}
