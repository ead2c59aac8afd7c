import manifest from '../../package.json' with { type: 'json' };

/** All packages are released together, under one version. */
export const version: string = manifest.version;
