import type { ExitCode } from '@advisor-kit/core';
import type * as z from 'zod';
import type { Kit } from './kit.js';

/** Defined once, offered as a command and, with `tool`, over MCP. */
export interface Operation<
  Input extends z.ZodObject = z.ZodObject,
  Output extends object = object,
> {
  /** The words after `advisor`, such as `lead start`. */
  command: string;
  summary: string;
  /**
   * Each field is a kebab-case flag, with its description as the help: a boolean is a switch, an array
   * repeats, and a string, enum or number takes one value. Give every field a size limit.
   */
  input: Input;
  /** The fields that are arguments instead of flags, in order. */
  positionals?: readonly (keyof z.output<Input> & string)[];
  /** Fields that loosen a limit or grant a permission: absent over MCP, and refused in an agent's shell. */
  userOnly?: readonly (keyof z.output<Input> & string)[];
  /** `readOnly` promises that the user's files stay as they are; Codex then asks no approval. */
  tool?: {
    name: string;
    readOnly: boolean;
    /** Added to the summary, for an agent. */
    note?: string;
    /** A field that the tool offers with a narrower type than the command takes. */
    shownAs?: Record<string, z.ZodType>;
  };
  /** Started by the kit or a host, so left out of help. */
  internal?: boolean;
  /** The output is what `--json` prints. Expected problems are thrown as `AdvisorError`. */
  run(input: z.output<Input>, kit: Kit): Promise<Output>;
  /** For people and workers. `reader` is set only at a user's own terminal. The caller strips control characters. */
  render(output: Output, reader?: 'person'): string;
  exitCode?(output: Output): ExitCode;
}

export function defineOperation<Input extends z.ZodObject, Output extends object>(
  operation: Operation<Input, Output>,
): Operation {
  return operation as unknown as Operation;
}

/** The flag of an input field: `--dry-run` for `dryRun`. */
export const flagOf = (field: string): string =>
  `--${field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
