export {
  type HookPayload,
  isOpen,
  markerFolder,
  markerPath,
  rawPattern,
} from '../agents/hook-conditions.js';
export type { Gate, GateTable } from '../compat/gate.js';
