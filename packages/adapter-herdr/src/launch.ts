import { type AdvisorError, failed, oneLine } from '@advisor-kit/core';
import { advisorRules } from '@advisor-kit/core/advisor';
import { launchPlan, withoutAgentMarks } from '@advisor-kit/core/launch';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import { modelRules } from '@advisor-kit/core/rules/models';
import { mayUseWeb, type Settings } from '@advisor-kit/core/settings';
import type { Kit } from '@advisor-kit/runtime';
import { defineDocuments } from '@advisor-kit/runtime/system/documents';
import { findProgram, runProcess } from '@advisor-kit/runtime/system/process';
import { redact } from '@advisor-kit/runtime/system/redaction';
import { deniedGlobs } from '@advisor-kit/runtime/workspace/files';
import * as z from 'zod';
import { herdrCodeOf, ignoreHerdrError } from './client.js';
import type { Herdr } from './connect.js';
import { openBeside } from './panes.js';
import { readScreen } from './screen.js';
import {
  findAgent,
  type Identity,
  identitySchema,
  isSameAgent,
  type TrackedAgent,
} from './tracking.js';

const schema = z.object({
  id: z.string(),
  socket: z.string(),
  worker: identitySchema,
  advisor: identitySchema,
  name: z.string(),
  pairing: z.object({
    via: z.enum(['claude', 'codex']),
    model: z.string(),
    effort: z.string().nullable(),
    reason: z.string(),
    explicit: z.boolean(),
    fallback: z.boolean(),
    sameFamily: z.boolean(),
  }),
  /** A digest of the limits that the kit launched it under. Absent if someone else did. */
  limits: z.string().optional(),
  /** It has had the full brief. */
  briefed: z.boolean(),
  /** The usage limit on its screen has been recorded, and may be over by now. */
  limitNoted: z.boolean(),
});

export type Pair = z.infer<typeof schema>;
export type PanePairing = Pair['pairing'];

const pairs = defineDocuments({ name: 'herdr-pairs', version: 1, schema });

export const pairsOn = async (kit: Kit, { socket }: Herdr): Promise<Pair[]> =>
  (await pairs.list(kit)).filter((pair) => pair.socket === socket);

export const savePair = (kit: Kit, pair: Pair) => pairs.update(kit, pair.id, () => pair);
export const removePair = (kit: Kit, { id }: Pair) => pairs.remove(kit, id);

export const isAdvisorPane = async (kit: Kit, herdr: Herdr, agent: Identity): Promise<boolean> =>
  (await pairsOn(kit, herdr)).some(({ advisor }) => isSameAgent(advisor, agent));

const rules = herdrRules.pair;
const pollMs = herdrRules.delivery.waitPollMilliseconds;
const serverList = z.array(z.object({ name: z.string() }));

export interface Launch {
  name: string;
  pairing: PanePairing;
  /** The worker's pane and folder. */
  beside: string;
  cwd: string;
}

export const limitsOf = (settings: Settings) => ({
  tools: settings.tools,
  web: mayUseWeb(settings, 'interactive'),
  denyPaths: deniedGlobs(settings),
});

export async function argumentsOf({ client }: Herdr, pane: string): Promise<string[]> {
  const processes = await client.processes(pane).catch(ignoreHerdrError);
  const all = processes?.foreground_processes ?? [];
  const leader = all.find(({ pid }) => pid === processes?.foreground_process_group_id);
  return (leader ?? all[0])?.argv ?? [];
}

async function codexServers(kit: Kit, program: string, cwd: string): Promise<string[]> {
  const there = { ...kit, cwd, env: withoutAgentMarks(kit.env) };
  const options = { timeoutMs: rules.startSeconds * 1000, maxOutput: 4_000_000 };
  // A plugin's server cannot be turned off by name, and goes with its plugin.
  const args = ['--disable', 'plugins', '--disable', 'apps', 'mcp', 'list', '--json'];
  const { stdout, stderr, ending } = await runProcess(there, program, args, options);
  try {
    return serverList.parse(JSON.parse(stdout)).map(({ name }) => name);
  } catch {
    throw failed(
      'mcp_list_failed',
      `Codex did not list its MCP servers, so they cannot be turned off: ${oneLine(stderr, 300) || ending}`,
      'Make `codex mcp list --json` work in this folder, then try again.',
    );
  }
}

async function planFor(kit: Kit, settings: Settings, { pairing, cwd }: Launch) {
  const { via: vendor, model, effort } = pairing;
  const program = findProgram(kit, vendor);
  const { name, install } = modelRules.vendors[vendor];
  if (!program) throw failed('not_installed', `${name} is not installed.`, `Run: ${install}`);
  const inline = rules.inline[vendor];
  const { args, env } = launchPlan({
    vendor,
    form: 'interactive',
    model,
    effort,
    ...limitsOf(settings),
    brief: advisorRules.role,
    mcpServers: vendor === 'codex' ? await codexServers(kit, program, cwd) : [],
    extraArgs: inline.args,
  });
  return { args, env: { ...env, ...inline.env } };
}

async function startWhenShellIsFree({ client, clock, signal }: Herdr, params: object) {
  const deadline = clock.now() + rules.shellSeconds * 1000;
  for (;;) {
    try {
      return await client.call('agent.start', params);
    } catch (error) {
      if (herdrCodeOf(error) !== 'agent_pane_busy' || clock.now() >= deadline) throw error;
    }
    await clock.sleep(pollMs, signal);
  }
}

/** True once the agent takes prompts or shows a dialog, which only the user may answer. */
async function hasStarted({ client, clock, signal }: Herdr, pane: string): Promise<boolean> {
  const deadline = clock.now() + rules.startSeconds * 1000;
  while (clock.now() < deadline) {
    await clock.sleep(pollMs, signal);
    const agent = await client.agent(pane).catch(ignoreHerdrError);
    if (!agent?.agent) continue;
    const { state } = await readScreen(agent.agent, await client.capture(pane));
    if (state === 'dialog' || (state === 'idle' && agent.interactive_ready)) return true;
  }
  return false;
}

async function startFailure(kit: Kit, herdr: Herdr, pane: string): Promise<AdvisorError> {
  const shown = await redact(kit, (await herdr.client.capture(pane).catch(ignoreHerdrError)) ?? '');
  return failed(
    'advisor_did_not_start',
    `Herdr did not find the advisor ready within ${rules.startSeconds} s, so its pane was closed. It last showed: ${oneLine(shown).slice(-400)}`,
    'Check that the program starts in a new pane, or use `advisor consult`, which needs none.',
  );
}

async function requireSafeArguments(herdr: Herdr, pane: string, { via }: PanePairing) {
  const flags = (await argumentsOf(herdr, pane)).map((word) => word.split('=')[0]);
  const unsafe = rules.unsafeArguments[via].find((flag) => flags.includes(flag));
  if (!unsafe) return;
  throw failed(
    'advisor_not_read_only',
    `Your shell started ${via} with ${unsafe}, which would let the advisor write. Its pane was closed.`,
    'Skip that alias or wrapper when ADVISOR_KIT_ADVISOR is set, or use `advisor consult`.',
  );
}

/** Opens the advisor beside the worker. On failure, closes that pane and no other. */
export async function launchAdvisor(
  kit: Kit,
  herdr: Herdr,
  settings: Settings,
  launch: Launch,
): Promise<TrackedAgent> {
  const { name, pairing, beside, cwd } = launch;
  const { args, env } = await planFor(kit, settings, launch);
  const pane_id = await openBeside(kit, herdr, beside, (where) =>
    herdr.client.split({ ...where, cwd, env }),
  );
  try {
    kit.progress(`Starting ${name}`);
    const timeout_ms = rules.startSeconds * 1000;
    await startWhenShellIsFree(herdr, { name, kind: pairing.via, pane_id, args, timeout_ms });
    if (!(await hasStarted(herdr, pane_id))) throw await startFailure(kit, herdr, pane_id);
    await requireSafeArguments(herdr, pane_id, pairing);
    return await findAgent(herdr, pane_id);
  } catch (error) {
    await herdr.client.closePane(pane_id).catch(ignoreHerdrError);
    throw error;
  }
}
