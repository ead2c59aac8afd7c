import * as z from 'zod';
declare const wholeFile: z.ZodObject<{
    kind: z.ZodLiteral<"file">;
    path: z.ZodString;
    written: z.ZodArray<z.ZodString>;
    previous: z.ZodOptional<z.ZodString>;
}, z.core.$strip>;
declare const sharedFile: z.ZodObject<{
    kind: z.ZodEnum<{
        json: "json";
        toml: "toml";
        yaml: "yaml";
    }>;
    path: z.ZodString;
    created: z.ZodBoolean;
    entries: z.ZodArray<z.ZodObject<{
        at: z.ZodArray<z.ZodString>;
        action: z.ZodEnum<{
            add: "add";
            set: "set";
        }>;
        value: z.ZodJSONSchema;
        undo: z.ZodObject<{
            offset: z.ZodNumber;
            added: z.ZodString;
            replaced: z.ZodString;
            existed: z.ZodNumber;
            previous: z.ZodOptional<z.ZodUnknown>;
        }, z.core.$strip>;
    }, z.core.$strip>>;
}, z.core.$strip>;
declare const schema: z.ZodObject<{
    owner: z.ZodString;
    files: z.ZodArray<z.ZodUnion<readonly [z.ZodObject<{
        kind: z.ZodLiteral<"file">;
        path: z.ZodString;
        written: z.ZodArray<z.ZodString>;
        previous: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>, z.ZodObject<{
        kind: z.ZodEnum<{
            json: "json";
            toml: "toml";
            yaml: "yaml";
        }>;
        path: z.ZodString;
        created: z.ZodBoolean;
        entries: z.ZodArray<z.ZodObject<{
            at: z.ZodArray<z.ZodString>;
            action: z.ZodEnum<{
                add: "add";
                set: "set";
            }>;
            value: z.ZodJSONSchema;
            undo: z.ZodObject<{
                offset: z.ZodNumber;
                added: z.ZodString;
                replaced: z.ZodString;
                existed: z.ZodNumber;
                previous: z.ZodOptional<z.ZodUnknown>;
            }, z.core.$strip>;
        }, z.core.$strip>>;
    }, z.core.$strip>]>>;
    folders: z.ZodArray<z.ZodString>;
}, z.core.$strip>;
export type WholeFileRecord = z.infer<typeof wholeFile>;
export type SharedFileRecord = z.infer<typeof sharedFile>;
export type FileRecord = WholeFileRecord | SharedFileRecord;
export type Receipt = z.infer<typeof schema>;
export declare const receipts: import("../store/document.js").Documents<{
    owner: string;
    files: ({
        kind: "file";
        path: string;
        written: string[];
        previous?: string | undefined;
    } | {
        kind: "json" | "toml" | "yaml";
        path: string;
        created: boolean;
        entries: {
            at: string[];
            action: "add" | "set";
            value: z.JSONType;
            undo: {
                offset: number;
                added: string;
                replaced: string;
                existed: number;
                previous?: unknown;
            };
        }[];
    })[];
    folders: string[];
}>;
export {};
