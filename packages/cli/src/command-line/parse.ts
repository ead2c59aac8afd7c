import { badInput, oneLine } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import type { Operation } from '@advisor-kit/runtime/operation';
import { Command, CommanderError, Option } from 'commander';
import { commandGroups, operationsOf } from '../commands/index.js';
import { version } from '../version.js';
import { declareInput } from './flags.js';
import { examplesOf, otherSection, placeOf, sectionOf } from './help.js';

export type Request =
  { operation: Operation; input: Record<string, unknown> } | { help: string } | { version: string };

const jsonOption = () => new Option('--json', 'print one JSON object');

const looksLikeFlag = (word: string) => /^-[^\s=]*(?:=|$)/.test(word);

/** Takes "- Wrote the parser" for text. Models and people open messages with a bullet. */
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

function createProgram(write: (text: string) => void): Command {
  return new TextCommand('advisor')
    .description('A read-only second model for your coding agent.')
    .version(version)
    .addOption(jsonOption())
    .configureOutput({ writeOut: write, writeErr: write, outputError: () => {} })
    .addHelpText('after', examplesOf(''))
    .enablePositionalOptions()
    .exitOverride();
}

export async function parseCommandLine(args: string[], kit: Kit): Promise<Request> {
  let printed = '';
  let request: Request | undefined;
  const program = createProgram((text) => {
    printed += text;
  });
  const [first = ''] = args.filter((arg) => !arg.startsWith('-') && arg !== 'help');

  const isCompleting = first === 'complete';
  const names = [...Object.keys(commandGroups), ...(isCompleting ? [] : ['complete'])];
  for (const name of names.sort((a, b) => placeOf(a) - placeOf(b))) {
    const group = commandGroups[name];
    const parent = program
      .command(name, { hidden: group?.internal })
      .description(group?.summary ?? 'Print the completion script for bash, zsh or fish')
      .helpGroup(sectionOf(name))
      .addHelpText('after', examplesOf(name))
      .addOption(jsonOption());
    if (!group || (name !== first && !isCompleting)) continue;
    for (const operation of await (isCompleting ? operationsOf(group, kit) : group.load(kit))) {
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

  program.commandsGroup(otherSection).helpCommand('help [command]', 'Show the help of a command');
  if (isCompleting) (await import('@bomb.sh/tab/commander')).default(program);

  try {
    program.parse(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.code === 'commander.version') return { version };
    if (error.exitCode === 0 || args.length === 0) return { help: printed.trimEnd() };
    const known = Object.hasOwn(commandGroups, first) ? `${first} ` : '';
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
