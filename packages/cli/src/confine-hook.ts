// The hooks that confine a run's worker: `confine-hook.cjs ID SETTINGS`. Their launcher turns any
// failure into a refusal.
import { readFileSync } from 'node:fs';
import { workerHooks } from '@advisor-kit/runtime/agents/headless';
import { confinedCommand, refusalOf } from '@advisor-kit/runtime/run/confine';

const [id, json = ''] = process.argv.slice(2);
const settings = JSON.parse(json);
const payload = JSON.parse(readFileSync(0, 'utf8'));

function decide() {
  if (id === workerHooks.command) {
    const updatedInput = {
      command: confinedCommand(settings.confine, settings.temporary, payload.tool_input.command),
    };
    return { permissionDecision: 'allow', updatedInput };
  }
  const reason = refusalOf(settings, payload);
  return reason && { permissionDecision: 'deny', permissionDecisionReason: reason };
}

const decision = decide();
if (decision) {
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision } }));
}
