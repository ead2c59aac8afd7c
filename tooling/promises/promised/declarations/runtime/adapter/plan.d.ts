export type Json = string | number | boolean | null | Json[] | {
    [key: string]: Json;
};
export interface FileEdit {
    kind: 'file';
    path: string;
    content: string;
    executable?: boolean;
}
export interface EntryEdit {
    kind: 'json' | 'toml' | 'yaml';
    path: string;
    at: string[];
    action: 'set' | 'add';
    value: Json;
}
export type Edit = FileEdit | EntryEdit;
export interface InstallPlan {
    edits: Edit[];
    nextSteps: string[];
}
export interface Skill {
    name: string;
    files: Record<string, string>;
}
export declare const fileEdits: (folder: string, files: Record<string, string>) => FileEdit[];
export declare const skillEdits: (folder: string, skills: readonly Skill[]) => FileEdit[];
export declare const jsonText: (value: unknown) => string;
