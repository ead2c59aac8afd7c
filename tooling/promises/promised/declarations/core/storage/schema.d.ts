import * as z from 'zod';
export declare const rulesSchema: z.ZodObject<{
    configBytes: z.ZodInt;
    journal: z.ZodObject<{
        segmentBytes: z.ZodInt;
        segments: z.ZodInt;
        textLength: z.ZodInt;
        listLength: z.ZodInt;
    }, z.core.$strict>;
}, z.core.$strict>;
export type StorageRules = z.infer<typeof rulesSchema>;
