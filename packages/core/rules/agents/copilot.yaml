name: Copilot CLI

# A hook sees Claude Code's names.
tools:
  shell: [Bash]
  edit: [Write, Edit, apply_patch]
  read: [Read, Grep, Glob]
  agent: [Agent, Task]
toolInput:
  command: [command]
  paths: [path, paths]
  patch: [input, patch]

acp:
  program: copilot
  install: npm install -g @github/copilot
  login: copilot login
  args:
    - --acp
    - --no-auto-update
    - --no-ask-user
    - --disable-builtin-mcps
    - --plugin-dir={folder}/plugin
    - --additional-mcp-config=@{folder}/mcp.json
    - --allow-tool=advisor-kit
  env: { COPILOT_ALLOW_ALL: "false" }
  modelFlag: --model
  loaded: prompt
  serverByArgs: true
  failurePattern: "^Error: "
  files:
    mcp.json: |
      {"mcpServers": {"advisor-kit": {"command": "{folder}/mcp", "args": [], "tools": ["*"], "timeout": 7500000}}}
    plugin/plugin.json: |
      {"name": "advisor-kit-session", "version": "1.0.0", "hooks": "hooks.json"}
    plugin/hooks.json: |
      {"hooks": {
        "UserPromptSubmit": [{"hooks": [{"type": "command", "command": "{folder}/hook", "timeout": 600}]}],
        "PreToolUse": [{"hooks": [{"type": "command", "command": "{folder}/hook", "timeout": 600}]}]
      }}
  advisor:
    args: [--available-tools=advisor-kit, --deny-tool=shell, --deny-tool=write]
    env: { COPILOT_CUSTOM_INSTRUCTIONS_DIRS: "{folder}" }
  worker:
    confinedBy: rewrite
    # A refused request ends its turn, and it asks about each address and path in a command.
    args: [--allow-all-urls, --allow-all-paths]
    approves: [execute, edit, read]
    projectFiles:
      - .github/agents
      - .github/hooks
      - .github/copilot
      - .github/extensions
      - .github/mcp.json
      - .github/lsp.json
      - .mcp.json
      # It runs the hooks in these too.
      - .claude/settings.json
      - .claude/settings.local.json
