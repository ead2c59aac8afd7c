import type { ModelRequest, Script, Step } from './script.js';

type Line = Step | string | Script;

const perform = (line: Line | undefined, request: ModelRequest) =>
  typeof line === 'function' ? line(request) : (line ?? 'OK');

/** One line for each request, whoever sends it. The last line repeats. */
export function inOrder(...lines: Line[]): Script {
  let next = 0;
  return (request) => perform(lines[Math.min(next++, lines.length - 1)], request);
}

/** Starts again at each user message: line N answers the request that holds N tool results. */
export const eachTurn =
  (...lines: Line[]): Script =>
  (request) =>
    perform(lines[Math.min(request.toolResults.length, lines.length - 1)], request);

/** For a worker and an advisor that share one server. */
export const byRole =
  (roles: { worker: Line; advisor: Line }): Script =>
  (request) =>
    perform(request.fromAdvisor ? roles.advisor : roles.worker, request);

/** An advisor that says of every note in a second look that it stands, and otherwise plays `line`. */
export const confirming =
  (line: Line): Script =>
  (request) => {
    const ids = request.userText.split('Second look.')[1]?.match(/\bn-\w{6}\b/g);
    if (!ids) return perform(line, request);
    return JSON.stringify({ answers: ids.map((id) => ({ id, stands: true })) });
  };

/** JavaScript for Codex's code mode, where tools are methods of `tools`. */
export const codeStep = (code: string): Step => ({
  calls: [{ name: 'exec', namespace: 'functions', input: code }],
});

// Code mode hands back a still-running script after ten seconds unless it is told to wait.
const patience = '// @exec: {"yield_time_ms": 240000}\n';
const callInCode = (tool: string, input: unknown) =>
  codeStep(`${patience}text(await tools.${tool}(${JSON.stringify(input)}))`);

/** Runs a command through the shell tool of whichever host asks. */
export const shellStep =
  (command: string, more: Record<string, unknown> = {}) =>
  ({ protocol, tools }: ModelRequest): Step => {
    if (protocol !== 'responses') {
      const name = { messages: 'Bash', chat: 'terminal', gemini: 'run_shell_command' }[protocol];
      return { calls: [{ name, input: { command, ...more } }] };
    }
    // A login shell would replace the scratch PATH.
    const input = { cmd: command, login: false, yield_time_ms: 30_000, ...more };
    if (tools.includes('exec')) return callInCode('exec_command', input);
    return { calls: [{ name: 'exec_command', input }] };
  };

/** Calls an MCP tool. In Claude Code, a plugin's server is named `plugin_PLUGIN_SERVER`. */
export const mcpStep =
  (server: string, tool: string, input: Record<string, unknown> = {}) =>
  ({ protocol, tools }: ModelRequest): Step => {
    if (protocol === 'gemini') return { calls: [{ name: `mcp_${server}_${tool}`, input }] };
    const name = `mcp__${server}__${tool}`;
    if (protocol !== 'responses') return { calls: [{ name, input }] };
    if (tools.includes('exec')) return callInCode(name.replace(/\W/g, '_'), input);
    return { calls: [{ name: tool, namespace: `mcp__${server.replace(/\W/g, '_')}`, input }] };
  };
