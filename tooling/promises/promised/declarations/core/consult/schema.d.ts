import * as z from 'zod';
declare const moment: z.ZodEnum<{
    plan: "plan";
    recovery: "recovery";
    review: "review";
}>;
declare const field: z.ZodEnum<{
    constraints: "constraints";
    evidence: "evidence";
    objective: "objective";
    question: "question";
    uncertainty: "uncertainty";
    view: "view";
}>;
export declare const rulesSchema: z.ZodObject<{
    calls: z.ZodObject<{
        routine: z.ZodInt;
        extra: z.ZodInt;
    }, z.core.$strict>;
    retries: z.ZodInt;
    retriedFailures: z.ZodArray<z.ZodString>;
    replacements: z.ZodInt;
    idleDays: z.ZodInt;
    timeoutSeconds: z.ZodInt;
    maxToolCalls: z.ZodInt;
    moments: z.ZodRecord<z.ZodEnum<{
        plan: "plan";
        recovery: "recovery";
        review: "review";
    }>, z.ZodString>;
    fields: z.ZodArray<z.ZodObject<{
        name: z.ZodEnum<{
            constraints: "constraints";
            evidence: "evidence";
            objective: "objective";
            question: "question";
            uncertainty: "uncertainty";
            view: "view";
        }>;
        label: z.ZodString;
        about: z.ZodString;
    }, z.core.$strict>>;
    brief: z.ZodString;
    limits: z.ZodObject<{
        field: z.ZodInt;
        prompt: z.ZodInt;
        remembered: z.ZodInt;
    }, z.core.$strict>;
}, z.core.$strict>;
export type ConsultRules = z.infer<typeof rulesSchema>;
export type Moment = z.infer<typeof moment>;
export type FieldName = z.infer<typeof field>;
export {};
