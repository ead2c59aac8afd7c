import type { Kit } from '../kit.js';
export declare function findProgram({ env }: Pick<Kit, 'env'>, name: string, platform?: NodeJS.Platform): string | undefined;
