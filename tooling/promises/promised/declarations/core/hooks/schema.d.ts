import * as z from 'zod';
export declare const rulesSchema: z.ZodObject<{
    transcript: z.ZodObject<{
        turnBytes: z.ZodInt;
        rowBytes: z.ZodInt;
        toolCalls: z.ZodInt;
        messageLength: z.ZodInt;
        toolTextLength: z.ZodInt;
    }, z.core.$strict>;
    timeoutSeconds: z.ZodObject<{
        stop: z.ZodInt;
        waiter: z.ZodInt;
        prompt: z.ZodInt;
        closing: z.ZodInt;
    }, z.core.$strict>;
    pollMs: z.ZodInt;
    flushSeconds: z.ZodInt;
    graceSeconds: z.ZodInt;
    wakeSeconds: z.ZodInt;
    doorbell: z.ZodString;
}, z.core.$strict>;
export type HookRules = z.infer<typeof rulesSchema>;
