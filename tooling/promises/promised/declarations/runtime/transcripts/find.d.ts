import type { Env } from '../kit.js';
import type { TranscriptHost } from './last-turn.js';
export declare function findTranscript(env: Env, host: TranscriptHost, session: string): Promise<string | undefined>;
export declare function folderOf(path: string): Promise<string | undefined>;
