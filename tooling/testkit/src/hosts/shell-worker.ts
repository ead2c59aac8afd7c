import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { type Scratch, writeFiles } from '../scratch.js';

/**
 * Puts a stand-in for `claude -p` on the scratch PATH, which starts in milliseconds. Each turn runs
 * `script` in the worker's folder, and the last line that it prints is the reply. The script has
 * `$PROMPT`, `$MODEL`, `$RESUMED`, `says TEXT` to test the prompt, and `emit JSON` for a raw event.
 */
export function addShellWorker(scratch: Scratch, script: string): void {
  const program = `#!/bin/sh
for word; do case $word in
  --model=*) MODEL=\${word#*=};;
  --resume=*) RESUMED=\${word#*=};;
  *' prompt"'*) HOOK=\${word%% prompt\\"*}; HOOK=\${HOOK##*\\"};;
esac; done
# Another runner brings no hook, and gives the prompt as the last argument.
if [ -z "$HOOK" ]; then PROMPT=$word; else PROMPT=$(cat); "$HOOK" prompt || exit 0; fi
exec 3>&1
emit() { printf '%s\\n' "$1" >&3; }
says() { case $PROMPT in *"$1"*) true;; *) false;; esac; }
turn() {
${script}
}
emit '{"type":"system","subtype":"init","session_id":"'\${RESUMED:-session-$$}'","model":"'\${MODEL:-claude-sonnet-5}'"}'
reply=$(turn) || exit
usage='{"m":{"inputTokens":100,"outputTokens":20,"costUSD":0.01}}'
emit '{"type":"result","is_error":false,"result":"'"\${reply##*
}"'","model_usage_since_last_result":'$usage'}'
`;
  writeFiles(scratch.bin, { claude: program });
  chmodSync(join(scratch.bin, 'claude'), 0o755);
}
