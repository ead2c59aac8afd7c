import type { Kit } from '@advisor-kit/runtime';
import type { LeadHost } from '@advisor-kit/runtime/agents/adapter';
import { isActive } from '@advisor-kit/runtime/lead/step';
import type { LeadView } from '@advisor-kit/runtime/lead/view';
import { connect } from '../connect.js';
import { connectFromPane } from '../panes.js';
import { leftUnattended } from './alerts.js';
import { locate } from './locate.js';
import { openSupervisor } from './open.js';
import { recordOf } from './record.js';

const open = async (kit: Kit, lead: LeadView) =>
  openSupervisor(kit, await connect(kit, { socket: recordOf(lead).socket }), lead);

export const leadHost = {
  locate: async (kit, { pane }) => locate(kit, await connectFromPane(kit, { pane }), pane),
  async launch(kit, lead, { foreground }) {
    if (!foreground) return open(kit, lead);
    const last = await (await import('./run.js')).runSupervisor(kit, lead);
    return isActive(last) ? leftUnattended(last) : undefined;
  },
  wake: async (kit, lead) => (lead.unattended ? open(kit, lead) : undefined),
} satisfies LeadHost;
