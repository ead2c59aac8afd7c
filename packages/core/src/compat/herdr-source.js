// The build bundles these from the adapter's source. This file is JavaScript so that the package's
// declarations do not reach into that one.
import * as conventions from '../../../adapter-herdr/src/conventions.js';

export const source = conventions;
