import type { Kit } from '../kit.js';
export type GitResult = {
    ok: true;
    stdout: Buffer;
} | {
    ok: false;
    tooLarge: boolean;
    stderr: string;
};
export declare function git(kit: Kit, args: string[], maxBuffer?: number): Promise<GitResult>;
