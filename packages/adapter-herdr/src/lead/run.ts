// Runs a supervisor in this process and this terminal.
import { isAdvisorError, messageOf, stoppedByRule } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import { pauseLead, resumeLead, stopLead } from '@advisor-kit/runtime/lead/lifecycle';
import { type LeadView, supervisorLock } from '@advisor-kit/runtime/lead/view';
import { tryLock } from '@advisor-kit/runtime/system/lock';
import { connect } from '../connect.js';
import { createAlarm } from './alarm.js';
import { recordOf } from './record.js';
import { supervise } from './supervise.js';
import { type Display, startSupervision } from './supervision.js';
import { type Control, plainDisplay, terminalDisplay } from './view.js';

const controls = { pause: pauseLead, resume: resumeLead, stop: stopLead };

function openDisplay(kit: Kit, control: (verb: Control) => void): Display & { close?(): void } {
  const output = kit.json ? process.stderr : process.stdout;
  if (kit.json || !output.isTTY || kit.env.TERM === 'dumb') {
    // A reader that goes away must not end the lead.
    output.on('error', () => {});
    return plainDisplay((line) => output.write(line), kit.now);
  }
  kit.progress('');
  const input = process.stdin.isTTY ? process.stdin : undefined;
  return terminalDisplay({ output, input, colour: !kit.env.NO_COLOR, now: kit.now, control });
}

/** Returns the lead when it has ended, or as it stands when a signal ends the supervisor. */
export async function runSupervisor(kit: Kit, lead: LeadView): Promise<LeadView> {
  const herdr = await connect(kit, { socket: recordOf(lead).socket });
  const lock = await tryLock(kit, supervisorLock(lead.id));
  if (!lock) {
    const message = `${lead.id} has a supervisor already.`;
    throw stoppedByRule('supervisor_exists', message, 'Close this pane: nothing is needed.');
  }
  const alarm = createAlarm(herdr);
  const display = openDisplay(kit, (verb) => {
    controls[verb](supervision.kit, lead.conversation).then(alarm.ring, (error: unknown) =>
      display.notice(isAdvisorError(error) ? `${error.message} ${error.remedy}` : messageOf(error)),
    );
  });
  const supervision = startSupervision(kit, herdr, lead, display);
  try {
    return await supervise(supervision, alarm);
  } finally {
    display.close?.();
    await lock.release();
  }
}
