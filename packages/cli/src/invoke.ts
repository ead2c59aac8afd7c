// What the command line and the MCP server both do around an operation.
import { badInput, oneLine, stoppedByRule } from '@advisor-kit/core';
import type { Choice } from '@advisor-kit/core/pairing';
import type { Kit } from '@advisor-kit/runtime';
import { findAdapter } from '@advisor-kit/runtime/agents/registry';
import { flagOf, type Operation } from '@advisor-kit/runtime/system/operation';

/** An agent may not pass --via or --model to get round the backend that the user has configured. */
async function checkBackendChoice(operation: Operation, { via, model }: Choice, kit: Kit) {
  if (kit.caller === 'user' || !('via' in operation.input.shape) || !(via || model)) return;
  const { refuseOtherBackend } = await import('@advisor-kit/runtime/advisor/choose');
  const { loadUserSettings } = await import('@advisor-kit/runtime/system/settings');
  refuseOtherBackend(await loadUserSettings(kit), { via, model });
}

/** Pairing needs the worker's model family. A host that can run any model must be asked for it. */
async function withWorkerModel(operation: Operation, kit: Kit): Promise<Kit> {
  const { host, model, family } = kit.worker;
  if (!host || model || family || !('workerModel' in operation.input.shape)) return kit;
  const adapter = await findAdapter(kit, host);
  const configured = await adapter?.workerModel?.(kit).catch(() => undefined);
  return { ...kit, worker: { ...kit.worker, model: configured } };
}

/** Checks the input and who gives it, then runs the operation. */
export async function invoke(
  operation: Operation,
  given: Record<string, unknown>,
  kit: Kit,
): Promise<object> {
  const userOnlyField = operation.userOnly?.find((field) => given[field] !== undefined);
  if (userOnlyField && kit.caller === 'agent') {
    throw stoppedByRule(
      'user_only',
      `Only the user may pass ${flagOf(userOnlyField)}, and this call comes from an agent.`,
      'Leave it out, or ask the user to run the command in their own terminal or set it in their config.',
    );
  }
  const parsed = operation.input.safeParse(given);
  if (parsed.success) {
    await checkBackendChoice(operation, parsed.data, kit);
    return operation.run(parsed.data, await withWorkerModel(operation, kit));
  }

  const [issue] = parsed.error.issues;
  const field = String(issue?.path[0] ?? 'input');
  const name = operation.positionals?.includes(field) ? field.toUpperCase() : flagOf(field);
  const cause = given[field] === undefined ? 'is required' : `is not valid: ${issue?.message}`;
  throw badInput(
    'bad_input',
    `${name} ${oneLine(cause, 300)}.`,
    `See \`advisor ${operation.command} --help\`.`,
  );
}
