import data from '../generated/report.json' with { type: 'json' };
import type { ReportRules } from './schema.js';

export const reportRules: ReportRules = data;
