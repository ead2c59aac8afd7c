import { describeError } from '@advisor-kit/core';
import { defaultSettings } from '@advisor-kit/core/settings';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { loadSettings, loadUserSettings } from '../system/settings.js';
import type { Finding } from './call.js';
import { inspectCommand } from './inspect.js';

/** A broken config must not switch the guard off, nor a project's take the user's rules with it. */
const settingsFor = (kit: Kit) =>
  loadSettings(kit).catch((error: unknown) => {
    kit.warn(
      `The guard could not read the rules in one file, and works without them. ${describeError(error)}`,
    );
    return loadUserSettings(kit).catch(() => defaultSettings);
  });

/** The first reason to block the command, under the rules of the user and the project. */
export async function checkCommand(
  kit: Kit,
  command: string,
  { allow = [], since }: { allow?: readonly string[]; since?: number } = {},
): Promise<Finding | undefined> {
  const settings = await settingsFor(kit);
  const own = { block: settings['guard.hold'], pass: [...settings['guard.pass'], ...allow] };
  const env = { ...kit.env, ADVISOR_HOME: kit.home };
  const { findings, failure } = inspectCommand(command, { cwd: kit.cwd, env, since }, own);
  if (failure && findings.length === 0) {
    const text = `The guard could not check a command (${failure}), and allowed it because it has no risky word.`;
    kit.warn(text);
    await record(kit, { mode: 'guard', event: 'judging_failed', text, data: { command } });
  }
  return findings[0];
}
