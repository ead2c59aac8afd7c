import type { CatalogModel, VendorId } from '../../core/models/index.js';
import type { Kit } from '../kit.js';
export declare function readCatalog(kit: Kit, vendor: VendorId): Promise<CatalogModel[] | undefined>;
