import { type Row } from './input-box.js';
declare const signedStates: readonly ['dialog', 'working', 'usage_limit', 'interrupted', 'error'];
export type ScreenState = (typeof signedStates)[number] | 'idle' | 'unrecognised';
export interface Screen {
    state: ScreenState;
    ready: boolean;
    reason: string;
    draft: string | null;
    suggestion: string | null;
    placeholder: string | null;
    background: string | null;
    notice: string | null;
    effort: string | null;
    history: string[];
}
export declare function readRows(kind: string, rows: Row[]): Screen;
export {};
