// The hooks that confine a run's worker: `confine-hook.cjs ID SETTINGS`. Their launcher turns any
// failure into a refusal.
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellWord } from '@advisor-kit/core';
import { workerHooks } from '@advisor-kit/runtime/agents/headless';
import { refusalOf } from '@advisor-kit/runtime/run/confine';

const [id, json = ''] = process.argv.slice(2);
const settings = JSON.parse(json);
const payload = JSON.parse(readFileSync(0, 'utf8'));

/** The original follows the `exec` and never runs there. It lets the user's own rules match. */
function confined(command: string): string {
  const file = join(settings.temporary, `command-${randomUUID()}`);
  writeFileSync(file, command, { flag: 'wx' });
  return `exec ${shellWord(settings.confine)} ${shellWord(`. ${shellWord(file)}`)}\n${command}`;
}

function decide() {
  if (id === workerHooks.command) {
    const updatedInput = { command: confined(payload.tool_input.command) };
    return { permissionDecision: 'allow', updatedInput };
  }
  const reason = refusalOf(settings, payload);
  return reason && { permissionDecision: 'deny', permissionDecisionReason: reason };
}

const decision = decide();
if (decision) {
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision } }));
}
