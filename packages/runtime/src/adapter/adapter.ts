import type { Operation } from '../operation/index.js';

/** What `@advisor-kit/adapter-HOST` exports as `adapter`. */
export interface Adapter {
  /** As typed in `advisor install HOST`. */
  host: string;
  /** As its makers write it. */
  name: string;
  /** The commands under `advisor HOST`. */
  operations(): Promise<Operation[]>;
}
