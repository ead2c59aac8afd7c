import { syncVersions } from './versions.js';

syncVersions();
