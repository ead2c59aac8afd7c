import * as z from 'zod';
export declare const choiceInput: {
    via: z.ZodOptional<z.ZodEnum<{
        api: "api";
        claude: "claude";
        codex: "codex";
    }>>;
    model: z.ZodOptional<z.ZodType<string, unknown, z.core.$ZodTypeInternals<string, unknown>>>;
    effort: z.ZodOptional<z.ZodType<string, unknown, z.core.$ZodTypeInternals<string, unknown>>>;
    baseUrl: z.ZodOptional<z.ZodType<string, unknown, z.core.$ZodTypeInternals<string, unknown>>>;
};
export declare const workerInput: {
    workerModel: z.ZodOptional<z.ZodType<string, unknown, z.core.$ZodTypeInternals<string, unknown>>>;
    workerEffort: z.ZodOptional<z.ZodType<string, unknown, z.core.$ZodTypeInternals<string, unknown>>>;
};
