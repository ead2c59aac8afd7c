export interface HookPayload {
    session_id?: string;
    cwd?: string;
    transcript_path?: string | null;
    hook_event_name?: string;
    [field: string]: unknown;
}
export type Gate = 
{
    marker: string;
    for?: string;
}
 | {
    stored: string;
}
 | {
    field: string;
    oneOf: readonly string[];
} | {
    always: true;
};
export type GateTable = Record<string, {
    gates: readonly Gate[];
    failClosed?: boolean;
}>;
export declare const rawPattern: ({ field, oneOf }: {
    field: string;
    oneOf: readonly string[];
}) => string;
export declare const markerFolder: (home: string, marker: string) => string;
export declare function markerPath(home: string, marker: string, key: string): string;
export declare function isOpen(gate: Gate, payload: HookPayload, home: string): boolean;
