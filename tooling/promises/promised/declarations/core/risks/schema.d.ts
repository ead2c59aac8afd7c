import * as z from 'zod';
export declare const rulesSchema: z.ZodObject<{
    risks: z.ZodRecord<z.ZodString, z.ZodObject<{
        about: z.ZodString;
        lastResort: z.ZodOptional<z.ZodBoolean>;
        steps: z.ZodArray<z.ZodObject<{
            verbs: z.ZodArray<z.ZodString>;
            object: z.ZodString;
        }, z.core.$strict>>;
        commands: z.ZodArray<z.ZodString>;
    }, z.core.$strict>>;
    words: z.ZodRecord<z.ZodString, z.ZodString>;
    noun: z.ZodString;
    negation: z.ZodString;
    excuseEnd: z.ZodString;
    description: z.ZodString;
    rehearsal: z.ZodString;
    participles: z.ZodRecord<z.ZodString, z.ZodString>;
}, z.core.$strict>;
export type RiskRules = z.infer<typeof rulesSchema>;
