import { failed } from '@advisor-kit/core';
import { inCodexSandbox } from '@advisor-kit/core/failures';
import { herdrRules } from '@advisor-kit/core/herdr';
import type { Kit } from '@advisor-kit/runtime';
import { isSupportedHerdr } from '../conventions.js';
import { sessionOf, socketPath } from './address.js';
import { type Client, createClient, herdrCodeOf } from './client.js';
import { type Clock, systemClock } from './clock.js';
import { fileLedger, type Ledger } from './ledger.js';
import { socketTransport, type Transport } from './transport.js';

/** One Herdr server, and the side effects that work with it needs. */
export interface Herdr {
  socket: string;
  session: string;
  version: string;
  client: Client;
  clock: Clock;
  ledger: Ledger;
  signal: AbortSignal;
}

export interface Connection {
  /** A named Herdr session, instead of the one in the environment. */
  session?: string;
  socket?: string;
  transport?: Transport;
  clock?: Clock;
  ledger?: Ledger;
}

export const outsideHerdr = (cause: string, hint = '') =>
  failed(
    'outside_herdr',
    `This is not running inside Herdr: ${cause}. Nothing was changed.`,
    `Run it in a Herdr pane, or carry on with the task without it.${hint}`,
  );

export async function connect(kit: Kit, connection: Connection = {}): Promise<Herdr> {
  const socket = connection.socket ?? socketPath(kit.env, connection.session);
  const client = createClient(connection.transport ?? socketTransport(socket));
  const { version } = await client.ping().catch((error: unknown) => {
    if (herdrCodeOf(error) !== 'unreachable') throw error;
    if (inCodexSandbox(kit.env)) {
      const remedy = 'Use the advisor-kit MCP tools, which run outside it.';
      throw failed('sandboxed', "The Codex sandbox keeps this shell from Herdr's socket.", remedy);
    }
    throw outsideHerdr(`no server answers at ${socket}`);
  });
  if (!isSupportedHerdr(version)) {
    throw failed(
      'unsupported_herdr',
      `Herdr ${version} is too old: a prompt could answer an open dialog.`,
      `Update Herdr to ${herdrRules.minimumVersion} or later, and restart its server.`,
    );
  }
  return {
    socket,
    session: sessionOf(socket),
    version,
    client,
    clock: connection.clock ?? systemClock,
    ledger: connection.ledger ?? fileLedger(kit, socket),
    signal: kit.signal,
  };
}
