import type { SecretRules } from './schema.js';
export declare const secretRules: SecretRules;
export type Span = readonly [number, number];
export declare function patternSpans(text: string): Span[];
export declare function environmentSpans(text: string, env: Record<string, string | undefined>): Span[];
export declare function withoutSpans(text: string, spans: readonly Span[]): string;
