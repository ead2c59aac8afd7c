import { herdrRules } from './rules.js';
export type PeerKind = keyof typeof herdrRules.peer.kinds;
export declare const peerKinds: [PeerKind, ...PeerKind[]];
export declare const defaultSession = "default";
export interface Envelope {
    session: string;
    from: string;
    to: string;
    task: string;
    kind: PeerKind;
}
export declare const envelopeWord: (text: string) => string;
export declare function formatEnvelope({ session, from, to, task, kind }: Envelope): string;
export declare function peerMessage(envelope: Envelope, body: string): string;
export declare function parseEnvelope(message: string): {
    envelope: Envelope;
    body: string;
};
