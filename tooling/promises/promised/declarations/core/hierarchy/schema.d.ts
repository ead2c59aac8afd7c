import * as z from 'zod';
declare const tier: z.ZodEnum<{
    APEX: "APEX";
    CAPABLE: "CAPABLE";
    FAST: "FAST";
}>;
declare const status: z.ZodEnum<{
    BLOCKED: "BLOCKED";
    DONE: "DONE";
    DONE_WITH_CONCERNS: "DONE_WITH_CONCERNS";
    NEEDS_CONTEXT: "NEEDS_CONTEXT";
}>;
declare const round: z.ZodEnum<{
    blocked: "blocked";
    context: "context";
    fix: "fix";
}>;
declare const field: z.ZodEnum<{
    details: "details";
    files: "files";
    id: "id";
    mechanical: "mechanical";
    needs: "needs";
    title: "title";
}>;
export declare const rulesSchema: z.ZodObject<{
    tiers: z.ZodRecord<z.ZodEnum<{
        APEX: "APEX";
        CAPABLE: "CAPABLE";
        FAST: "FAST";
    }>, z.ZodString>;
    models: z.ZodRecord<z.ZodEnum<{
        claude: "claude";
        codex: "codex";
    }>, z.ZodObject<{
        lines: z.ZodArray<z.ZodString>;
        usual: z.ZodArray<z.ZodString>;
    }, z.core.$strict>>;
    mechanical: z.ZodObject<{
        maxFiles: z.ZodInt;
        about: z.ZodString;
    }, z.core.$strict>;
    statuses: z.ZodRecord<z.ZodEnum<{
        BLOCKED: "BLOCKED";
        DONE: "DONE";
        DONE_WITH_CONCERNS: "DONE_WITH_CONCERNS";
        NEEDS_CONTEXT: "NEEDS_CONTEXT";
    }>, z.ZodString>;
    rounds: z.ZodRecord<z.ZodEnum<{
        blocked: "blocked";
        context: "context";
        fix: "fix";
    }>, z.ZodObject<{
        limit: z.ZodInt;
        tier: z.ZodOptional<z.ZodEnum<{
            APEX: "APEX";
            CAPABLE: "CAPABLE";
            FAST: "FAST";
        }>>;
        instruction: z.ZodString;
    }, z.core.$strict>>;
    answers: z.ZodInt;
    executor: z.ZodObject<{
        agent: z.ZodString;
        attempts: z.ZodInt;
        consults: z.ZodInt;
        moments: z.ZodArray<z.ZodString>;
        fields: z.ZodRecord<z.ZodString, z.ZodString>;
    }, z.core.$strict>;
    advisor: z.ZodObject<{
        agent: z.ZodString;
        words: z.ZodInt;
        guarded: z.ZodString;
    }, z.core.$strict>;
    fields: z.ZodRecord<z.ZodEnum<{
        details: "details";
        files: "files";
        id: "id";
        mechanical: "mechanical";
        needs: "needs";
        title: "title";
    }>, z.ZodArray<z.ZodString>>;
    limits: z.ZodRecord<z.ZodEnum<{
        changedFiles: "changedFiles";
        files: "files";
        id: "id";
        message: "message";
        note: "note";
        plan: "plan";
        tasks: "tasks";
        title: "title";
    }>, z.ZodInt>;
}, z.core.$strict>;
export type HierarchyRules = z.infer<typeof rulesSchema>;
export type Tier = z.infer<typeof tier>;
export type Status = z.infer<typeof status>;
export type Round = z.infer<typeof round>;
export type TaskField = z.infer<typeof field>;
export {};
