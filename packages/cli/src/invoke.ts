// What the command line and the MCP server both do around an operation.
import { badInput, oneLine, stoppedByRule } from '@advisor-kit/core';
import type { Choice } from '@advisor-kit/core/pairing';
import type { Kit } from '@advisor-kit/runtime';
import { findAdapter } from '@advisor-kit/runtime/agents/registry';
import { flagOf, type Operation } from '@advisor-kit/runtime/system/operation';

async function keepToUsersBackend(operation: Operation, { via, model }: Choice, kit: Kit) {
  if (kit.caller === 'user' || !('via' in operation.input.shape) || !(via || model)) return;
  const { refuseOtherBackend } = await import('@advisor-kit/runtime/advisor/choose');
  const { loadUserSettings } = await import('@advisor-kit/runtime/system/settings');
  refuseOtherBackend(await loadUserSettings(kit), { via, model });
}

/** Pairing needs the worker's family, which a host that runs any model does not give away. */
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
  const widening = operation.userOnly?.find((field) => given[field] !== undefined);
  if (widening && kit.caller === 'agent') {
    throw stoppedByRule(
      'user_only',
      `Only the user may pass ${flagOf(widening)}, and this call comes from an agent.`,
      'Leave it out, or ask the user to run the command in their own terminal or set it in their config.',
    );
  }
  const parsed = operation.input.safeParse(given);
  if (parsed.success) {
    await keepToUsersBackend(operation, parsed.data, kit);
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
