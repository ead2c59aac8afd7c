import * as z from 'zod';
declare const severity: z.ZodEnum<{
    blocker: "blocker";
    concern: "concern";
    nit: "nit";
}>;
export declare const rulesSchema: z.ZodObject<{
    severities: z.ZodArray<z.ZodObject<{
        name: z.ZodEnum<{
            blocker: "blocker";
            concern: "concern";
            nit: "nit";
        }>;
        about: z.ZodString;
        held: z.ZodBoolean;
        words: z.ZodArray<z.ZodString>;
        aliases: z.ZodArray<z.ZodString>;
    }, z.core.$strict>>;
    timeoutSeconds: z.ZodInt;
    maxToolCalls: z.ZodInt;
    defaultEffort: z.ZodString;
    furtherRounds: z.ZodInt;
    starts: z.ZodInt;
    offVariable: z.ZodString;
    offCommand: z.ZodObject<{
        usual: z.ZodString;
        byHost: z.ZodRecord<z.ZodString, z.ZodString>;
    }, z.core.$strict>;
    guidanceFile: z.ZodString;
    idleReplyLength: z.ZodInt;
    editingTools: z.ZodArray<z.ZodString>;
    brief: z.ZodString;
    replyFormat: z.ZodString;
    headings: z.ZodRecord<z.ZodEnum<{
        advice: "advice";
        closed: "closed";
        held: "held";
        secondLook: "secondLook";
    }>, z.ZodString>;
    testNote: z.ZodString;
    limits: z.ZodObject<{
        transcriptBytes: z.ZodInt;
        guidanceLength: z.ZodInt;
        turn: z.ZodRecord<z.ZodEnum<{
            message: "message";
            toolCalls: "toolCalls";
            toolInput: "toolInput";
            toolResult: "toolResult";
            tools: "tools";
        }>, z.ZodInt>;
        reply: z.ZodInt;
        noteText: z.ZodInt;
        quote: z.ZodInt;
        excerpt: z.ZodInt;
        message: z.ZodInt;
        notesPerReview: z.ZodInt;
        heldPerReview: z.ZodInt;
        closedPerReview: z.ZodInt;
        keptNotes: z.ZodInt;
        notices: z.ZodInt;
        keptDays: z.ZodInt;
    }, z.core.$strict>;
    reading: z.ZodObject<{
        listKeys: z.ZodArray<z.ZodString>;
        textKeys: z.ZodArray<z.ZodString>;
        severityKeys: z.ZodArray<z.ZodString>;
        thinkingTags: z.ZodArray<z.ZodString>;
        allClearLength: z.ZodInt;
        allClear: z.ZodArray<z.ZodString>;
        exceptions: z.ZodArray<z.ZodString>;
        remainder: z.ZodString;
        approval: z.ZodArray<z.ZodString>;
        negation: z.ZodString;
        couldNotRead: z.ZodArray<z.ZodString>;
        emptyNote: z.ZodString;
        bareNote: z.ZodString;
        withdrawn: z.ZodString;
        signOff: z.ZodString;
        filler: z.ZodString;
    }, z.core.$strict>;
}, z.core.$strict>;
export type ReviewRules = z.infer<typeof rulesSchema>;
export type Severity = z.infer<typeof severity>;
export {};
