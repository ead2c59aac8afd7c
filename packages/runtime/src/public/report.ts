export {
  gatherReport,
  type Report,
  saveReport,
  toMarkdown,
  toPage,
  toTerminal,
} from '../report/index.js';
