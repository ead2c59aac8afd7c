import { hostBackend } from '../host-backend.js';
import { readClaudeAccount } from './account.js';
import { readClaudeTurn } from './events.js';

export const askClaude = hostBackend({
  vendor: 'claude',
  // `client_composed` keeps a prompt that starts with a slash from running as a command.
  input: (content) =>
    `${JSON.stringify({ type: 'user', client_composed: true, message: { role: 'user', content } })}\n`,
  reader: ({ now }, before) => readClaudeTurn(before, now),
  extras: async (kit) => ({ blanked: (await readClaudeAccount(kit)).declined }),
});
