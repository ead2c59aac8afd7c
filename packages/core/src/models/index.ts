export * from './families.js';
export * from './pairing.js';
export type { VendorId } from './schema.js';
export * from './vendors.js';
