import { type Kit } from '../../kit.js';
export declare function codexSecretPaths({ env, cwd }: Pick<Kit, 'env' | 'cwd'>, denyPaths: readonly string[]): Promise<string[]>;
