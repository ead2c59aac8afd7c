export { gatherReport } from './gather.js';
export { toMarkdown } from './markdown.js';
export { toPage } from './page.js';
export type { Report } from './report.js';
export { saveReport } from './save.js';
export { toTerminal } from './terminal.js';
