import fc from 'fast-check';

// One fixed seed keeps every run alike. Set PROPERTY_SEED to explore others.
fc.configureGlobal({ seed: Number(process.env.PROPERTY_SEED ?? 20_261_225) });
