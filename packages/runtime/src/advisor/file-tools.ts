// The one way in which an advisor reads, whatever its backend: three tools over one revision, with a
// budget, and a record of each use.
import { fenced, formatDuration, messageOf, oneLine, plural } from '@advisor-kit/core';
import { advisorRules } from '@advisor-kit/core/rules/advisor';
import type { Settings } from '@advisor-kit/core/settings';
import * as z from 'zod';
import type { Kit } from '../system/kit.js';
import { redact } from '../system/redaction.js';
import type { Snapshot } from '../workspace/changed-files.js';
import { type FileMatches, openRevision, type Revision } from '../workspace/revision.js';
import { takeSnapshot } from '../workspace/snapshot.js';
import type { FileTools, ToolUse } from './backend.js';

const rules = advisorRules.tools;
const path = z.string().max(4096);
const lineNumber = z.coerce.number().optional();

const cut = (line: string) =>
  line.length > rules.lineCharacters ? `${line.slice(0, rules.lineCharacters)}…` : line;

/** As many lines as one result may hold, and how to get the others. */
async function fitted(lines: Iterable<string> | AsyncIterable<string>, howToGoOn: string) {
  let text = '';
  for await (const line of lines) {
    if (text.length + cut(line).length > rules.resultCharacters) {
      return `${text}(There is more. ${howToGoOn})`;
    }
    text += `${cut(line)}\n`;
  }
  return text.slice(0, -1) || '(Nothing.)';
}

/** As `grep -C` prints them, with each file's name given once. */
async function* withContext(files: AsyncIterable<FileMatches>, context: number) {
  for await (const { path, lines, matches } of files) {
    yield path;
    const matching = new Set(matches);
    let shownTo = 0;
    for (const match of matches) {
      const from = Math.max(shownTo + 1, match - context);
      if (context > 0 && shownTo > 0 && from > shownTo + 1) yield '--';
      shownTo = Math.min(match + context, lines.length - (lines.at(-1) ? 0 : 1));
      for (let at = from; at <= shownTo; at++) {
        yield `${at}${matching.has(at) ? ':' : '-'} ${lines[at - 1]}`;
      }
    }
  }
}

function tool<Input extends z.ZodObject>(
  name: string,
  description: string,
  input: Input,
  run: (revision: Revision, input: z.output<Input>) => Promise<string>,
) {
  const { $schema: _, ...parameters } = z.toJSONSchema(input, {
    // Not every server takes limits in a schema.
    override: ({ jsonSchema }) => {
      for (const key of ['minLength', 'maxLength']) delete jsonSchema[key];
    },
  });
  return {
    definition: { name, description, parameters: parameters as object },
    async run(revision: () => Promise<Revision>, given: unknown): Promise<string> {
      // Models often send null for what they leave out.
      const parsed = input.safeParse(
        Object.fromEntries(Object.entries(given ?? {}).filter(([, value]) => value !== null)),
      );
      if (!parsed.success) return oneLine(z.prettifyError(parsed.error), rules.lineCharacters);
      return run(await revision(), parsed.data);
    },
  };
}

const tools = [
  tool(
    'read',
    "Read a text file, or a range of its lines. Paths start at the project's root.",
    z.object({ path, fromLine: lineNumber, toLine: lineNumber }),
    async (revision, { path, fromLine = 1, toLine }) => {
      const lines = (await revision.read(path)).replace(/\r?\n$/, '').split(/\r?\n/);
      const range = lines
        .map((line, index) => `${index + 1}: ${line}`)
        .slice(Math.max(0, fromLine - 1), toLine || undefined);
      const length = `The file has ${plural(lines.length, 'line')}.`;
      return range.length > 0 ? fitted(range, `${length} Read on from the next line.`) : length;
    },
  ),
  tool(
    'grep',
    `Find a text or a regular expression, in any letter case, in the project or under a path. Each match comes with \`context\` lines around it, ${rules.contextLines} by default.`,
    z.object({
      pattern: z
        .string()
        .min(1)
        .max(500)
        .refine((it) => !/[\n\0]/.test(it), 'A pattern is one line.'),
      path: path.optional(),
      context: lineNumber,
    }),
    (revision, { pattern, path, context = rules.contextLines }) =>
      fitted(
        withContext(revision.search(pattern, { under: path }), Math.max(0, Math.floor(context))),
        'Name a folder, or ask for less context.',
      ),
  ),
  tool(
    'list',
    'List the files in the project, or in one of its folders.',
    z.object({ path: path.optional() }),
    (revision, { path = '.' }) => fitted(revision.pathsUnder(path), 'Name a folder.'),
  ),
];

/** `parameters` is a JSON Schema. */
export const toolDefinitions = tools.map(({ definition }) => definition);

export interface ToolBudget {
  maxToolCalls: number;
  timeoutMs: number;
}

/** For tools whose calls something else counts, or that a person watches. */
export const noBudget: ToolBudget = { maxToolCalls: Infinity, timeoutMs: Infinity };

/** For the system prompt. */
export const describeBudget = ({ maxToolCalls, timeoutMs }: ToolBudget): string =>
  rules.brief
    .replace('{calls}', plural(maxToolCalls, 'tool call'))
    .replace('{time}', formatDuration(timeoutMs * rules.shareOfTime));

/** The tools of one question. Without a `revision` they read the work tree as it is at first use. */
export function fileTools(
  kit: Kit,
  settings: Settings,
  { maxToolCalls, timeoutMs, revision }: ToolBudget & { revision?: Snapshot },
): FileTools {
  const closesAt = performance.now() + timeoutMs * rules.shareOfTime;
  const uses: ToolUse[] = [];
  let calls = 0;
  const isSpent = () => calls >= maxToolCalls || performance.now() >= closesAt;
  let opening: Promise<Revision> | undefined;
  const open = async () =>
    openRevision(kit, settings, revision ?? (await takeSnapshot(kit, settings)));

  async function outputOf(name: string, input: unknown): Promise<string> {
    const found = tools.find(({ definition }) => definition.name === name);
    if (!found) return 'There is no such tool. You have read, grep and list.';
    try {
      return await found.run(() => (opening ??= open()), input);
    } catch (error) {
      return oneLine(messageOf(error), rules.lineCharacters);
    }
  }

  return {
    uses,
    isSpent,
    async run(name, given) {
      if (isSpent()) return `Not run. ${rules.spent}`;
      // Counted before anything is awaited, because a host makes several calls at once.
      const left = maxToolCalls - ++calls;
      const input = oneLine(await redact(kit, JSON.stringify(given) ?? ''), 300);
      const use = { tool: oneLine(name, 100), input };
      kit.progress(`The advisor looks at the code: ${use.tool} ${oneLine(input, 100)}`);
      // Files are redacted whole. This pass is for names, and for what an error repeats.
      const output = await redact(kit, await outputOf(name, given));
      uses.push({ ...use, output });
      if (left === 0 || performance.now() >= closesAt) return `${output}\n\n${rules.spent}`;
      return left <= rules.warnAt ? `${output}\n\n(${plural(left, 'tool call')} left.)` : output;
    },
  };
}

/** What an advisor has read, as a section of a later prompt. A result that does not fit is only named. */
export function describeReads(
  uses: readonly ToolUse[],
  maxLength = rules.quotedCharacters,
): string {
  let room = maxLength;
  const sections = uses.map(({ tool, input, output }) => {
    if (output.length > room) return `${tool} ${input} (left out for length)`;
    room -= output.length;
    return `${tool} ${input}\n${fenced(output)}`;
  });
  return uses.length > 0 ? [rules.readsHeading, ...sections].join('\n\n') : '';
}
