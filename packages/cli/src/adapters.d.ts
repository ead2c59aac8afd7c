import { type Kit } from '@advisor-kit/runtime';
import type { Adapter } from '@advisor-kit/runtime/agents/adapter';
/** The registry: each has a package `adapter-HOST` and a file `rules/agents/HOST.yaml` in core. */
export declare const hosts: readonly ['claude-code', 'codex', 'gemini-cli', 'herdr', 'hermes'];
export declare const adapterPackage: (host: string) => string;
/** Adapters are optional peers: undefined when this one is not installed. */
export declare function findAdapter(kit: Pick<Kit, 'command'>, host: string): Promise<Adapter | undefined>;
/** A kit through which the runtime and the adapters reach every adapter that is installed. */
export declare const createCliKit: (options: Partial<Kit> & Pick<Kit, 'command'>) => Kit;
export declare function requireAdapter(kit: Kit, host: string): Promise<Adapter>;
export declare function installedAdapters(kit: Kit): Promise<Adapter[]>;
/** The hosts that lead and review through hooks. */
export declare const hookHosts: string[];
/** The hosts whose workers are named by a session id. */
export declare const sessionHosts: string[];
