name: Qwen Code
family: qwen

acp:
  program: qwen
  install: npm install -g @qwen-code/qwen-code
  login: qwen
  args: [--acp, --approval-mode=default]
  env: { QWEN_SANDBOX: "false", QWEN_CODE_SYSTEM_SETTINGS_PATH: "{folder}/settings.json" }
  modelFlag: --model
  loaded: session
  # The kit's settings take the place of an administrator's.
  overriddenBy: [/etc/qwen-code, /Library/Application Support/QwenCode]
  files:
    settings.json: |
      {"disableAllHooks": false, "tools": {"toolSearch": {"enabled": false}},
      "memory": {"enableManagedAutoMemory": false, "enableAutoSkill": false},
      "permissions": {"allow": ["mcp__advisor-kit"]},
      "hooks": {
        "SessionStart": [{"hooks": [{"type": "command", "command": "{folder}/hook"}]}],
        "PreToolUse": [{"hooks": [{"type": "command", "command": "{folder}/hook"}]}]
      }}
  # It is no worker, because it waits out a rate limit in silence, and no hook can see that.
  advisor:
    args:
      - --extensions=none
      - --allowed-mcp-server-names=advisor-kit
      - --core-tools=none
      - --exclude-tools=agent,list_agents,skill,tool_search,tool_call,ask_user_question,enter_plan_mode,exit_plan_mode,get_goal,update_goal
      - --exclude-tools=enter_worktree,exit_worktree,record_artifact,report_findings,send_message,task_stop
    env:
      QWEN_SYSTEM_MD: "{folder}/brief.instructions.md"
      # Otherwise the first request goes out before the server has listed its tools.
      QWEN_CODE_LEGACY_MCP_BLOCKING: "1"
