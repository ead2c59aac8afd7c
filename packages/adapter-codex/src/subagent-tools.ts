// All that the advisor subagent may do. Denied paths and redaction apply, as to an attachment.
import { realpath } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { failed, isAdvisorError } from '@advisor-kit/core';
import { subagentRules } from '@advisor-kit/core/rules/subagent';
import type { Settings } from '@advisor-kit/core/settings';
import { type Kit, projectRoot } from '@advisor-kit/runtime';
import { git } from '@advisor-kit/runtime/system/git';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import { redact } from '@advisor-kit/runtime/system/redaction';
import { loadSettings } from '@advisor-kit/runtime/system/settings';
import {
  deniedMatcher,
  readAttachment,
  resolveFileArgument,
} from '@advisor-kit/runtime/workspace/files';
import { collectDiff, describeDiff } from '@advisor-kit/runtime/workspace/show-change';
import * as z from 'zod';

/** Lines in one reply, and characters in one line. */
const maxLines = 400;
const lineLength = 2000;
const path = z.string().min(1).max(4096);
const under = path.optional().describe('a folder');

function page(lines: string[], advice: string): { text: string } {
  const cut = (line: string) =>
    line.length > lineLength ? `${line.slice(0, lineLength)} [The line goes on]` : line;
  const shown = lines.slice(0, maxLines).map(cut);
  if (lines.length > maxLines) shown.push(`[There is more: ${advice}]`);
  return { text: shown.join('\n') || 'Nothing was found.' };
}

/** The text files that hold `text`, from the project's root. Ignored and denied ones are left out. */
async function filesWith(kit: Kit, settings: Settings, text: string, folder?: string) {
  const root = await realpath(projectRoot(kit.cwd));
  const place = (folder && relative(root, await resolveFileArgument(kit, folder))) || '.';
  const scope = (await git(kit, ['rev-parse', '--git-dir'])).ok ? '--untracked' : '--no-index';
  const flags = [scope, '--exclude-standard', '--no-color', '-zIliF'];
  const result = await git(kit, ['grep', ...flags, '-e', text, '--', place]);
  const isDenied = deniedMatcher(settings);
  if (result.ok)
    return String(result.stdout)
      .split('\0')
      .filter((it) => it && !isDenied(it));
  // With no match, git exits 1 and says nothing.
  if (!result.tooLarge && !/^(fatal|error):/.test(result.stderr)) return [];
  throw failed('search_failed', result.stderr, 'Name a smaller folder inside the project.');
}

/** Looks in the redacted file, since one line of a longer secret would not be recognised. */
async function matchesIn(kit: Kit, settings: Settings, file: string, wanted: string) {
  try {
    const { text } = await readAttachment(kit, settings, join(projectRoot(kit.cwd), file));
    return text
      .split('\n')
      .flatMap((line, index) =>
        line.toLowerCase().includes(wanted) ? `${file}:${index + 1}: ${line}` : [],
      );
  } catch (error) {
    if (!isAdvisorError(error)) throw error;
    return [`${file} was not searched: ${error.message}`];
  }
}

const fileTool = <Input extends z.ZodObject>(
  word: 'read' | 'list' | 'search' | 'diff',
  input: Input,
  run: (input: z.output<Input>, kit: Kit) => Promise<{ text: string }>,
) =>
  defineOperation({
    command: `codex ${word}`,
    summary: `For the advisor subagent: ${subagentRules.tools[`codex_${word}`]}`,
    input,
    tool: { name: `codex_${word}`, readOnly: true },
    internal: true,
    run,
    render: ({ text }) => text,
  });

export const fileTools = [
  fileTool(
    'read',
    z.object({ path, from: z.int().min(1).default(1).describe('the first line') }),
    async (input, kit) => {
      const { text } = await readAttachment(kit, await loadSettings(kit), input.path);
      const numbered = text.split('\n').map((line, index) => `${index + 1}\t${line}`);
      return page(numbered.slice(input.from - 1), `go on with from=${input.from + maxLines}`);
    },
  ),
  fileTool('list', z.object({ under }), async (input, kit) =>
    page(await filesWith(kit, await loadSettings(kit), '', input.under), 'name a folder'),
  ),
  fileTool(
    'search',
    z.object({ text: z.string().min(1).max(1000).describe('plain text, in any case'), under }),
    async ({ text, under }, kit) => {
      const settings = await loadSettings(kit);
      let lines: string[] = [];
      for (const file of await filesWith(kit, settings, text, under)) {
        if (lines.length > maxLines) break;
        lines = lines.concat(await matchesIn(kit, settings, file, text.toLowerCase()));
      }
      return page(lines, 'name a folder, or search for something rarer');
    },
  ),
  fileTool('diff', z.object({}), async (_input, kit) => ({
    text: await redact(kit, describeDiff(await collectDiff(kit, await loadSettings(kit)))),
  })),
];
