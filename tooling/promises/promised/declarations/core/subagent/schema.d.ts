import * as z from 'zod';
export declare const rulesSchema: z.ZodObject<{
    name: z.ZodString;
    description: z.ZodString;
    effort: z.ZodString;
    tools: z.ZodRecord<z.ZodString, z.ZodString>;
    limits: z.ZodObject<{
        lines: z.ZodInt;
        lineLength: z.ZodInt;
    }, z.core.$strict>;
}, z.core.$strict>;
export type SubagentRules = z.infer<typeof rulesSchema>;
