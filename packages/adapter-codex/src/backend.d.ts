import { type Kit } from '@advisor-kit/runtime';
import type { Backend } from '@advisor-kit/runtime/advisor/backend';
type Table = Record<string, unknown>;
interface CarryOptions {
    /** Makes a path from config.toml absolute. On the command line it would start in the project. */
    locate(path: string): string;
    /** Provider keys that this version of Codex does not know. */
    unknownKeys?: readonly string[];
}
/** The provider and log-in settings of a parsed config.toml, as arguments and variables. */
export declare function carriedCodexSettings(parsed: Table, options: CarryOptions): {
    args: string[];
    env: Record<string, string>;
};
/** The `secretPaths` for a Codex `launchPlan`: where the user's keys really lie. */
export declare function codexSecretPaths({ env, cwd }: Pick<Kit, 'env' | 'cwd'>, denyPaths: readonly string[]): Promise<string[]>;
export declare const askCodex: Backend;
export {};
