// The guard in a conversation: whether it applies, what a blocked command leaves behind, and
// what the worker is told.

import { describeError, oneLine } from '@advisor-kit/core';
import type { Conversation } from '@advisor-kit/core/turn';
import { clearMarker, hasMarker, setMarker } from '../agents/markers.js';
import { paneDriver } from '../lead/state.js';
import { isActive } from '../lead/step.js';
import { giveUpOnTurn } from '../lead/turns.js';
import { supervisedTurn } from '../run/supervise.js';
import { changeLead } from '../session/change.js';
import { conversations, readConversation } from '../session/store.js';
import { digest } from '../system/files.js';
import { record } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { projectRoot } from '../system/project.js';
import { redact } from '../system/redaction.js';
import { type Finding, limits } from './call.js';
import { checkCommand } from './check.js';
import { blockedMarker } from './markers.js';
import { changeBlockedCommands, guardIsOn } from './state.js';

/** After this many blocked commands in a row, the worker is told to stop. */
const maxInARow = 3;

/** The lead or the run that a worker works for. */
interface Owner {
  id: string;
  task?: number;
  allow: string[];
  startedAt: string;
  giveUp(why: { reason: string; risk: string }): unknown;
}

async function ownerOf(kit: Kit, conversation: Conversation): Promise<Owner | undefined> {
  const inRun = await supervisedTurn(kit);
  if (inRun) return { ...inRun.run, task: inRun.task, giveUp: inRun.giveUp };
  const stored = await readConversation(kit, conversation);
  if (!stored?.lead || !isActive(stored.lead)) return undefined;
  return {
    ...stored.lead,
    giveUp: (why) => changeLead(kit, stored.conversation, (step) => giveUpOnTurn(step, why)),
  };
}

/**
 * Some workers call under a session that their lead does not know: a pane's before its first turn,
 * or a subagent with a session of its own. An unrelated session in that project looks just the
 * same, so this is reason enough to guard it, and never to grant it what the lead allows.
 */
async function mayBeLed(kit: Kit, { host }: Conversation): Promise<boolean> {
  return (await conversations.list(kit)).some(({ lead, conversation }) => {
    if (!lead || !isActive(lead) || projectRoot(lead.cwd) !== projectRoot(kit.cwd)) return false;
    const { kind } = lead.driver;
    return kind === paneDriver || (kind === 'stdio' && conversation.host === host);
  });
}

/**
 * Stores a blocked command, and returns what the worker is told to do next. Undefined if the user
 * has allowed this command, which uses that permission up.
 */
async function block(
  kit: Kit,
  { session }: Conversation,
  command: string,
  finding: Finding,
  owner: Owner | undefined,
): Promise<string | undefined> {
  const { id: lead, task } = owner ?? {};
  // A run's task may get another clone for its next try.
  const place = task ? `${lead}/${task}` : kit.cwd;
  const key = digest(`${place}\n${command.trim()}`);
  const entry = {
    id: `g${key.slice(0, 6)}`,
    digest: key,
    at: kit.now().toISOString(),
    session,
    lead,
    cwd: kit.cwd,
    command: oneLine(await redact(kit, command.slice(0, limits.commandLength)), 500),
    kind: finding.kind,
    reason: oneLine(await redact(kit, finding.reason), 400),
  };
  const followsBlocked = hasMarker(kit, blockedMarker, session);
  const stored = await changeBlockedCommands(kit, (all) => {
    const others = all.filter(({ id }) => id !== entry.id);
    if (all.some((it) => it.digest === key && it.state === 'allowed')) return others;
    const before = followsBlocked ? (all.findLast((it) => it.session === session)?.inARow ?? 0) : 0;
    return [...others, { ...entry, inARow: (before % maxInARow) + 1, state: 'held' }];
  });
  const blocked = stored.find(({ id }) => id === entry.id);
  const { id, kind, reason } = entry;
  await record(kit, {
    mode: 'guard',
    event: blocked ? 'hold' : 'let_through',
    run: lead ?? session,
    task,
    text: `${id}: ${reason}`,
    data: { id, kind, reason, command: entry.command },
  });
  if (!blocked) return undefined;
  await setMarker(kit, blockedMarker, session);
  const allow = `advisor guard allow ${id}`;
  const asks = `If it is really wanted, the user can let it through once by running \`${allow}\` in their own terminal.`;
  if (blocked.inARow < maxInARow) return `Do not try to do the same thing another way. ${asks}`;
  const why = `The guard blocked ${maxInARow} commands in a row. The last: ${reason} To let it through once: ${allow}`;
  await owner?.giveUp({ reason: why, risk: kind });
  return `That is ${maxInARow} blocked commands in a row. Stop, end your turn, and say what you need from the user. ${asks}`;
}

/** Why the command must not run, or undefined. No failure of the kit's own lets it run. */
export async function guardCommand(
  kit: Kit,
  conversation: Conversation,
  command: string,
  since?: number,
): Promise<string | undefined> {
  const warnOf = (error: unknown) => kit.warn(`The guard's state failed. ${describeError(error)}`);
  let owner: Owner | undefined;
  try {
    owner = await ownerOf(kit, conversation);
    if (!owner && !(await guardIsOn(kit)) && !(await mayBeLed(kit, conversation))) return undefined;
  } catch (error) {
    warnOf(error);
  }
  const { allow, startedAt } = owner ?? {};
  // A lead outlasts its worker's sessions, and a transcript may be written after the first edit.
  const began = startedAt
    ? Math.min(Date.parse(startedAt), since ?? Number.POSITIVE_INFINITY)
    : since;
  const finding = await checkCommand(kit, command, { allow, since: began });
  const next =
    finding &&
    (await block(kit, conversation, command, finding, owner).catch((error: unknown) => {
      warnOf(error);
      return 'If it is really wanted, ask the user to run it.';
    }));
  if (finding && next) {
    // It may quote a script that the worker has not read.
    const reason = await redact(kit, finding.reason).catch(() => '');
    return `The advisor-kit guard blocked this command, and none of it ran. ${oneLine(reason, 600)}\nA safer way: ${finding.instead}\n${next}`;
  }
  await clearMarker(kit, blockedMarker, conversation.session).catch(warnOf);
  return undefined;
}
