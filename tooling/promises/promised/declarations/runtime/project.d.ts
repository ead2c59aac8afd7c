export declare function projectRoot(cwd: string): string;
