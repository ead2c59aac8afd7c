// What 0.1.0 offered as `core/herdr`, and now lives in Herdr's adapter.
import type { herdrRules } from '../herdr/index.js';
import { source } from './herdr-source.js';

export type PeerKind = keyof typeof herdrRules.peer.kinds;

export interface Envelope {
  session: string;
  from: string;
  to: string;
  task: string;
  kind: PeerKind;
}

export const {
  advisorName,
  choicesIn,
  defaultSession,
  envelopeWord,
  formatEnvelope,
  isSupportedHerdr,
  parseEnvelope,
  peerKinds,
  peerMessage,
  typeable,
} = source as {
  advisorName(worker: string, taken: readonly string[]): string;
  choicesIn(argv: readonly string[]): { model: string | undefined; effort: string | undefined };
  defaultSession: 'default';
  envelopeWord(text: string): string;
  formatEnvelope(envelope: Envelope): string;
  isSupportedHerdr(version: string): boolean;
  parseEnvelope(message: string): { envelope: Envelope; body: string };
  peerKinds: [PeerKind, ...PeerKind[]];
  peerMessage(envelope: Envelope, body: string): string;
  typeable(text: string): string;
};
