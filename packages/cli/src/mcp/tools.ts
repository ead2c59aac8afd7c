import { badInput, exitCodes, oneLine, plainText } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import type { Operation } from '@advisor-kit/runtime/operation';
import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { explain } from '../explain.js';
import { invoke } from '../invoke.js';

const openFields = ({ input, userOnly = [] }: Operation) =>
  Object.entries(input.shape).filter(([name]) => !userOnly.includes(name));

export function describeTool(operation: Operation): Tool {
  const input = z.strictObject(Object.fromEntries(openFields(operation)));
  const { $schema: _, ...schema } = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' });
  return {
    name: operation.tool?.name ?? '',
    description: [operation.summary, operation.tool?.note].filter(Boolean).join('. '),
    inputSchema: schema as Tool['inputSchema'],
    annotations: { readOnlyHint: operation.tool?.readOnly },
  };
}

/** Skills show flags, so a worker may well write `worker-model`, or one file without a list. */
function readArguments(operation: Operation, given: Record<string, unknown>) {
  const fields = Object.entries(given)
    .filter(([, value]) => value !== null)
    .map(([key, value]) => {
      const name = key.replace(/^--/, '').replace(/[-_]([a-z])/g, (_, it) => it.toUpperCase());
      const schema: z.ZodType | undefined = Object.hasOwn(operation.input.shape, name)
        ? operation.input.shape[name]
        : undefined;
      if (!schema) {
        const known = openFields(operation).map(([field]) => field);
        throw badInput(
          'bad_input',
          `${operation.tool?.name} has no argument ${oneLine(key, 100)}.`,
          known.length > 0 ? `Its arguments are ${known.join(', ')}.` : 'It takes none.',
        );
      }
      const wantsList = !schema.safeParse(value).success && schema.safeParse([value]).success;
      return [name, wantsList ? [value] : value];
    });
  return Object.fromEntries(fields);
}

/** Text only: given structured content too, hosts show the model that, and drop the advice's label. */
export async function callTool(
  operation: Operation,
  given: Record<string, unknown>,
  base: Kit,
): Promise<CallToolResult> {
  const warnings: string[] = [];
  const kit = { ...base, warn: (text: string) => void warnings.push(`Tell the user: ${text}`) };
  const result = (text: string, isError: boolean): CallToolResult => ({
    content: [{ type: 'text', text: plainText([text, ...warnings].join('\n\n')) }],
    isError,
  });
  try {
    const output = await invoke(operation, readArguments(operation, given), kit);
    const exitCode = operation.exitCode?.(output) ?? exitCodes.done;
    return result(operation.render(output), exitCode !== exitCodes.done);
  } catch (error) {
    const { code, message, remedy, exitCode } = explain(error, kit);
    return result(`${message}\n${remedy}\n(${code}, exit code ${exitCode})`, true);
  }
}
