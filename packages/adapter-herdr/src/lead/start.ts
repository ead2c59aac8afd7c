// The ways in which a supervisor starts: in a new pane, in this terminal, or from Herdr's plugin.
import { createInterface } from 'node:readline';
import { badInput, exitCodes, failed, formatCount, messageOf } from '@advisor-kit/core';
import { installRules } from '@advisor-kit/core/rules/install';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Kit } from '@advisor-kit/runtime';
import type { LeadHost } from '@advisor-kit/runtime/agents/adapter';
import { hostFolderVariables } from '@advisor-kit/runtime/agents/registry';
import { requireFree, startLead } from '@advisor-kit/runtime/lead/lifecycle';
import { isActive } from '@advisor-kit/runtime/lead/step';
import { findLead, type LeadView, listLeads } from '@advisor-kit/runtime/lead/view';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import * as z from 'zod';
import { ignoreHerdrError } from '../client.js';
import { connect, connectFromPane, type Herdr, poll } from '../connect.js';
import { endMarker, openBeside } from '../panes.js';
import { unattendedNotice } from './alerts.js';
import { createSupervisor, recordOf } from './state.js';
import { findReopened, locate } from './worker.js';

const runSupervisor = async (kit: Kit, lead: LeadView) =>
  (await import('./supervise.js')).runSupervisor(kit, lead);

async function workerPane(kit: Kit, herdr: Herdr, lead: LeadView): Promise<string> {
  const supervisor = createSupervisor(kit, herdr, lead, { show() {}, notice() {}, bell() {} });
  const view = await supervisor.worker.tryLook();
  const found = view ?? (await findReopened(supervisor, { anywhere: true }))?.view;
  const { pane } = (found ?? supervisor.record).identity;
  if (found || (await herdr.client.pane(pane).catch(ignoreHerdrError))) return pane;
  throw failed(
    'agent_gone',
    `Pane ${pane} is closed, and no other shows the conversation that was led.`,
    `Reopen that conversation in ${lead.cwd}, then run \`advisor lead resume\` again.`,
  );
}

/**
 * Herdr can only type into a new pane's shell, so the line holds fixed words and the lead's id.
 * Paths travel in the environment, and the goal in the store.
 */
function supervisorCommand(kit: Kit, { id }: LeadView) {
  const names = [...hostFolderVariables, ...installRules.forwardedVariables];
  const passed = names.flatMap((name) => (kit.env[name] ? [[name, kit.env[name]]] : []));
  const words = kit.command.map((word, at) => [`ADVISOR_ARG${at}`, word]);
  const program = words.map(([name]) => `"$${name}"`).join(' ');
  // A killed supervisor leaves its view on screen, where it must not look alive.
  const restore = String.raw`printf '\033[?7h\033[?25h\n\nThe supervisor %s. See: advisor status\n' 'has ended'`;
  return {
    env: Object.fromEntries([...passed, ...words, ['ADVISOR_HOME', kit.home]]),
    // The leading space keeps the line out of the shell's history.
    text: ` ${program} herdr supervise ${id.replace(/[^\w-]/g, '')} || ${restore}; echo '${endMarker}'`,
  };
}

/** Beside the worker, with the focus left alone. Returns a line for the user. */
export async function openSupervisor(kit: Kit, herdr: Herdr, lead: LeadView): Promise<string> {
  const { client } = herdr;
  const { env, text } = supervisorCommand(kit, lead);
  const pane_id = await openBeside(kit, herdr, await workerPane(kit, herdr, lead), (where) =>
    client.split({ ...where, cwd: lead.cwd, env }),
  );
  await client.call('pane.send_input', { pane_id, text, keys: ['enter'] }).catch(async (error) => {
    await client.tryCall('pane.close', { pane_id });
    throw error;
  });
  const hasStarted = async () => !(await findLead(kit, lead.conversation))?.unattended;
  return (await poll(herdr, 4000, hasStarted, 100))
    ? `The supervisor runs in pane ${pane_id}.`
    : `The supervisor has not started yet: the shell in pane ${pane_id} is slow, or asks something. \`advisor status\` warns while it is not running.`;
}

const open = async (kit: Kit, lead: LeadView) =>
  openSupervisor(kit, await connect(kit, { socket: recordOf(lead).socket }), lead);

export const leadHost = {
  locate: async (kit, { pane }) => locate(kit, await connectFromPane(kit, { pane }), pane),
  async launch(kit, lead, { foreground }) {
    if (!foreground) return open(kit, lead);
    const last = await runSupervisor(kit, lead);
    return isActive(last) ? unattendedNotice(last) : undefined;
  },
  wake: async (kit, lead) => (lead.unattended ? open(kit, lead) : undefined),
} satisfies LeadHost;

function pluginVariable(kit: Kit, name: string): string {
  const value = kit.env[name];
  if (value) return value;
  const message = `Herdr's plugin runs this command, and ${name} is not set.`;
  throw badInput('bad_input', message, 'Use `advisor lead start --pane P --goal G`.');
}

async function askForGoal({ signal }: Kit, pane: string): Promise<string> {
  process.stdout.write(`What should the agent in ${pane} achieve?\nAn empty line cancels.\n\n`);
  const reader = createInterface({ input: process.stdin, output: process.stdout, signal });
  const lines: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  reader.prompt();
  for await (const line of reader) {
    lines.push(line);
    // Lines that come this close together are one paste.
    clearTimeout(timer);
    timer = setTimeout(() => reader.close(), 150);
  }
  const goal = signal.aborted ? '' : [...lines, reader.line].join('\n').trim();
  const { goal: limit } = leadRules.limits;
  if (goal && goal.length <= limit) return goal;
  const cause = goal ? `The goal is over ${formatCount(limit)} characters.` : 'No goal was given.';
  throw badInput('bad_input', `${cause} No lead was started.`, 'Run the action again.');
}

const fromPlugin = { internal: true, input: z.object({}) };
const returnsLead = {
  render: (lead: LeadView) =>
    isActive(lead) ? unattendedNotice(lead) : `${lead.id} is ${lead.state}. More: advisor report`,
  exitCode: (lead: LeadView) => (isActive(lead) ? exitCodes.failed : exitCodes.done),
};

/** Commands that the kit and Herdr's plugin start. People use `advisor lead`. */
export const leadOperations = [
  defineOperation({
    command: 'herdr supervise',
    summary: 'Run the supervisor of a stored lead in this terminal',
    internal: true,
    input: z.object({ lead: z.string().max(200).describe('its id in `advisor status`') }),
    positionals: ['lead'],
    async run({ lead: wanted }, kit) {
      const lead = (await listLeads(kit)).find(({ id }) => id === wanted);
      if (!lead) throw badInput('no_lead', `No lead is called ${wanted}.`, 'See `advisor status`.');
      return isActive(lead) ? runSupervisor(kit, lead) : lead;
    },
    ...returnsLead,
  }),
  defineOperation({
    command: 'herdr plugin-action',
    summary: 'Open the pane that asks for a goal, beside the focused agent',
    ...fromPlugin,
    // An action has no terminal, so a pane of the plugin's own asks, and shows any error.
    async run(_, kit) {
      const worker = pluginVariable(kit, 'HERDR_PANE_ID');
      const plugin = { plugin_id: pluginVariable(kit, 'HERDR_PLUGIN_ID'), entrypoint: 'lead' };
      const pane = { placement: 'split', focus: true, env: { ADVISOR_WORKER_PANE: worker } };
      const herdr = await connect(kit);
      await openBeside(kit, herdr, worker, (where) =>
        herdr.client.openPluginPane({ ...plugin, ...pane, ...where }),
      );
      return { worker };
    },
    render: ({ worker }) => `Asking for a goal beside pane ${worker}.`,
  }),
  defineOperation({
    command: 'herdr plugin-pane',
    summary: 'Ask for a goal, and lead the agent that the action was run on',
    ...fromPlugin,
    async run(_, kit) {
      const herdr = await connect(kit);
      const pane = pluginVariable(kit, 'ADVISOR_WORKER_PANE');
      // Refuses a pane that cannot be led before the user has typed anything.
      const { conversation, aliases = [] } = await locate(kit, herdr, pane);
      await requireFree(kit, [conversation.session, ...aliases]);
      const goal = await askForGoal(kit, pane);
      const lead = await startLead(kit, { ...(await locate(kit, herdr, pane)), goal });
      await herdr.client.tryCall('agent.focus', { target: pane });
      return runSupervisor(kit, lead);
    },
    ...returnsLead,
  }),
  defineOperation({
    command: 'herdr plugin-startup',
    summary: "Restart the supervisors that ended with Herdr's last server",
    ...fromPlugin,
    // Herdr runs this once its session is restored. After a live handoff nothing has died.
    async run(_, kit) {
      const herdr = await connect(kit);
      const notices: string[] = [];
      for (const lead of await listLeads(kit)) {
        if (!lead.unattended || lead.driver.record?.socket !== herdr.socket) continue;
        notices.push(`${lead.id}: ${await openSupervisor(kit, herdr, lead).catch(messageOf)}`);
      }
      return { notices };
    },
    render: ({ notices }) => notices.join('\n') || 'No lead needs a supervisor.',
  }),
];
