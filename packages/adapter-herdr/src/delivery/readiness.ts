import type { Problem } from '@advisor-kit/core';
import { profiledKinds, screenProfile } from '@advisor-kit/core/screens';
import type { Look } from '../client/tracking.js';
import type { Message } from './types.js';

const tryLater = 'Send the message again when the agent is at an empty prompt.';

export const notReady = (code: string, cause: string, remedy = tryLater): Problem => ({
  code,
  message: cause,
  remedy,
});

/** Waiting does not clear these. */
export const lastingObstacles = new Set(['no_profile', 'usage_limit', 'no_suggestion', 'stale']);

function statusObstacle({ agent, screen }: Look, { accept = [] }: Partial<Message>) {
  if (agent.launch_pending) return notReady('starting', 'The agent is still starting.');
  if (agent.agent_status === 'blocked') {
    return notReady('blocked', 'Herdr reports the agent as blocked.', 'Look at the pane.');
  }
  // Some of Herdr's rules say `working` for as long as a background shell lives.
  const working = agent.agent_status === 'working' && !screen.background;
  return working && !accept.includes('working')
    ? notReady('working', 'The agent is working.')
    : undefined;
}

function unprofiledObstacle(look: Look, message: Partial<Message>) {
  if (!message.unprofiled) {
    const remedy = `Profiles exist for ${profiledKinds.join(', ')}. The user can accept the risk with --allow-unprofiled.`;
    return notReady('no_profile', look.screen.reason, remedy);
  }
  return look.agent.agent_status === 'unknown'
    ? notReady('unrecognised', "Herdr does not know the agent's state.")
    : statusObstacle(look, message);
}

/** Why nothing may be typed now, by the screen and by Herdr's status. */
export function obstacleTo(look: Look, message: Partial<Message> = {}): Problem | undefined {
  const { agent, screen } = look;
  if (!screenProfile(agent.agent ?? '')) return unprofiledObstacle(look, message);
  const accepted: readonly string[] = ['idle', ...(message.accept ?? [])];
  if (!accepted.includes(screen.state)) return notReady(screen.state, screen.reason);
  if (screen.draft !== '') return notReady('draft', 'The input box holds a draft.');
  if (message.suggestion && screen.suggestion !== message.text) {
    return notReady('no_suggestion', 'That suggestion is not on the screen.', 'Look again.');
  }
  return statusObstacle(look, message);
}
