import { badInput } from '../errors.js';
import { shellWord } from '../launch/quoting.js';
import { oneLine, plainText } from '../text.js';
import { herdrRules } from './rules.js';

export type PeerKind = keyof typeof herdrRules.peer.kinds;
export const peerKinds = Object.keys(herdrRules.peer.kinds) as [PeerKind, ...PeerKind[]];

export const defaultSession = 'default';

export interface Envelope {
  session: string;
  from: string;
  to: string;
  task: string;
  kind: PeerKind;
}

/** One word, which can neither close the envelope nor add a field to it. */
export const envelopeWord = (text: string): string => oneLine(text).replace(/[\s[\]=]+/g, '-');

export function formatEnvelope({ session, from, to, task, kind }: Envelope): string {
  const fields = Object.entries({ session, from, to, task, kind });
  return `[herdr peer ${fields.map(([name, value]) => `${name}=${envelopeWord(value)}`).join(' ')}]`;
}

/** The envelope, the body and, where a report is due, the command that returns it. */
export function peerMessage(envelope: Envelope, body: string): string {
  const { session, from, to, task, kind } = envelope;
  // Pane ids repeat across sessions, and Codex's tools may have inherited another session's socket.
  const server = session === defaultSession ? {} : { session };
  const flags = Object.entries({ ...server, from: to, to: from, task, kind: 'report' }).map(
    ([name, value]) => `--${name} ${shellWord(envelopeWord(value))}`,
  );
  const returnPath = `${herdrRules.peer.returnPath} \`advisor herdr send REPORT ${flags.join(' ')}\``;
  const closing = herdrRules.peer.kinds[kind].needsReport ? `\n\n${returnPath}` : '';
  return `${formatEnvelope(envelope)}\n${body}${closing}`;
}

const shape =
  /^\[herdr\s+peer\s+session=(\S{1,200})\s+from=(\S{1,200})\s+to=(\S{1,200})\s+task=([^\]=]{1,200})\skind=(\w{1,20})\]/;

/** Reads the envelope that starts a message. */
export function parseEnvelope(message: string): { envelope: Envelope; body: string } {
  const text = plainText(message).trim();
  const [line = '', session, from, to, task, named] = shape.exec(text) ?? [];
  const kind = peerKinds.find((known) => known === named);
  if (!session || !from || !to || !task || !kind) {
    throw badInput(
      'bad_envelope',
      `"${oneLine(text, 80)}" does not start with a peer envelope.`,
      `Pass the message's first line: [herdr peer session=… from=… to=… task=… kind=${peerKinds.join('|')}]`,
    );
  }
  const envelope = { session, from, to, task: task.trim(), kind };
  return { envelope, body: text.slice(line.length).trim() };
}
