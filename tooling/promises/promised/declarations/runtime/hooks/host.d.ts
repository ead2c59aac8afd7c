import type { Check, HookHandler, HookPayload } from '../adapter/index.js';
import type { Kit } from '../kit.js';
import type { TranscriptHost } from '../transcripts/index.js';
import type { HostProcess } from './host-process.js';
type Output = Record<string, unknown>;
export interface HookHost {
    host: TranscriptHost;
    isHeadless(kit: Kit, process: HostProcess): boolean;
    checks?(kit: Kit): Promise<Check[]>;
    findOpen?(kit: Kit, session: string): {
        cwd?: string;
    } | undefined;
    continueWith(text: string): Output;
    refuse(reason: string): Output;
    unwrap(prompt: string): string | undefined;
    isRetry?(prompt: string): boolean;
    alert?: Output;
    enqueue?(kit: Kit, session: string, text: string): Promise<void>;
    startWaiter?(kit: Kit, payload: HookPayload): Promise<void>;
    lastInput?(kit: Kit, session: string): Promise<string | undefined>;
}
export type HookFlow = (host: HookHost) => HookHandler;
export {};
