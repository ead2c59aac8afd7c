// The two readers that 0.1.0 shipped in this package. The build bundles them from the adapters'
// source. This file is JavaScript so that the package's declarations do not reach into those.
import { transcripts as claudeCode } from '../../../adapter-claude-code/src/transcripts.js';
import { transcripts as codex } from '../../../adapter-codex/src/transcripts.js';

export const readers = { 'claude-code': claudeCode, codex };
