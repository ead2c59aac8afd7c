import type { Kit } from '../kit.js';
export declare function saveReport(kit: Kit, file: string, content: string): Promise<string>;
