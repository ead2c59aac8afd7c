import * as z from 'zod';
export declare const rulesSchema: z.ZodObject<{
    serverName: z.ZodString;
    configBytes: z.ZodInt;
    recordedPaths: z.ZodArray<z.ZodString>;
    forwardedVariables: z.ZodArray<z.ZodString>;
    toolTimeoutSeconds: z.ZodInt;
    startTimeoutSeconds: z.ZodInt;
    loginStatus: z.ZodRecord<z.ZodEnum<{
        claude: "claude";
        codex: "codex";
    }>, z.ZodArray<z.ZodString>>;
    liveCheck: z.ZodObject<{
        brief: z.ZodString;
        prompt: z.ZodString;
    }, z.core.$strict>;
}, z.core.$strict>;
export type InstallRules = z.infer<typeof rulesSchema>;
