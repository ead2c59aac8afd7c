export declare function typeable(text: string): string;
