// Starts a supervisor in a new pane. Herdr can only type into that pane's shell, so the line holds
// fixed words and the lead's id: paths travel in the environment, and the goal in the store.
import { failed } from '@advisor-kit/core';
import { installRules } from '@advisor-kit/core/install/index';
import { supervisorRules } from '@advisor-kit/core/rules/supervisor';
import type { Kit } from '@advisor-kit/runtime';
import { findLead, type LeadView } from '@advisor-kit/runtime/lead/view';
import { ignoreHerdrError } from '../client.js';
import type { Herdr } from '../connect.js';
import { openBeside } from '../panes.js';
import { trackAgent } from '../tracking.js';
import { findSuccessor } from './find-worker.js';
import { recordOf } from './record.js';
import { createTranscripts } from './transcripts.js';

const startPollMs = 100;

function environment(kit: Kit): Record<string, string> {
  const names = [...installRules.recordedPaths, ...installRules.forwardedVariables];
  const passed = names.flatMap((name) => (kit.env[name] ? [[name, kit.env[name]]] : []));
  const words = kit.command.map((word, at) => [`ADVISOR_ARG${at}`, word]);
  return Object.fromEntries([...passed, ...words, ['ADVISOR_HOME', kit.home]]);
}

/** The leading space keeps it out of the shell's history. A killed view must not look alive. */
function commandLine(kit: Kit, { id }: LeadView): string {
  const program = kit.command.map((_, at) => `"$ADVISOR_ARG${at}"`).join(' ');
  const restore = String.raw`\033[?7h\033[?25h\n\n`;
  const epitaph = `printf '${restore}The supervisor %s. See: advisor status\\n' 'has ended'`;
  return ` ${program} herdr supervise ${id.replace(/[^\w-]/g, '')} || ${epitaph}`;
}

async function hasStarted(kit: Kit, { clock, signal }: Herdr, lead: LeadView): Promise<boolean> {
  const deadline = clock.now() + supervisorRules.startSeconds * 1000;
  while (clock.now() < deadline) {
    await clock.sleep(startPollMs, signal);
    if (!(await findLead(kit, lead.conversation))?.unattended) return true;
  }
  return false;
}

async function workerPane(kit: Kit, herdr: Herdr, lead: LeadView): Promise<string> {
  const record = recordOf(lead);
  const { identity } = record;
  const worker = trackAgent(herdr, identity);
  if (await worker.tryLook()) return worker.identity.pane;
  const transcripts = createTranscripts(kit, identity.kind);
  const found = await findSuccessor({ kit, herdr, lead, record, transcripts }, { anywhere: true });
  if (found) return found.agent.pane_id;
  if (await herdr.client.pane(identity.pane).catch(ignoreHerdrError)) return identity.pane;
  throw failed(
    'agent_gone',
    `Pane ${identity.pane} is closed, and no other shows the conversation that was led.`,
    `Reopen that conversation in ${lead.cwd}, then run \`advisor lead resume\` again.`,
  );
}

/** Beside the worker, with the focus left alone. Returns a line for the user. */
export async function openSupervisor(kit: Kit, herdr: Herdr, lead: LeadView): Promise<string> {
  const { client } = herdr;
  const worker = await workerPane(kit, herdr, lead);
  const options = { cwd: lead.cwd, env: environment(kit) };
  const pane_id = await openBeside(kit, herdr, worker, (where) =>
    client.split({ ...where, ...options }),
  );
  try {
    await client.call('pane.send_input', {
      pane_id,
      text: commandLine(kit, lead),
      keys: ['enter'],
    });
  } catch (error) {
    await client.closePane(pane_id).catch(ignoreHerdrError);
    throw error;
  }
  return (await hasStarted(kit, herdr, lead))
    ? `The supervisor runs in pane ${pane_id}.`
    : `The supervisor has not started yet: the shell in pane ${pane_id} is slow, or asks something. \`advisor status\` warns while it is not running.`;
}
