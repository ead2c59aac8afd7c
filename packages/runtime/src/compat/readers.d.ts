import type { Transcripts } from '../agents/transcripts/index.js';

export declare const readers: Record<'claude-code' | 'codex', Transcripts>;
