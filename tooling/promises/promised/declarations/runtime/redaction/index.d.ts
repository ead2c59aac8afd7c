import type { Kit } from '../kit.js';
export declare function redact(kit: Pick<Kit, 'env'>, text: string): Promise<string>;
