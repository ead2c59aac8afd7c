import * as z from 'zod';
export declare const rulesSchema: z.ZodObject<{
    marker: z.ZodString;
    denyPaths: z.ZodArray<z.ZodString>;
    environment: z.ZodObject<{
        namePattern: z.ZodString;
        minLength: z.ZodInt;
    }, z.core.$strict>;
    terms: z.ZodRecord<z.ZodString, z.ZodString>;
    patterns: z.ZodRecord<z.ZodString, z.ZodObject<{
        pattern: z.ZodString;
        ignoreCase: z.ZodOptional<z.ZodBoolean>;
    }, z.core.$strict>>;
}, z.core.$strict>;
export type SecretRules = z.infer<typeof rulesSchema>;
