import { badInput, oneLine } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import type { Operation } from '@advisor-kit/runtime/system/operation';
import { version } from '@advisor-kit/runtime/system/version';
import { Command, CommanderError, Option } from 'commander';
import { allOperations, commandGroups, lastHeading, operationsOf } from './commands.js';
import { declareInput } from './flags.js';

const runTasks = 'advisor run --tasks TASKS.md --check "npm test"';
const question = 'advisor consult "Is this migration safe?" --diff';

const draftPlan = 'advisor plan draft "Add CSV export" --out TASKS.md';

/** The examples in `--help`, by command. The empty key is for `advisor` itself. */
export const examples: Record<string, string[]> = {
  '': [draftPlan, runTasks, 'advisor review', question],
  run: [runTasks, 'advisor run --tasks TASKS.md --dry-run', 'advisor run --resume --retry'],
  review: [
    'advisor review',
    'advisor review --base main --fail-on blocker',
    'advisor review --fix --check "npm test"',
    'advisor review on',
  ],
  plan: [draftPlan],
  consult: [question, 'advisor consult "Why does this hang?" --file src/queue.ts'],
  report: ['advisor report', 'advisor report --format html'],
  lead: ['advisor lead start --session ID --goal "Clear the sprint" --tasks TASKS.md'],
  guard: ['advisor guard check -- "git reset --hard"', 'advisor guard on'],
  install: ['advisor install', 'advisor install codex --dry-run'],
  config: ['advisor config set via codex'],
  eval: ['advisor eval --cases 20'],
};

function examplesOf(command: string): string {
  const lines = examples[command] ?? [];
  const more = command === '' ? '\n\n`advisor COMMAND --help` lists the flags of one command.' : '';
  return lines.length > 0 ? `\nExamples:\n${lines.map((it) => `  ${it}`).join('\n')}${more}` : '';
}

export type Request =
  { operation: Operation; input: Record<string, unknown> } | { help: string } | { version: string };

const jsonOption = () => new Option('--json', 'print one JSON object');

const looksLikeFlag = (word: string) => /^-[^\s=]*(?:=|$)/.test(word);

/** Reads "- Wrote the parser" as text and not as a flag, since messages often start with a bullet. */
class TextCommand extends Command {
  override createCommand(name?: string): Command {
    return new TextCommand(name);
  }

  override parseOptions(args: string[]) {
    const { operands, unknown } = super.parseOptions(args);
    const isText = this.commands.length === 0 && !unknown.some(looksLikeFlag);
    return isText ? { operands: [...operands, ...unknown], unknown: [] } : { operands, unknown };
  }
}

export async function parseCommandLine(args: string[], kit: Kit): Promise<Request> {
  let printed = '';
  let request: Request | undefined;
  const write = (text: string) => {
    printed += text;
  };
  const program = new TextCommand('advisor')
    .description('A read-only second model for your coding agent.')
    .version(version)
    .addOption(jsonOption())
    .configureOutput({ writeOut: write, writeErr: write, outputError: () => {} })
    .addHelpText('after', examplesOf(''))
    .enablePositionalOptions()
    .exitOverride();
  const [first = ''] = args.filter((arg) => !arg.startsWith('-') && arg !== 'help');

  const isCompleting = first === 'complete';
  const operations = await (isCompleting ? allOperations(kit) : operationsOf(first, kit));
  for (const { name, heading, summary, internal } of commandGroups) {
    // The library adds that command itself.
    if (isCompleting && name === 'complete') continue;
    const parent = program
      .command(name, { hidden: internal })
      .description(summary)
      .helpGroup(heading)
      .addHelpText('after', examplesOf(name))
      .addOption(jsonOption());
    for (const operation of operations.filter(({ command }) => command.split(' ')[0] === name)) {
      const [, second] = operation.command.split(' ');
      const command = second ? parent.command(second, { hidden: operation.internal }) : parent;
      const readInput = declareInput(command.description(operation.summary), operation);
      if (second) command.addOption(jsonOption());
      if (second) parent.helpCommand(true);
      command.action(() => {
        request = { operation, input: readInput() };
      });
    }
  }

  program.commandsGroup(lastHeading).helpCommand('help [command]', 'Show the help of a command');
  if (isCompleting) (await import('@bomb.sh/tab/commander')).default(program);

  try {
    program.parse(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.code === 'commander.version') return { version };
    if (error.exitCode === 0 || args.length === 0) return { help: printed.trimEnd() };
    const known = commandGroups.some(({ name }) => name === first) ? `${first} ` : '';
    const needsCommand = error.code === 'commander.help';
    const isUnquoted =
      error.code === 'commander.excessArguments' ||
      (error.code === 'commander.unknownOption' && args.join(' ').startsWith('guard check '));
    const hint = isUnquoted ? 'Quote text that has spaces. ' : '';
    throw badInput(
      'bad_usage',
      needsCommand ? 'A command is missing.' : oneLine(error.message.replace(/^error: /, ''), 300),
      needsCommand ? printed.trimEnd() : `${hint}See \`advisor ${known}--help\`.`,
    );
  }
  // The library has printed the completions itself.
  if (isCompleting) return { help: '' };
  return request ?? { help: program.helpInformation().trimEnd() };
}
