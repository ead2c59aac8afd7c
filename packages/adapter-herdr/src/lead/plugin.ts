// What the Herdr plugin's three commands do.
import { createInterface } from 'node:readline';
import { badInput, formatCount, messageOf } from '@advisor-kit/core';
import { leadRules } from '@advisor-kit/core/rules/lead';
import type { Kit } from '@advisor-kit/runtime';
import { requireFree, startLead } from '@advisor-kit/runtime/lead/lifecycle';
import { type LeadView, listLeads } from '@advisor-kit/runtime/lead/view';
import { ignoreHerdrError } from '../client.js';
import { connect } from '../connect.js';
import { openBeside } from '../panes.js';
import { locate } from './locate.js';
import { openSupervisor } from './open.js';
import { runSupervisor } from './run.js';

const workerVariable = 'ADVISOR_WORKER_PANE';
/** Lines that come this close together are one paste. */
const pasteGapMs = 150;

function required(kit: Kit, name: string): string {
  const value = kit.env[name];
  if (value) return value;
  const message = `Herdr's plugin runs this command, and ${name} is not set.`;
  throw badInput('bad_input', message, 'Use `advisor lead start --pane P --goal G`.');
}

/** An action has no terminal, so a pane of the plugin's own asks, and shows any error. */
export async function openGoalPane(kit: Kit): Promise<{ worker: string }> {
  const worker = required(kit, 'HERDR_PANE_ID');
  const plugin_id = required(kit, 'HERDR_PLUGIN_ID');
  const env = { [workerVariable]: worker };
  const pane = { plugin_id, entrypoint: 'lead', placement: 'split', focus: true, env };
  const herdr = await connect(kit);
  await openBeside(kit, herdr, worker, (where) =>
    herdr.client.openPluginPane({ ...pane, ...where }),
  );
  return { worker };
}

function askForGoal({ signal }: Kit, pane: string): Promise<string> {
  process.stdout.write(`What should the agent in ${pane} achieve?\nAn empty line cancels.\n\n`);
  const reader = createInterface({ input: process.stdin, output: process.stdout, signal });
  const lines: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  reader.on('line', (line) => {
    lines.push(line);
    clearTimeout(timer);
    timer = setTimeout(() => {
      lines.push(reader.line);
      reader.close();
    }, pasteGapMs);
  });
  reader.prompt();
  return new Promise((resolve) => reader.on('close', () => resolve(lines.join('\n').trim())));
}

export async function leadFromGoalPane(kit: Kit): Promise<LeadView> {
  const herdr = await connect(kit);
  const pane = required(kit, workerVariable);
  // Refuses a pane that cannot be led before the user has typed anything.
  const { conversation, aliases = [] } = await locate(kit, herdr, pane);
  await requireFree(kit, [conversation.session, ...aliases]);
  const goal = await askForGoal(kit, pane);
  const { goal: limit } = leadRules.limits;
  if (!goal || goal.length > limit) {
    const cause = goal
      ? `The goal is over ${formatCount(limit)} characters.`
      : 'No goal was given.';
    throw badInput('bad_input', `${cause} No lead was started.`, 'Run the action again.');
  }
  const lead = await startLead(kit, { ...(await locate(kit, herdr, pane)), goal });
  await herdr.client.call('agent.focus', { target: pane }).catch(ignoreHerdrError);
  return runSupervisor(kit, lead);
}

/** Herdr runs this once its session is restored. After a live handoff nothing has died. */
export async function reviveSupervisors(kit: Kit): Promise<string[]> {
  const herdr = await connect(kit);
  const notices: string[] = [];
  for (const lead of await listLeads(kit)) {
    if (!lead.unattended || lead.driver.record?.socket !== herdr.socket) continue;
    notices.push(`${lead.id}: ${await openSupervisor(kit, herdr, lead).catch(messageOf)}`);
  }
  return notices;
}
