// What the hook entry loads after a tool call. It notes the call, hands over a note that is ready,
// and leaves any signal to another process, so that the worker never waits for git or the advisor.
import type { ToolCall } from '@advisor-kit/core/turn';
import type { HookPayload } from '@advisor-kit/runtime/agents/hook-conditions';
import { agentIn, callIn } from '@advisor-kit/runtime/session/hook-call';
import { openTurnLog, runWorkerKey } from '@advisor-kit/runtime/watch/turn-log';

const adviceHook = 'watch-look';
const adviceTable = JSON.stringify({ [adviceHook]: { gates: [{ always: true }] } });
// Small enough for a pipe to take at once.
const keptLength = 24_000;

/** Without all of its input, nobody can tell whether a result is from a denied path. */
const shortened = (call: ToolCall): ToolCall =>
  call.input.length > keptLength
    ? { name: call.name, input: '(Too long to show.)', result: '' }
    : { ...call, result: call.result.slice(-keptLength) };

export async function watch(
  host: string,
  payload: HookPayload,
  home: string,
  askKit: () => Promise<void>,
): Promise<void> {
  const { session_id, cwd, transcript_path, model, hook_event_name: hookEventName } = payload;
  const inRun = runWorkerKey(process.env);
  const log = openTurnLog(home, inRun ?? String(session_id));
  const [call, agent] = [callIn(host, payload), agentIn(payload)];
  const signals = log.addStep(call, agent);
  // A process that still waits for its turn will see these files too.
  const isCovered = () =>
    log.processes().length > (signals.some(({ kind }) => kind === 'loop') ? 3 : 1);
  const trigger = { signals, call: shortened(call), agent };
  if (signals.length > 0 && inRun) {
    log.set('signal', `${Date.now()}.${process.pid}`, JSON.stringify({ ...trigger, cwd }));
  } else if (signals.length > 0 && !isCovered()) {
    const { spawn } = process.getBuiltinModule('node:child_process');
    const child = spawn(process.execPath, [process.argv[1] ?? '', host, adviceTable, adviceHook], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    if (!child.pid) throw await new Promise((resolve) => child.on('error', resolve));
    log.set('process', `${child.pid}`);
    child.stdin
      .on('error', () => {})
      .end(JSON.stringify({ session_id, cwd, transcript_path, model, trigger }));
    child.unref();
  }
  if (log.closesDialog(call, agent)) return askKit();
  const note = log.takeNotes(agent);
  if (!note) return;
  const output = {
    hookSpecificOutput: { hookEventName, additionalContext: note },
    systemMessage: note,
  };
  process.stdout.write(`${JSON.stringify(output)}\n`);
}
