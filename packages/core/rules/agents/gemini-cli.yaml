name: Gemini CLI
family: gemini
driver: hooks

modes:
  consult: tool, command
  review: hooks
  lead: hooks
  guard: hooks

marks:
  - { variable: GEMINI_CLI }
skillFolders: [.agents/skills, .gemini/skills]
unguarded: when an editor starts it (`gemini --acp`), because it then runs no hooks

tools:
  shell: [run_shell_command]
  edit: [write_file, replace]
  read: [read_file, read_many_files, grep_search, glob, list_directory]
  agent: [invoke_agent]
  question: [ask_user, exit_plan_mode]
toolInput:
  command: [command]
  folder: [dir_path]
  paths: [file_path, dir_path, include]
resultField: llmContent

# No hook fires under `--acp`.
acp:
  program: gemini
  install: npm install -g @google/gemini-cli
  login: gemini
  args: [--acp, --skip-trust, --approval-mode, default, --admin-policy, "{folder}/policy.toml"]
  # Its own sandbox would start it again inside a container.
  env: { GEMINI_SANDBOX: "false" }
  modelFlag: --model
  overriddenBy: [/etc/gemini-cli/policies, /Library/Application Support/GeminiCli/policies]
  advisor:
    args: [--extensions, none, --allowed-mcp-server-names, advisor-kit]
    env: { GEMINI_SYSTEM_MD: "{folder}/brief.instructions.md" }
    files:
      policy.toml: |
        [[rule]]
        toolName = "*"
        decision = "deny"
        priority = 900

        [[rule]]
        toolName = ["mcp_advisor-kit_read", "mcp_advisor-kit_grep", "mcp_advisor-kit_list"]
        decision = "allow"
        priority = 950
  worker:
    confinedBy: shell
    commandPattern: "' EXIT\n([^]*)\n\\)\n__code="
    trial:
      # With no model named, it would first ask one to choose.
      args: [--model=gemini-2.5-pro, "--fake-responses-non-strict={folder}/trial.jsonl"]
      files:
        trial.jsonl: >
          {"method": "generateContentStream", "response": [{"candidates": [{"finishReason": "STOP",
          "content": {"role": "model", "parts": [
          {"functionCall": {"name": "write_file", "args": {"file_path": "advisor-kit-trial", "content": ""}}},
          {"functionCall": {"name": "run_shell_command", "args": {"command": "true"}}}]}}]}]}

          {"method": "generateContentStream", "response": [{"candidates": [{"finishReason": "STOP",
          "content": {"role": "model", "parts": [{"text": "OK"}]}}]}]}
    approves: [execute, edit]
    projectFiles: [.gemini/settings.json, .gemini/.env]
    ownRules: Your deny rules hold for commands and reads, but not for edits. Whatever else would ask you is refused.
    files:
      policy.toml: |
        [[rule]]
        toolName = ["write_file", "replace"]
        decision = "ask_user"
        priority = 900

        [[rule]]
        toolName = ["invoke_agent", "enter_plan_mode", "ask_user"]
        decision = "deny"
        priority = 900

        [[rule]]
        toolName = "mcp_advisor-kit_consult"
        decision = "allow"
        priority = 950
