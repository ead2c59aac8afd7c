import type { ScreenProfile } from './schema.js';
export interface Row {
    text: string;
    styles: string;
    width: number;
}
export interface InputBox {
    above: string[];
    footer: string[];
    draft: string;
    suggestion: string | null;
    placeholder: string | null;
}
export declare const isIndented: (text: string) => boolean;
export declare function findInputBox(profile: ScreenProfile, screen: Row[]): InputBox | undefined;
