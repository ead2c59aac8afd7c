import * as z from 'zod';
declare const caps: z.ZodObject<{
    calls: z.ZodInt;
    tokens: z.ZodInt;
    dollars: z.ZodNumber;
}, z.core.$strict>;
export declare const rulesSchema: z.ZodObject<{
    day: z.ZodObject<{
        calls: z.ZodInt;
        tokens: z.ZodInt;
        dollars: z.ZodNumber;
    }, z.core.$strict>;
    run: z.ZodObject<{
        calls: z.ZodInt;
        tokens: z.ZodInt;
        dollars: z.ZodNumber;
    }, z.core.$strict>;
    fallback: z.ZodObject<{
        calls: z.ZodInt;
    }, z.core.$strict>;
}, z.core.$strict>;
export type BudgetRules = z.infer<typeof rulesSchema>;
export type Caps = z.infer<typeof caps>;
export {};
