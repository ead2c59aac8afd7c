// What the hook entry loads for the guard. Nearly every command passes here, without zod, YAML or
// the kit. Whatever might be blocked is judged again by the kit, with the user's own settings.
import { existsSync, rmSync } from 'node:fs';
import { messageOf } from '@advisor-kit/core';
import { type HookPayload, markerPath } from '@advisor-kit/runtime/agents/hook-conditions';
import { inspectCommand, mayHaveOwnRule, startOf } from '@advisor-kit/runtime/guard/inspect';
import {
  blockedMarker,
  deadlineSeconds,
  guardHookSeconds,
} from '@advisor-kit/runtime/guard/markers';
import { commandToJudge } from '@advisor-kit/runtime/guard/tool-call';

/** Uses the syntax and the programs of most commands. Like any other, it is only judged. */
export function warmUp(): void {
  const sample = `cd . && A=1 npx tool run -x "$A/\${B:-b}" 'c' *.none 2>&1 | tail -5 >/tmp/out
    for f in $(ls); do [ -f "$f" ] || echo "$f"; done; if git status; then npm run none; fi
    python3 -c 'print(1)'; make none; rm -f none; find none -name x; cat <<END\nend\nEND`;
  const { programs } = inspectCommand(sample, { cwd: '/', env: process.env });
  mayHaveOwnRule(programs, '/', '/');
}

export async function guard(
  host: string,
  payload: HookPayload,
  home: string,
  askKit: () => Promise<void>,
): Promise<void> {
  const command = commandToJudge(host, payload);
  if (!command) return;
  const cwd = typeof payload.cwd === 'string' && payload.cwd ? payload.cwd : process.cwd();
  const place = { cwd, env: process.env, since: startOf(payload) };
  const { findings, programs, failure } = inspectCommand(command, place);
  const [finding] = findings;
  if (!finding && !failure && !mayHaveOwnRule(programs, home, cwd)) {
    const marker = markerPath(home, blockedMarker, String(payload.session_id));
    if (existsSync(marker)) rmSync(marker, { force: true });
    return;
  }

  // A host runs the command when its hook crashes or is late, so this one ends by itself.
  const giveUp = (cause: string) => {
    const fault = `The advisor-kit guard failed: ${cause}. Run \`advisor doctor\`.`;
    if (finding) process.stderr.write(`Blocked: ${finding.reason} ${finding.instead}\n${fault}\n`);
    else process.stdout.write(`${JSON.stringify({ systemMessage: fault })}\n`);
    process.exit(finding ? 2 : 0);
  };
  const spareMs = (guardHookSeconds - 3 * deadlineSeconds) * 1000;
  const timer = setTimeout(() => giveUp('it ran out of time'), spareMs);
  await askKit().catch((error: unknown) => giveUp(messageOf(error)));
  clearTimeout(timer);
}
