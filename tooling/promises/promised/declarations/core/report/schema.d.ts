import * as z from 'zod';
export declare const rulesSchema: z.ZodObject<{
    defaultHours: z.ZodInt;
    quietMinutes: z.ZodInt;
    rows: z.ZodObject<{
        terminal: z.ZodInt;
        file: z.ZodInt;
    }, z.core.$strict>;
    commits: z.ZodInt;
    textLength: z.ZodObject<{
        terminal: z.ZodInt;
        file: z.ZodInt;
    }, z.core.$strict>;
    outputLines: z.ZodObject<{
        terminal: z.ZodInt;
        file: z.ZodInt;
    }, z.core.$strict>;
}, z.core.$strict>;
export type ReportRules = z.infer<typeof rulesSchema>;
