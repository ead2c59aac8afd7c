import type { Operation } from '@advisor-kit/runtime/operation';
import { Argument, type Command, Option } from 'commander';
import type * as z from 'zod';
import { flagOf } from '../invoke.js';

interface Field {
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

// Anything but digits stays text, so that the schema can say what is wrong with it.
const toNumber = (text: string) => (/^-?\d*\.?\d+$/.test(text) ? Number(text) : text);

function toOption({ name, type, optional, help, choices }: Field): Option {
  if (type === 'boolean') return new Option(flagOf(name), help);
  const value = choices?.join('|') ?? (type === 'number' ? 'number' : 'value');
  const notes = [...(optional ? [] : ['required']), ...(type === 'array' ? ['repeatable'] : [])];
  const option = new Option(
    `${flagOf(name)} <${value}>`,
    notes.length > 0 ? `${help} (${notes.join(', ')})` : help,
  );
  if (type === 'number') return option.argParser(toNumber);
  if (type !== 'array') return option;
  return option.argParser((item, earlier: string[] = []) => [...earlier, item]);
}

function toArgument({ name, type, optional, help }: Field): Argument {
  const label = type === 'array' ? `${name}...` : name;
  const argument = new Argument(optional ? `[${label}]` : `<${label}>`, help);
  return type === 'number' ? argument.argParser(toNumber) : argument;
}

/** Adds the operation's arguments and flags, and returns a reader of what was given. */
export function declareInput(command: Command, operation: Operation) {
  const positionals = operation.positionals ?? [];
  const shape: Record<string, z.ZodType> = operation.input.shape;
  const fields = Object.entries(shape).map(([name, schema]) => describeField(name, schema));
  const place = ({ name }: Field) => positionals.indexOf(name);

  for (const field of fields.toSorted((a, b) => place(a) - place(b))) {
    if (place(field) < 0) command.addOption(toOption(field));
    else command.addArgument(toArgument(field));
  }
  return (): Record<string, unknown> => {
    const { json: _, ...flags } = command.opts();
    const values = positionals.map((name, index) => [name, command.processedArgs[index]]);
    return { ...flags, ...Object.fromEntries(values) };
  };
}
