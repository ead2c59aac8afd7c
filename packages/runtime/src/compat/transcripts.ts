// Transcripts by the name of their host, which work without that host's adapter.
import * as inner from '../agents/transcripts/index.js';
import type { Env } from '../platform/kit.js';
import { readers } from './readers.js';

export type TranscriptHost = 'claude-code' | 'codex';

export const findTranscript = (env: Env, host: TranscriptHost, session: string) =>
  inner.findTranscript(env, readers[host], session);

export const hasEnded = (host: TranscriptHost, path: string) => inner.hasEnded(readers[host], path);

export const readLastTurn = (host: TranscriptHost, path: string) =>
  inner.readLastTurn(readers[host], path);
