// The hook driver for a host that is described as in 0.1.0, where its name chose its reader.
import type { HookHandler } from '../agents/index.js';
import * as inner from '../drivers/hooks/index.js';
import type { Kit } from '../platform/kit.js';
import { readers } from './readers.js';
import type { TranscriptHost } from './transcripts.js';

export interface HookHost extends Omit<inner.HookHost, 'host' | 'transcripts'> {
  host: TranscriptHost;
}

export type HookFlow = (host: HookHost) => HookHandler;

const completed = (host: HookHost): inner.HookHost => ({
  ...host,
  transcripts: readers[host.host],
});

export const onInterrupt: HookFlow = (host) => inner.onInterrupt(completed(host));
export const onPrompt: HookFlow = (host) => inner.onPrompt(completed(host));
export const onSessionEnd: HookFlow = (host) => inner.onSessionEnd(completed(host));
export const onSessionStart: HookFlow = (host) => inner.onSessionStart(completed(host));
export const onStop: HookFlow = (host) => inner.onStop(completed(host));
export const onWait: HookFlow = (host) => inner.onWait(completed(host));
export const hookLeadHost = (host: HookHost) => inner.hookLeadHost(completed(host));
export const reviveLeads = (kit: Kit, host: HookHost) => inner.reviveLeads(kit, completed(host));
