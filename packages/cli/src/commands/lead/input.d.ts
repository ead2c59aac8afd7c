import * as z from 'zod';
export declare const workerFlags: {
    pane: z.ZodOptional<z.ZodString>;
    session: z.ZodOptional<z.ZodString>;
};
export declare const whichLead: {
    pane: z.ZodOptional<z.ZodString>;
    session: z.ZodOptional<z.ZodString>;
    lead: z.ZodOptional<z.ZodString>;
};
export declare const text: (limit: number) => z.ZodString;
export declare const briefFlags: {
    constraint: z.ZodOptional<z.ZodArray<z.ZodString>>;
    tasks: z.ZodOptional<z.ZodString>;
    check: z.ZodOptional<z.ZodArray<z.ZodString>>;
    dryRun: z.ZodOptional<z.ZodBoolean>;
};
export declare const termFlags: {
    allow: z.ZodOptional<z.ZodArray<z.ZodPipe<z.ZodString, z.ZodEnum<{
        [x: string]: string;
    }>>>>;
    maxTurns: z.ZodOptional<z.ZodNumber>;
    maxHours: z.ZodOptional<z.ZodNumber>;
    maxTokens: z.ZodOptional<z.ZodNumber>;
    maxDollars: z.ZodOptional<z.ZodNumber>;
};
export declare const limitsIn: (flags: z.output<z.ZodObject<typeof termFlags>>) => {
    turns: number | undefined;
    hours: number | undefined;
    tokens: number | undefined;
    dollars: number | undefined;
};
