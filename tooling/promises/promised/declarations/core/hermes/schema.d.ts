import * as z from 'zod';
export declare const rulesSchema: z.ZodObject<{
    plugin: z.ZodString;
    protocol: z.ZodInt;
    hostPrompts: z.ZodArray<z.ZodString>;
    closingGraceMs: z.ZodInt;
    recheckMs: z.ZodInt;
    listSeconds: z.ZodInt;
    listLength: z.ZodInt;
    commandLength: z.ZodInt;
    predecessor: z.ZodObject<{
        plugin: z.ZodString;
        settings: z.ZodArray<z.ZodString>;
        sessions: z.ZodString;
        fileBytes: z.ZodInt;
        files: z.ZodInt;
    }, z.core.$strict>;
}, z.core.$strict>;
export type HermesRules = z.infer<typeof rulesSchema>;
