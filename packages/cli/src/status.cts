// `advisor status` on its own, for prompts and status bars that call it often: one file, no parser.
import('./command-line/quick-status.js').then(({ runStatus }) => runStatus());
