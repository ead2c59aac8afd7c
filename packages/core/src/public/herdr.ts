export {
  advisorName,
  choicesIn,
  defaultSession,
  type Envelope,
  envelopeWord,
  formatEnvelope,
  isSupportedHerdr,
  type PeerKind,
  parseEnvelope,
  peerKinds,
  peerMessage,
  typeable,
} from '../compat/herdr.js';
export { herdrRules } from '../herdr/index.js';
