// Opens a read-only advisor in a pane beside its worker.
import { failed, oneLine } from '@advisor-kit/core';
import { launchPlan, withoutAgentMarks } from '@advisor-kit/core/launch';
import { advisorRules } from '@advisor-kit/core/rules/advisor';
import { herdrRules } from '@advisor-kit/core/rules/herdr';
import { modelRules } from '@advisor-kit/core/rules/models';
import { mayUseWeb, type Settings } from '@advisor-kit/core/settings';
import type { Kit } from '@advisor-kit/runtime';
import { findProgram, runProcess } from '@advisor-kit/runtime/system/process';
import { redact } from '@advisor-kit/runtime/system/redaction';
import * as z from 'zod';
import { ignoreHerdrError, ignoring } from './client.js';
import { type Herdr, poll } from './connect.js';
import { findAgent, openBeside } from './panes.js';
import { readScreen } from './screen.js';
import { type AdvisorPane, toolServerFor } from './tools.js';

/** A new pane is refused as busy while its shell reads its start-up files. */
const shellMs = 20_000;
const startMs = 60_000;

/** `beside` and `cwd` are the worker's pane and folder. */
interface Launch {
  name: string;
  pairing: { via: 'claude' | 'codex'; model: string; effort: string | null };
  beside: string;
  cwd: string;
}

export const limitsOf = (settings: Settings) => ({
  tools: settings.tools,
  web: mayUseWeb(settings, 'interactive'),
});

/** The command line of what runs in the pane. */
export async function argumentsOf({ client }: Herdr, pane: string): Promise<string[]> {
  const processes = await client.processes(pane).catch(ignoreHerdrError);
  const all = processes?.foreground_processes ?? [];
  const leader = all.find(({ pid }) => pid === processes?.foreground_process_group_id);
  return (leader ?? all[0])?.argv ?? [];
}

async function codexServers(kit: Kit, program: string, cwd: string): Promise<string[]> {
  const there = { ...kit, cwd, env: withoutAgentMarks(kit.env) };
  const options = { timeoutMs: startMs, maxOutput: 4_000_000 };
  // A plugin's server cannot be turned off by name, and goes with its plugin.
  const args = ['--disable', 'plugins', '--disable', 'apps', 'mcp', 'list', '--json'];
  const { stdout, stderr, ending } = await runProcess(there, program, args, options);
  const servers = z.array(z.object({ name: z.string() }));
  try {
    return servers.parse(JSON.parse(stdout)).map(({ name }) => name);
  } catch {
    throw failed(
      'mcp_list_failed',
      `Codex did not list its MCP servers, so they cannot be turned off: ${oneLine(stderr, 300) || ending}`,
      'Make `codex mcp list --json` work in this folder, then try again.',
    );
  }
}

async function planFor(
  kit: Kit,
  settings: Settings,
  { pairing, cwd, ...pane }: Launch & AdvisorPane,
) {
  const { via: vendor, model, effort } = pairing;
  const program = findProgram(kit, vendor);
  const { name, install } = modelRules.vendors[vendor];
  if (!program) throw failed('not_installed', `${name} is not installed.`, `Run: ${install}`);
  const inline = herdrRules.pair.inline[vendor];
  const { args, env } = launchPlan({
    vendor,
    form: 'interactive',
    model,
    effort,
    ...limitsOf(settings),
    tools: settings.tools === 'none' ? 'none' : toolServerFor(kit, pane),
    brief: advisorRules.role,
    mcpServers: vendor === 'codex' ? await codexServers(kit, program, cwd) : [],
    extraArgs: inline.args,
  });
  return { args, env: { ...env, ...inline.env } };
}

/** Returns once the agent takes prompts or shows a dialog, which only the user may answer. */
async function waitForStart(kit: Kit, herdr: Herdr, pane: string): Promise<void> {
  let shown = '';
  const hasStarted = await poll(herdr, startMs, async () => {
    const agent = await herdr.client.agent(pane).catch(ignoreHerdrError);
    shown = await herdr.client.capture(pane);
    const { state } = await readScreen(agent?.agent ?? '', shown);
    return state === 'dialog' || (state === 'idle' && agent?.interactive_ready);
  });
  if (hasStarted) return;
  throw failed(
    'advisor_did_not_start',
    `Herdr did not find the advisor ready within ${startMs / 1000} s, so its pane was closed. It last showed: ${oneLine(await redact(kit, shown)).slice(-400)}`,
    'Check that the program starts in a new pane, or use `advisor consult`, which needs none.',
  );
}

/** On failure, closes the new pane and no other. */
export async function launchAdvisor(kit: Kit, herdr: Herdr, settings: Settings, launch: Launch) {
  const { client } = herdr;
  const { name, pairing, beside, cwd } = launch;
  const { args, env } = await planFor(kit, settings, { ...launch, socket: herdr.socket });
  const pane_id = await openBeside(kit, herdr, beside, (at) => client.split({ ...at, cwd, env }));
  try {
    kit.progress(`Starting ${name}`);
    const request = { name, kind: pairing.via, pane_id, args, timeout_ms: startMs };
    const start = () => client.call('agent.start', request);
    const unlessBusy = () => start().catch(ignoring('herdr_agent_pane_busy'));
    // The last try gives Herdr's own error.
    if (!(await poll(herdr, shellMs, unlessBusy))) await start();
    await waitForStart(kit, herdr, pane_id);
    const flags = (await argumentsOf(herdr, pane_id)).map((word) => word.split('=')[0]);
    const unsafe = herdrRules.pair.unsafeArguments[pairing.via].find((it) => flags.includes(it));
    if (!unsafe) return await findAgent(herdr, pane_id);
    throw failed(
      'advisor_not_read_only',
      `Your shell started ${pairing.via} with ${unsafe}, which would let the advisor write. Its pane was closed.`,
      'Skip that alias or wrapper when ADVISOR_KIT_ADVISOR is set, or use `advisor consult`.',
    );
  } catch (error) {
    await client.tryCall('pane.close', { pane_id });
    throw error;
  }
}
