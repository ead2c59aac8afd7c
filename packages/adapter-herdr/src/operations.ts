// The commands under `advisor herdr`, with `herdr inspect` itself.
import { resolve } from 'node:path';
import { badInput, oneLine } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import { readUserFile } from '@advisor-kit/runtime/system/files';
import { defineOperation, type Operation } from '@advisor-kit/runtime/system/operation';
import * as z from 'zod';
import { askOperation } from './ask.js';
import { connect } from './connect.js';
import { paneField, sessionField } from './conventions.js';
import { obstacleTo } from './deliver.js';
import { profiledKinds } from './input-box.js';
import { leadOperations } from './lead/start.js';
import { pairOperation } from './pair.js';
import { findAgent } from './panes.js';
import { sendOperation, verifyOperation } from './peer.js';
import { requestsOperation } from './peer-records.js';
import { readScreen, type Screen } from './screen.js';
import { toolsOperation } from './tools.js';

const withoutHistory = ({ history: _, context: __, ...shown }: Screen) => shown;

async function inspectFile(kit: Kit, file: string, agent: string) {
  const ansi = await readUserFile(resolve(kit.cwd, file), 2_000_000);
  if (ansi === undefined) {
    const remedy = 'Save a screen with: herdr pane read PANE --source recent --format ansi';
    throw badInput('no_such_file', `${file} does not exist.`, remedy);
  }
  const kind = agent.toLowerCase().replace(/^claude-code$/, 'claude');
  return { agent: kind, pane: null, status: null, ...withoutHistory(await readScreen(kind, ansi)) };
}

async function inspectPane(kit: Kit, pane: string, session: string | undefined) {
  const view = await (await findAgent(await connect(kit, { session }), pane)).look();
  const { kind, agent, screen } = view;
  const obstacle = screen.ready && obstacleTo(view, { accept: ['interrupted'] });
  const shown = {
    ...withoutHistory(screen),
    ...(obstacle && { ready: false, reason: obstacle.message }),
  };
  return { agent: kind, pane: agent.pane_id, status: agent.agent_status, ...shown };
}

const inspectOperation = defineOperation({
  command: 'herdr inspect',
  summary: "Show what the kit sees on an agent's screen",
  input: z.object({
    pane: paneField.optional().describe("an agent's pane id or name"),
    screen: z.string().min(1).max(4096).optional().describe('a saved screen with its ANSI styles'),
    agent: paneField.optional().describe(`the kind of agent on it: ${profiledKinds.join(' or ')}`),
    session: sessionField,
  }),
  tool: { name: 'herdr_inspect', readOnly: true },
  async run({ pane, screen, agent, session }, kit) {
    if (pane && !screen && !agent) return inspectPane(kit, pane, session);
    // A tool call runs outside its agent's sandbox, so it gets no way to read files.
    if (screen && agent && !pane && !kit.workspace) return inspectFile(kit, screen, agent);
    const remedy = 'Pass --pane P or, on the command line, both --screen FILE and --agent KIND.';
    throw badInput('bad_input', 'Name one thing to inspect.', remedy);
  },
  render({ ready, reason, ...facts }) {
    const rows = Object.entries(facts).flatMap(([name, value]) => {
      if (value === undefined) return [];
      if (value === null) return name === 'draft' ? 'draft        (no input box)' : [];
      return `${name.padEnd(12)} ${oneLine(String(value), 300) || '(empty)'}`;
    });
    return [`${ready ? 'Safe to type' : 'Not safe to type'}. ${reason}`, ...rows].join('\n');
  },
});

export const operations: Operation[] = [
  pairOperation,
  askOperation,
  toolsOperation,
  sendOperation,
  requestsOperation,
  verifyOperation,
  inspectOperation,
  ...leadOperations,
];
