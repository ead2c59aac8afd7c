// How `advisor lead start` finds a Hermes conversation. The process that serves it does the driving.
import { isDeepStrictEqual } from 'node:util';
import { oneLine, stoppedByRule } from '@advisor-kit/core';
import type { Kit } from '@advisor-kit/runtime';
import type { LeadHost } from '@advisor-kit/runtime/agents/adapter';
import { defineDocuments } from '@advisor-kit/runtime/system/documents';
import { identifyProcess, isRunning } from '@advisor-kit/runtime/system/lock';
import * as z from 'zod';
import { host } from './paths.js';
import { readProfile } from './profile.js';
import { ownAdvisor } from './route.js';

const schema = z.object({
  session: z.string(),
  home: z.string(),
  cwd: z.string(),
  model: z.string(),
  surface: z.string(),
  server: z.object({ pid: z.number(), birth: z.string() }),
});

type Listed = z.infer<typeof schema>;

const openSessions = defineDocuments({ name: 'hermes-sessions', version: 1, schema });

export async function listSession(kit: Kit, it: Omit<Listed, 'server'>): Promise<void> {
  const listed = schema.parse({ ...it, server: identifyProcess() });
  if (isDeepStrictEqual(await openSessions.read(kit, it.session), listed)) return;
  await openSessions.update(kit, it.session, () => listed);
}

export const unlistSession = (kit: Kit, session: string) => openSessions.remove(kit, session);

async function findOpen(kit: Kit, session: string): Promise<Listed | undefined> {
  const listed = await openSessions.read(kit, session);
  return listed && isRunning(listed.server) ? listed : undefined;
}

const surfaceNames: Record<string, string> = {
  once: 'A single query (`hermes chat -q`, `hermes -z`)',
  tui: "Hermes's TUI",
  '': 'This Hermes conversation',
};

export const cannotLead = (surface: string) =>
  stoppedByRule(
    'cannot_lead',
    `${surfaceNames[surface] ?? `Hermes's ${oneLine(surface, 40)} gateway`} cannot be led, because a plugin cannot start a turn there.`,
    'Open the conversation in the classic command line, `hermes`, with an up-to-date plugin (`advisor install hermes`).',
  );

export const leadHost: LeadHost = {
  async locate(kit, { session }) {
    const open = session ? await findOpen(kit, session) : undefined;
    if (!open) return undefined;
    if (open.surface !== 'cli') throw cannotLead(open.surface);
    const { model = '', provider = '' } = (await readProfile(kit, open.home)) ?? {};
    return {
      conversation: { host, session: open.session },
      driver: { kind: 'stdio' },
      cwd: open.cwd,
      worker: { model: open.model || undefined },
      hostAdvisor: async () => ownAdvisor({ ...open, model, provider, workerModel: open.model }),
    };
  },

  async launch(_, { driver }) {
    if (driver.kind !== 'stdio') throw cannotLead('');
    return undefined;
  },

  async wake(kit, { conversation: { session } }) {
    const open = await openSessions.list(kit);
    if (open.some(({ surface, server }) => surface === 'cli' && isRunning(server)))
      return undefined;
    return `The lead has not continued yet, because Hermes is closed. Run \`hermes --resume ${session}\`, and type /advisor there.`;
  },
};
