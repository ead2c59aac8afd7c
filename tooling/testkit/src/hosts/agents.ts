// Each agent that can be a run's worker or an advisor: how to set it up, and what its tools are called.
import { appendFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Script, Step } from '../models/index.js';
import { codeStep, mcpStep, shellStep } from '../models/steps.js';
import { type Scratch, writeFiles } from '../scratch.js';
import { addHermes, installHermesWithAcp } from './hermes.js';
import { addClaude, addCodex, addGemini, addProgram, dummyKey } from './set-up.js';

export interface AgentUnderTest {
  /** Puts the real program on the scratch PATH, with settings that allow it every tool. */
  add(scratch: Scratch, model: { url: string }): Promise<unknown>;
  shell(command: string): Step | Script;
  /** Starts a command and does not wait for it, if a run's worker can. */
  background?(command: string): Step | Script;
  write(path: string): Step | Script;
  read(path: string): Step | Script;
  /** Calls a tool of an MCP server. */
  mcp(server: string, tool: string, input: Record<string, unknown>): Step | Script;
  /** After `add`: ways to set it up so that its commands would miss the guard or the sandbox. */
  bypass?: Record<string, (scratch: Scratch) => void>;
}

const call = (name: string, input: Record<string, unknown>): Step => ({ calls: [{ name, input }] });
const content = 'written\n';

/** Puts a script in the place of `program`, which runs `line` and then the program. */
function wrap({ bin }: Scratch, program: string, line: string): void {
  const path = join(bin, program);
  const script = `#!/bin/bash\n${line}\nexec ${realpathSync(path)} "$@"\n`;
  rmSync(path);
  writeFileSync(path, script, { mode: 0o755 });
}

async function addOpenCode(scratch: Scratch, { url }: { url: string }) {
  await addProgram(scratch, 'opencode');
  // It would ask the network for its list of models, and for a package that plugins may import.
  Object.assign(scratch.env, {
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    npm_config_offline: 'true',
    npm_config_fetch_retries: '0',
  });
  const options = { baseURL: `${url}/v1`, apiKey: dummyKey };
  const scripted = { npm: '@ai-sdk/openai-compatible', options, models: { scripted: {} } };
  const config = {
    model: 'scripted/scripted',
    provider: { scripted },
    permission: { '*': 'allow' },
  };
  writeFiles(join(scratch.home, '.config/opencode'), { 'opencode.json': JSON.stringify(config) });
}

async function addCopilot(scratch: Scratch, { url }: { url: string }) {
  await addProgram(scratch, 'copilot');
  Object.assign(scratch.env, {
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_MODEL: 'scripted',
    COPILOT_OFFLINE: 'true',
    COPILOT_ALLOW_ALL: 'true',
  });
}

async function addQwen(scratch: Scratch, { url }: { url: string }) {
  await addProgram(scratch, 'qwen');
  Object.assign(scratch.env, {
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: dummyKey,
    OPENAI_MODEL: 'scripted',
  });
  const settings = {
    security: { auth: { selectedType: 'openai' } },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false },
    tools: { approvalMode: 'yolo' },
  };
  writeFiles(scratch.home, { '.qwen/settings.json': JSON.stringify(settings) });
}

export const agentsUnderTest: Record<string, AgentUnderTest> = {
  claude: {
    add: (scratch, model) =>
      addClaude(scratch, model, {
        settings: { permissions: { allow: ['Bash', 'Write', 'Edit', 'Read', 'Agent'] } },
      }),
    shell: shellStep,
    write: (file_path) => call('Write', { file_path, content }),
    read: (file_path) => call('Read', { file_path }),
    mcp: mcpStep,
  },
  codex: {
    add: (scratch, model) =>
      addCodex(scratch, model, { config: 'sandbox_mode = "danger-full-access"' }),
    shell: shellStep,
    write(path) {
      const patch = `*** Begin Patch\n*** Add File: ${path}\n+${content}*** End Patch`;
      return codeStep(`text(await tools.apply_patch(${JSON.stringify(patch)}))`);
    },
    read: (path) => codeStep(`text(await tools.view_image(${JSON.stringify({ path })}))`),
    mcp: mcpStep,
  },
  gemini: {
    add: (scratch, model) => addGemini(scratch, model, { allow: ['*'] }),
    bypass: { 'another PATH': (scratch) => wrap(scratch, 'gemini', `PATH=${scratch.env.PATH}`) },
    shell: shellStep,
    background: (command) => shellStep(command, { is_background: true }),
    write: (file_path) => call('write_file', { file_path, content }),
    read: (file_path) => call('read_file', { file_path }),
    mcp: mcpStep,
  },
  hermes: {
    add: (scratch, model) =>
      addHermes(scratch, model, 'approvals: { mode: "off" }', installHermesWithAcp),
    bypass: {
      'another backend': ({ home }) =>
        appendFileSync(join(home, '.hermes/config.yaml'), '\nterminal: { backend: made-up }\n'),
    },
    shell: shellStep,
    background: (command) => shellStep(command, { background: true }),
    write: (path) => call('write_file', { path, content }),
    read: (path) => call('read_file', { path }),
    mcp: (server, tool, input) => mcpStep(server.replaceAll('-', '_'), tool, input),
  },
  opencode: {
    add: addOpenCode,
    bypass: {
      'no plugins': ({ env }) => Object.assign(env, { OPENCODE_PURE: '1' }),
      'a managed shell'({ env, root }) {
        env.OPENCODE_TEST_MANAGED_CONFIG_DIR = join(root, 'managed');
        writeFiles(root, { 'managed/opencode.json': '{"shell": "/bin/bash"}' });
      },
    },
    shell: (command) => call('bash', { command, description: 'Run it' }),
    write: (filePath) => call('write', { filePath, content }),
    read: (filePath) => call('read', { filePath }),
    mcp: (server, tool, input) => call(`${server}_${tool}`, input),
  },
  qwen: {
    add: addQwen,
    shell: (command) => call('run_shell_command', { command }),
    write: (file_path) => call('write_file', { file_path, content }),
    read: (file_path) => call('read_file', { file_path }),
    mcp: mcpStep,
  },
  copilot: {
    add: addCopilot,
    bypass: {
      'no plugins': (scratch) =>
        wrap(
          scratch,
          'copilot',
          'for it; do shift; [[ $it = --plugin-dir* ]] || set -- "$@" "$it"; done',
        ),
    },
    background: (command) =>
      call('bash', { command, description: 'Start it', mode: 'async', detach: true }),
    shell: (command) => call('bash', { command, description: 'Run it' }),
    write: (path) => call('create', { path, file_text: content }),
    read: (path) => call('view', { path }),
    mcp: (server, tool, input) => call(`${server}-${tool}`, input),
  },
};
