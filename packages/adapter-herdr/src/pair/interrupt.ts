import { herdrRules } from '@advisor-kit/core/herdr';
import { draftIs } from '@advisor-kit/core/screens';
import { ignoreHerdrError } from '../client/client.js';
import type { Herdr } from '../client/connect.js';
import type { TrackedAgent } from '../client/tracking.js';

const { stallSeconds, waitPollMilliseconds } = herdrRules.delivery;

const press = ({ client }: Herdr, { identity }: TrackedAgent, key: string) =>
  client.call('agent.send_keys', { target: identity.pane, keys: [key] }).catch(ignoreHerdrError);

/** Before any output, Claude Code's Esc puts the prompt back, where it would block the next one. */
async function clearReturnedPrompt(herdr: Herdr, advisor: TrackedAgent, prompt: string) {
  const deadline = herdr.clock.now() + stallSeconds * 1000;
  while (herdr.clock.now() < deadline) {
    await herdr.clock.sleep(waitPollMilliseconds, herdr.signal);
    const screen = (await advisor.tryLook())?.screen;
    if (screen?.state === 'interrupted' && !screen.draft) return;
    if (!screen?.draft || screen.state === 'working') continue;
    if (draftIs(advisor.identity.kind, screen.draft, prompt)) await press(herdr, advisor, 'ctrl+c');
    return;
  }
}

/** Stops an advisor that has run out of time, so that it spends no more. True if Esc was sent. */
export async function interrupt(herdr: Herdr, advisor: TrackedAgent, prompt: string) {
  const look = await advisor.tryLook();
  const working = look?.screen.state === 'working' || look?.agent.agent_status === 'working';
  if (!working || look.screen.draft !== '' || !(await press(herdr, advisor, 'esc'))) return false;
  await clearReturnedPrompt(herdr, advisor, prompt);
  return true;
}
