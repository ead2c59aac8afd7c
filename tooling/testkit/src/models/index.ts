export type { ModelRequest, Protocol, Script, Step, ToolCall } from './script.js';
export * from './server.js';
export * from './steps.js';
