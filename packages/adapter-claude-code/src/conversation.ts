import type { HookHost } from '@advisor-kit/runtime/session/hook-host';
import { denyToolUse } from '@advisor-kit/runtime/session/tool-hooks';
import { findOpen, host, rewakeMessage } from './paths.js';
import { transcripts } from './transcripts.js';

const closingTag = '</system-reminder>';

export const claudeCode: HookHost = {
  host,
  transcripts,
  // `claude -p` would wait for a waiter before it exits.
  // The arguments come last, because they may be the words of a prompt.
  isHeadless: ({ env }, { args }) =>
    env.CLAUDE_CODE_SESSION_ATTENDED === '0' ||
    env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk') === true ||
    (!env.CLAUDE_CODE_SESSION_ATTENDED && args.some((arg) => arg === '-p' || arg === '--print')),
  findOpen: ({ env }, session) => findOpen(env, session),
  continueWith: (additionalContext) => ({
    hookSpecificOutput: { hookEventName: 'Stop', additionalContext },
  }),
  refuse: (reason) => ({
    decision: 'block',
    reason,
    hookSpecificOutput: { hookEventName: 'UserPromptSubmit', suppressOriginalPrompt: true },
  }),
  // It keeps the prompt and this text for the model's next turn, so no wake-up is refused this way.
  reply: (stopReason) => ({ continue: false, stopReason }),
  deny: denyToolUse,
  unwrap(prompt) {
    const start = prompt.indexOf(rewakeMessage);
    if (!prompt.startsWith('<task-notification>') || start < 0) return undefined;
    return prompt.slice(start + rewakeMessage.length, prompt.lastIndexOf(closingTag));
  },
  isRetry: (prompt) => /^Your [\w. ]{0,40}usage limit has reset\. Continue/.test(prompt),
  alert: { terminalSequence: '\x07' },
};
