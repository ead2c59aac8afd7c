import type { Operation } from '@advisor-kit/runtime/operation';
import { Argument, type Command, Option } from 'commander';
import { type Field, fieldsOf, flagUsage, helpOf, placeholderOf } from './fields.js';

// Anything but digits stays text, so that the schema can say what is wrong with it.
const toNumber = (text: string) => (/^-?\d*\.?\d+$/.test(text) ? Number(text) : text);

function toOption(field: Field): Option {
  const { type } = field;
  const option = new Option(flagUsage(field), helpOf(field));
  if (type === 'number') return option.argParser(toNumber);
  if (type !== 'array') return option;
  return option.argParser((item, earlier: string[] = []) => [...earlier, item]);
}

function toArgument(field: Field): Argument {
  const argument = new Argument(placeholderOf(field), field.help);
  return field.type === 'number' ? argument.argParser(toNumber) : argument;
}

/** Adds the operation's arguments and flags, and returns a reader of what was given. */
export function declareInput(command: Command, operation: Operation) {
  const { positionals, flags } = fieldsOf(operation);
  for (const field of positionals) command.addArgument(toArgument(field));
  for (const field of flags) command.addOption(toOption(field));
  return (): Record<string, unknown> => {
    const { json: _, ...options } = command.optsWithGlobals();
    const values = positionals.map(({ name }, index) => [name, command.processedArgs[index]]);
    return { ...options, ...Object.fromEntries(values) };
  };
}
