// The tools of an advisor that has no program of its own. All text comes through `readAttachment`,
// which keeps to the workspace, refuses denied paths and redacts.
import { realpath } from 'node:fs/promises';
import { relative } from 'node:path';
import { messageOf, oneLine } from '@advisor-kit/core';
import type { Settings } from '@advisor-kit/core/settings';
import * as z from 'zod';
import type { Kit } from '../system/kit.js';
import { runProcess } from '../system/process.js';
import { projectRoot } from '../system/project.js';
import { redact } from '../system/redaction.js';
import { deniedMatcher, readAttachment, resolveFileArgument } from '../workspace/files.js';
import type { FileTool } from './backend.js';

const toolCharacters = 16_000;
const searchedFiles = 50;
const lineCharacters = 1000;
const path = z.string().max(4096);

/** As many lines as one result may hold, and how to get the others. */
function fitted(lines: readonly string[], howToGoOn: string): string {
  let size = 0;
  const cut = lines.map((line) =>
    line.length > lineCharacters ? `${line.slice(0, lineCharacters)}…` : line,
  );
  const shown = cut.filter((line) => {
    size += line.length + 1;
    return size <= toolCharacters;
  });
  const left = lines.length - shown.length;
  return (
    [...shown, ...(left > 0 ? [`(${left} more lines. ${howToGoOn})`] : [])].join('\n') ||
    '(Nothing.)'
  );
}

/** Git finds them, in a repository or not, and leaves out what is ignored, binary or a link. */
async function filesHolding(kit: Kit, settings: Settings, text: string, under: string) {
  const folder = relative(kit.cwd, await resolveFileArgument(kit, under)) || '.';
  const search = ['grep', '--no-index', '--exclude-standard', '--no-color', '-lzIiF', '-e', text];
  const run = await runProcess(kit, 'git', ['--literal-pathspecs', ...search, '--', folder], {
    timeoutMs: 10_000,
    maxOutput: 16_000_000,
  });
  if (run.exitCode !== 0 && run.exitCode !== 1)
    throw new Error('The search failed. Try a smaller folder.');
  const isDenied = deniedMatcher(settings);
  return run.stdout.split('\0').filter((file) => file && !isDenied(file));
}

const numbered = (text: string) =>
  text.split(/\r?\n/).map((line, index) => ({ line, number: index + 1 }));

function tool<Input extends z.ZodObject>(
  name: string,
  description: string,
  input: Input,
  run: (kit: Kit, input: z.output<Input>) => Promise<string>,
): FileTool {
  const { $schema: _, ...parameters } = z.toJSONSchema(input, {
    // Not every server takes limits in a schema.
    override: ({ jsonSchema }) => {
      for (const key of ['minLength', 'maxLength']) delete jsonSchema[key];
    },
  });
  return {
    name,
    description,
    parameters,
    async run(kit, given) {
      // Models often send null for what they leave out.
      const parsed = input.safeParse(
        Object.fromEntries(Object.entries(given ?? {}).filter(([, value]) => value !== null)),
      );
      if (!parsed.success) return oneLine(z.prettifyError(parsed.error), lineCharacters);
      try {
        const root = await realpath(projectRoot(kit.cwd));
        return await run({ ...kit, cwd: root, workspace: root }, parsed.data);
      } catch (error) {
        return redact(kit, oneLine(messageOf(error), lineCharacters));
      }
    },
  };
}

export const fileTools = (settings: Settings): FileTool[] => [
  tool(
    'read',
    "Read a text file. Paths start at the project's root.",
    z.object({ path, fromLine: z.coerce.number().optional() }),
    async (kit, { path, fromLine = 1 }) => {
      const { text } = await readAttachment(kit, settings, path);
      const lines = numbered(text).filter(({ number }) => number >= fromLine);
      return fitted(
        lines.map(({ number, line }) => `${number}: ${line}`),
        'Read on from the next line.',
      );
    },
  ),
  tool(
    'grep',
    'Find the lines that hold a text, in any letter case. It is not a regular expression.',
    z.object({ pattern: z.string().min(1).max(500), path: path.optional() }),
    async (kit, { pattern, path = '.' }) => {
      const files = await filesHolding(kit, settings, pattern, path);
      const found: string[] = [];
      for (const file of files.slice(0, searchedFiles)) {
        // Matched again after redaction, so that a search cannot spell out a secret.
        const read = await readAttachment(kit, settings, file).catch(() => undefined);
        for (const { number, line } of numbered(read?.text ?? '')) {
          if (line.toLowerCase().includes(pattern.toLowerCase()))
            found.push(`${file}:${number}: ${line}`);
        }
      }
      const rest =
        files.length > searchedFiles
          ? `\n(Only ${searchedFiles} files were searched. Name a folder.)`
          : '';
      return fitted(found, 'Name a folder.') + rest;
    },
  ),
  tool(
    'list',
    'List the text files in the project, or in one of its folders.',
    z.object({ path: path.optional() }),
    async (kit, { path = '.' }) =>
      redact(kit, fitted(await filesHolding(kit, settings, '', path), 'Name a folder.')),
  ),
];
