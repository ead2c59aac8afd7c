export declare const choicesIn: (argv: readonly string[]) => {
    model: string | undefined;
    effort: string | undefined;
};
