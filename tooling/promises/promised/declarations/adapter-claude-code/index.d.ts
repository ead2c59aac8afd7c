import type { Adapter } from '../runtime/adapter/index.js';
export declare const adapter: Adapter;
