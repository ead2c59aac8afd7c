import * as z from 'zod';
declare const vendorId: z.ZodEnum<{
    claude: "claude";
    codex: "codex";
}>;
export declare const rulesSchema: z.ZodObject<{
    vendors: z.ZodRecord<z.ZodEnum<{
        claude: "claude";
        codex: "codex";
    }>, z.ZodObject<{
        name: z.ZodString;
        family: z.ZodString;
        modelPattern: z.ZodString;
        model: z.ZodString;
        efforts: z.ZodArray<z.ZodString>;
        skippedEfforts: z.ZodRecord<z.ZodString, z.ZodString>;
        install: z.ZodString;
        login: z.ZodString;
    }, z.core.$strict>>;
    pairing: z.ZodObject<{
        other: z.ZodEnum<{
            claude: "claude";
            codex: "codex";
        }>;
    }, z.core.$catchall<z.ZodEnum<{
        claude: "claude";
        codex: "codex";
    }>>>;
    defaultEffort: z.ZodString;
}, z.core.$strict>;
export type ModelRules = z.infer<typeof rulesSchema>;
export type VendorId = z.infer<typeof vendorId>;
export {};
