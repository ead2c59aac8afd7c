import { flagOf, type Operation } from '@advisor-kit/runtime/system/operation';
import { Argument, type Command, Option } from 'commander';
import type * as z from 'zod';

export interface Field {
  name: string;
  type: string;
  optional: boolean;
  help: string;
  choices?: string[];
}

function describeField(name: string, schema: z.ZodType): Field {
  let inner = schema;
  let help = schema.description ?? '';
  while ('innerType' in inner.def) {
    if ('defaultValue' in inner.def && typeof inner.def.defaultValue !== 'object') {
      help += ` (default: ${inner.def.defaultValue})`;
    }
    inner = inner.def.innerType as z.ZodType;
  }
  const choices = inner.type === 'enum' ? (inner as z.ZodEnum).options.map(String) : undefined;
  return { name, type: inner.type, optional: schema.safeParse(undefined).success, help, choices };
}

/** An operation's input as the command line shows it. */
export function fieldsOf({ input, positionals = [] }: Operation) {
  const shape: Record<string, z.ZodType> = input.shape;
  const fields = Object.entries(shape).map(([name, schema]) => describeField(name, schema));
  return {
    positionals: positionals.flatMap((name) => fields.filter((field) => field.name === name)),
    flags: fields.filter(({ name }) => !positionals.includes(name)),
  };
}

export function placeholderOf({ name, type, optional }: Field): string {
  const label = type === 'array' ? `${name}...` : name;
  return optional ? `[${label}]` : `<${label}>`;
}

export function flagUsage({ name, type }: Field): string {
  if (type === 'boolean') return flagOf(name);
  return `${flagOf(name)} <${type === 'number' ? 'number' : 'value'}>`;
}

/** Choices go here, because a long list beside the flag leaves no room for the help of any flag. */
export function helpOf({ type, optional, help, choices }: Field): string {
  const text = choices ? `${help} (choices: ${choices.join(', ')})` : help;
  const notes = [...(optional ? [] : ['required']), ...(type === 'array' ? ['repeatable'] : [])];
  return notes.length > 0 ? `${text} (${notes.join(', ')})` : text;
}

// Anything but digits stays text, so that the schema can say what is wrong with it.
const toNumber = (text: string) => (/^-?\d*\.?\d+$/.test(text) ? Number(text) : text);

function toOption(field: Field): Option {
  const { type } = field;
  const option = new Option(flagUsage(field), helpOf(field));
  // The library would read --no-sandbox as the opposite of a --sandbox that is on by default.
  option.negate = false;
  if (type === 'number') return option.argParser(toNumber);
  if (type !== 'array') return option;
  return option.argParser((item, earlier: string[] = []) => [...earlier, item]);
}

/** Adds the operation's arguments and flags, and returns a reader of what was given. */
export function declareInput(command: Command, operation: Operation) {
  const { positionals, flags } = fieldsOf(operation);
  for (const field of positionals) {
    const argument = new Argument(placeholderOf(field), field.help);
    command.addArgument(field.type === 'number' ? argument.argParser(toNumber) : argument);
  }
  for (const field of flags) command.addOption(toOption(field));
  return (): Record<string, unknown> => {
    const { json: _, ...options } = command.optsWithGlobals();
    const values = positionals.map(({ name }, index) => [name, command.processedArgs[index]]);
    return { ...options, ...Object.fromEntries(values) };
  };
}
