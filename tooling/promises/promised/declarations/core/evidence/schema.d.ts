import * as z from 'zod';
export declare const rulesSchema: z.ZodObject<{
    files: z.ZodObject<{
        count: z.ZodInt;
        bytes: z.ZodInt;
    }, z.core.$strict>;
    diff: z.ZodObject<{
        total: z.ZodInt;
        perFile: z.ZodInt;
        readBytes: z.ZodInt;
        files: z.ZodInt;
        namedOmissions: z.ZodInt;
        gitTimeoutSeconds: z.ZodInt;
        later: z.ZodString;
        last: z.ZodString;
    }, z.core.$strict>;
}, z.core.$strict>;
export type EvidenceRules = z.infer<typeof rulesSchema>;
