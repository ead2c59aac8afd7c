// All that the advisor subagent may do. Denied paths and redaction apply, as to an attachment.
import { failed, plural } from '@advisor-kit/core';
import { subagentRules } from '@advisor-kit/core/subagent';
import type { Kit } from '@advisor-kit/runtime';
import {
  collectDiff,
  deniedMatcher,
  describeDiff,
  git,
  readAttachment,
} from '@advisor-kit/runtime/evidence';
import { defineOperation } from '@advisor-kit/runtime/operation';
import { redact } from '@advisor-kit/runtime/redaction';
import { loadSettings } from '@advisor-kit/runtime/settings';
import * as z from 'zod';

const { lines: maxLines, lineLength } = subagentRules.limits;
const path = z.string().min(1).max(4096);
const under = path.optional().describe("a folder, from the project's root");

function page(lines: string[], advice: string): { text: string } {
  const shown = lines.slice(0, maxLines).map((line) => line.slice(0, lineLength));
  const rest = lines.length - shown.length;
  if (rest > 0) shown.push(`[${plural(rest, 'more line')}: ${advice}]`);
  return { text: shown.join('\n') || 'Nothing was found.' };
}

/** Each match is its path and its other columns. Ignored and denied files are left out. */
async function grep(kit: Kit, args: string[], folder = '.'): Promise<string> {
  const run = (scope: string) =>
    git(kit, ['grep', scope, '--exclude-standard', '--no-color', '-zI', ...args, '--', folder]);
  const inRepository = (await git(kit, ['rev-parse', '--git-dir'])).ok;
  const result = await run(inRepository ? '--untracked' : '--no-index');
  if (result.ok) return String(result.stdout);
  // With no match, git exits 1 and says nothing.
  if (!result.tooLarge && !/^(fatal|error):/.test(result.stderr)) return '';
  throw failed('search_failed', result.stderr, 'Name a smaller folder inside the project.');
}

const fileTool = <Input extends z.ZodObject>(
  word: string,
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
  fileTool('list', z.object({ under }), async (input, kit) => {
    const isDenied = deniedMatcher(await loadSettings(kit));
    const paths = (await grep(kit, ['-l', '-e', ''], input.under)).split('\0');
    return page(
      paths.filter((it) => it && !isDenied(it)),
      'name a folder',
    );
  }),
  fileTool(
    'search',
    z.object({ text: z.string().min(1).max(1000).describe('plain text, in any case'), under }),
    async (input, kit) => {
      const isDenied = deniedMatcher(await loadSettings(kit));
      const found = await grep(kit, ['-niF', '--no-column', '-e', input.text], input.under);
      const lines = [...found.matchAll(/([^\0]+)\0(\d+)\0([^\n]*)\n/gy)]
        .filter(([, file = '']) => !isDenied(file))
        .map(([, file, number, line]) => `${file}:${number}: ${line}`);
      // Before the lines are cut, since half a secret is no longer recognised.
      const safe = await Promise.all(lines.slice(0, maxLines).map((line) => redact(kit, line)));
      return page([...safe, ...lines.slice(maxLines)], 'search for something rarer');
    },
  ),
  fileTool('diff', z.object({}), async (_input, kit) => ({
    text: await redact(kit, describeDiff(await collectDiff(kit, await loadSettings(kit)))),
  })),
];
