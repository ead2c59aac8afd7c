name: OpenCode

tools:
  shell: [bash]
  edit: [write, edit, multiedit, apply_patch, patch]
  read: [read, grep, glob, list]
  agent: [task]
toolInput:
  command: [command]
  folder: [workdir]
  paths: [filePath, path]
  patch: [patchText]

acp:
  program: opencode
  install: npm install -g opencode-ai
  login: opencode auth login
  args: [acp]
  env: { OPENCODE_DISABLE_AUTOUPDATE: "1" }
  loaded: session
  files:
    plugin.mjs: |
      import { execFileSync } from 'node:child_process';

      const hook = (message) =>
        JSON.parse(execFileSync('{folder}/hook', { input: JSON.stringify(message) }));

      export default async () => ({
        async config(config) {
          config.model = process.env.ADVISOR_KIT_MODEL || config.model;
          // An administrator's settings beat the kit's, and a worker's shell is its sandbox.
          const isConfined = !process.env.SHELL?.startsWith('{folder}') || config.shell === process.env.SHELL;
          hook(isConfined ? {} : { failure: `Its settings name another shell: ${config.shell}.` });
        },
        async 'tool.execute.before'({ tool }, { args }) {
          const answer = hook({ tool_name: tool, tool_input: args }).hookSpecificOutput;
          if (answer?.permissionDecisionReason) throw new Error(answer.permissionDecisionReason);
        },
        async event({ event: { properties: { status, part } = {} } }) {
          // It would retry in silence, for as long as the provider says.
          if (status?.type === 'retry' && (status.attempt > 3 || status.next > Date.now() + 60_000)) {
            hook({ failure: status.message, resetsAt: status.next });
          }
          // Its own result counts only the last request.
          if (part?.type !== 'step-finish') return;
          const { input, output, reasoning, cache } = part.tokens;
          const inputTokens = input + cache.read + cache.write;
          const costUsd = part.cost || null;
          hook({ usage: { inputTokens, cachedInputTokens: cache.read, outputTokens: output + reasoning, costUsd } });
        },
      });
  advisor:
    env:
      OPENCODE_DISABLE_PROJECT_CONFIG: "1"
      OPENCODE_DISABLE_CLAUDE_CODE: "1"
      # A rule of the user's for an agent beats the general ones, so the advisor is an agent too.
      OPENCODE_CONFIG_CONTENT: >-
        {"plugin": ["file://{folder}/plugin.mjs"], "share": "disabled", "snapshot": false,
        "default_agent": "advisor-kit", "agent": {"title": {"disable": true},
        "advisor-kit": {"mode": "primary", "prompt": "{file:{folder}/brief.instructions.md}",
        "permission": {"*": "deny", "advisor-kit_*": "allow"}}}}
  worker:
    confinedBy: shell
    projectFiles:
      - opencode.json
      - opencode.jsonc
      - .opencode/opencode.json
      - .opencode/opencode.jsonc
      - .opencode/plugin
      - .opencode/plugins
      - .opencode/tool
      - .opencode/tools
    env:
      # Formatters and language servers would run the project's code outside the sandbox, and a
      # subagent hangs at a permission request.
      OPENCODE_CONFIG_CONTENT: >-
        {"plugin": ["file://{folder}/plugin.mjs"], "share": "disabled", "snapshot": false,
        "shell": "{folder}/bin/bash", "formatter": false, "lsp": false,
        "agent": {"title": {"disable": true}}, "experimental": {"continue_loop_on_deny": true},
        "permission": {"task": "deny", "question": "deny", "external_directory": "allow"}}
