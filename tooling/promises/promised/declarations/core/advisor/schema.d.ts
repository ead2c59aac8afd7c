import * as z from 'zod';
export declare const rulesSchema: z.ZodObject<{
    role: z.ZodString;
    sameFamily: z.ZodString;
    label: z.ZodString;
    agentMarks: z.ZodArray<z.ZodObject<{
        variable: z.ZodString;
        host: z.ZodString;
        family: z.ZodOptional<z.ZodString>;
        session: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>>;
    quotaRestMinutes: z.ZodInt;
    cacheMissWarning: z.ZodObject<{
        calls: z.ZodInt;
        inputTokens: z.ZodInt;
    }, z.core.$strict>;
}, z.core.$strict>;
export type AdvisorRules = z.infer<typeof rulesSchema>;
