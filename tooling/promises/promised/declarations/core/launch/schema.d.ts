import * as z from 'zod';
declare const grant: z.ZodObject<{
    args: z.ZodOptional<z.ZodArray<z.ZodString>>;
    headless: z.ZodOptional<z.ZodArray<z.ZodString>>;
    interactive: z.ZodOptional<z.ZodArray<z.ZodString>>;
    env: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>>;
    tools: z.ZodOptional<z.ZodArray<z.ZodString>>;
    settings: z.ZodOptional<z.ZodObject<{
        env: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>>;
        permissions: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodUnion<readonly [z.ZodBoolean, z.ZodArray<z.ZodString>]>>>;
    }, z.core.$strict>>;
}, z.core.$strict>;
declare const capability: z.ZodEnum<{
    brief: "brief";
    briefFile: "briefFile";
    effort: "effort";
    events: "events";
    keepNothing: "keepNothing";
    model: "model";
    neverAsk: "neverAsk";
    neverWrite: "neverWrite";
    noExtras: "noExtras";
    noHooks: "noHooks";
    noMcp: "noMcp";
    noNamedServers: "noNamedServers";
    noSubagents: "noSubagents";
    noTools: "noTools";
    noWeb: "noWeb";
    ownSettingsOnly: "ownSettingsOnly";
    promptIsText: "promptIsText";
    promptOnStdin: "promptOnStdin";
    readFiles: "readFiles";
    resume: "resume";
    start: "start";
    web: "web";
}>;
export declare const rulesSchema: z.ZodObject<{
    capabilities: z.ZodRecord<z.ZodEnum<{
        brief: "brief";
        briefFile: "briefFile";
        effort: "effort";
        events: "events";
        keepNothing: "keepNothing";
        model: "model";
        neverAsk: "neverAsk";
        neverWrite: "neverWrite";
        noExtras: "noExtras";
        noHooks: "noHooks";
        noMcp: "noMcp";
        noNamedServers: "noNamedServers";
        noSubagents: "noSubagents";
        noTools: "noTools";
        noWeb: "noWeb";
        ownSettingsOnly: "ownSettingsOnly";
        promptIsText: "promptIsText";
        promptOnStdin: "promptOnStdin";
        readFiles: "readFiles";
        resume: "resume";
        start: "start";
        web: "web";
    }>, z.ZodObject<{
        claude: z.ZodOptional<z.ZodObject<{
            args: z.ZodOptional<z.ZodArray<z.ZodString>>;
            headless: z.ZodOptional<z.ZodArray<z.ZodString>>;
            interactive: z.ZodOptional<z.ZodArray<z.ZodString>>;
            env: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>>;
            tools: z.ZodOptional<z.ZodArray<z.ZodString>>;
            settings: z.ZodOptional<z.ZodObject<{
                env: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>>;
                permissions: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodUnion<readonly [z.ZodBoolean, z.ZodArray<z.ZodString>]>>>;
            }, z.core.$strict>>;
        }, z.core.$strict>>;
        codex: z.ZodOptional<z.ZodObject<{
            args: z.ZodOptional<z.ZodArray<z.ZodString>>;
            headless: z.ZodOptional<z.ZodArray<z.ZodString>>;
            interactive: z.ZodOptional<z.ZodArray<z.ZodString>>;
            env: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>>;
            tools: z.ZodOptional<z.ZodArray<z.ZodString>>;
            settings: z.ZodOptional<z.ZodObject<{
                env: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>>;
                permissions: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodUnion<readonly [z.ZodBoolean, z.ZodArray<z.ZodString>]>>>;
            }, z.core.$strict>>;
        }, z.core.$strict>>;
    }, z.core.$strict>>;
    codexDenied: z.ZodObject<{
        scanDepth: z.ZodInt;
        home: z.ZodArray<z.ZodString>;
    }, z.core.$strict>;
    codexBriefNote: z.ZodString;
    codexCarried: z.ZodObject<{
        keys: z.ZodArray<z.ZodString>;
        providerDefaults: z.ZodRecord<z.ZodString, z.ZodInt>;
    }, z.core.$strict>;
    environment: z.ZodObject<{
        set: z.ZodRecord<z.ZodString, z.ZodString>;
        removed: z.ZodArray<z.ZodString>;
    }, z.core.$strict>;
    limits: z.ZodObject<{
        replyBytes: z.ZodInt;
        hostFileBytes: z.ZodInt;
        historyCharacters: z.ZodInt;
        exitSeconds: z.ZodInt;
        catalogHours: z.ZodInt;
        catalogSeconds: z.ZodInt;
    }, z.core.$strict>;
}, z.core.$strict>;
export type LaunchRules = z.infer<typeof rulesSchema>;
export type Capability = z.infer<typeof capability>;
export type Grant = z.infer<typeof grant>;
export {};
