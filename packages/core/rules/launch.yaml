# How a host is started as an advisor: what each capability takes on each host.
#
# `args` apply in both forms; `headless` and `interactive` add to them. `{name}` is a value, and
# `{name:quoted}` the same as a TOML string. Claude Code's `tools` and `settings` are gathered into
# one `--tools` and one `--settings`. Its variables go in `settings.env`, because the `env` of the
# user's own settings overrides the process's.

capabilities:
  start:
    claude:
      headless: [-p]
    codex:
      headless: [exec, --skip-git-repo-check, -c, analytics.enabled=false]
      # A shared daemon would run with the first window's settings and environment.
      interactive: [--no-daemon]

  neverAsk:
    claude:
      args: [--permission-mode, dontAsk]
    codex:
      headless: [-c, approval_policy=never]
      interactive: [-a, never]

  # Claude Code cannot write because it gets only the tools that other capabilities name.
  neverWrite:
    codex:
      # `-s read-only` would cancel the denied paths. Those also keep allow rules in the sandbox.
      args: [-c, default_permissions=advisor, -c, "permissions.advisor={permissions}"]
      headless: [--ignore-rules]

  # The user's log-in and provider stay; a project's settings cannot redirect them.
  ownSettingsOnly:
    claude:
      args: [--setting-sources, user]
    codex:
      headless: [--ignore-user-config]

  noHooks:
    claude:
      settings: { disableAllHooks: true }
    codex:
      args: [--disable, hooks, --disable, shell_snapshot]
      interactive: [-c, "notify=[]"]

  # Safe mode also turns off the kit's own tool server, so `kitTools` names what it would have done.
  safeMode:
    claude:
      args: [--safe-mode]

  noMcp:
    claude:
      args: [--strict-mcp-config]
    codex:
      args: [--disable, plugins, --disable, apps]

  # Interactive Codex always loads the user's config, so each server is turned off by name.
  noNamedServers:
    codex:
      interactive: [-c, "mcp_servers={servers}"]

  noSubagents:
    claude:
      settings: { env: { CLAUDE_CODE_DISABLE_ADVISOR_TOOL: "1" } }
    codex:
      args: [-c, agents.enabled=false, --disable, goals]

  noExtras:
    claude:
      headless: [--disable-slash-commands]
    codex:
      args: [--disable, image_generation, -c, skills.include_instructions=false]
      headless: [--disable, sleep_tool, -c, project_doc_max_bytes=0]

  # Otherwise `@path` in a prompt pulls in that file.
  promptIsText:
    claude:
      settings: { env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" } }

  # The kit's read, grep and list tools, which go with `noTools`.
  kitTools:
    claude:
      args: [--mcp-config, "{claudeServers}"]
      settings:
        permissions: { allow: [mcp__advisor_files] }
        outputStyle: default
        agent: ""
        env:
          ENABLE_TOOL_SEARCH: "false"
          CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1"
          CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1"
    codex:
      args: [-c, "mcp_servers.advisor_files={codexServer}"]

  # The host's own tools, for a skill that is followed by hand, where there is no kit to serve any.
  readFiles:
    claude:
      tools: [Read, Grep, Glob]
      settings: { permissions: { blockReadsOutsideWorkingDirectories: true } }
    codex:
      # The shell would otherwise show the advisor every key in the environment.
      args: [-c, shell_environment_policy.inherit=core, -c, allow_login_shell=false]

  noTools:
    codex:
      args: [--disable, shell_tool, --disable, view_image]

  web:
    claude:
      tools: [WebSearch, WebFetch]
      settings: { permissions: { allow: [WebSearch, WebFetch] } }
    codex:
      args: [-c, web_search=live]

  noWeb:
    codex:
      args: [-c, web_search=disabled]

  model:
    claude:
      args: [--model, "{model}"]
    codex:
      args: [-m, "{model}"]

  effort:
    claude:
      args: [--effort, "{effort}"]
      # This variable beats the flag.
      settings: { env: { CLAUDE_CODE_EFFORT_LEVEL: "{effort}" } }
    codex:
      args: [-c, "model_reasoning_effort={effort}"]

  brief:
    claude:
      headless: [--system-prompt, "{brief}"]
      interactive: [--append-system-prompt, "{brief}"]
    codex:
      args: [-c, "developer_instructions={brief:quoted}"]

  # Replaces the host's own long instructions.
  briefFile:
    claude:
      args: [--system-prompt-file, "{briefFile}"]
    codex:
      args: [-c, "model_instructions_file={briefFile:quoted}"]
      # Both describe a shell, which the advisor does not have.
      headless: [-c, include_permissions_instructions=false, -c, include_environment_context=false]

  # For a program as the caller: JSON lines, and failures reported instead of retried for minutes.
  events:
    claude:
      headless: [--input-format, stream-json, --output-format, stream-json, --verbose]
      settings: { env: { CLAUDE_CODE_MAX_RETRIES: "1", CLAUDE_CODE_RETRY_WATCHDOG: "0" } }
    codex:
      headless: [--json, --disable, unbounded_connection_retries]
      # The JSON lines omit refused calls and the tokens of a failed turn. This log has both.
      env: { RUST_LOG: "error,codex_otel.trace_safe=info", NO_COLOR: "1" }

  # The reply's shape. Claude Code takes the JSON Schema itself, and Codex a file that holds it.
  schema:
    claude:
      headless: [--json-schema, "{schema}"]

  schemaFile:
    codex:
      headless: [--output-schema, "{schemaFile}"]

  keepNothing:
    claude:
      headless: [--no-session-persistence]
    codex:
      headless: [--ephemeral]

  resume:
    claude:
      headless: [--resume, "{resume}"]
    codex:
      headless: [resume, "{resume}"]

  promptOnStdin:
    codex:
      headless: ["-"]

# The name under which a host knows the kit's tools.
toolServer: advisor_files
# Without `omit_tools_from`, Codex shows a model only the server's name until it searches for more.
codexToolServer: { required: true, omit_tools_from: [deferred] }

# Codex's own shell reads the whole disk, so these are denied on top of the project's denied paths.
codexDenied:
  scanDepth: 8
  home:
    [
      .ssh,
      .aws,
      .gnupg,
      .netrc,
      .npmrc,
      .pypirc,
      .git-credentials,
      .codex/auth.json,
      .claude/.credentials.json,
    ]

# What headless Codex is handed again from the config.toml that it is told to ignore.
codexCarried:
  keys:
    - openai_base_url
    - chatgpt_base_url
    - cli_auth_credentials_store
    - forced_login_method
    - forced_chatgpt_workspace_id
    - model_catalog_json
    - windows.sandbox
    - features.secret_auth_storage
    - features.respect_system_proxy
  # For a custom provider, unless the user has set them.
  providerDefaults: { request_max_retries: 1, stream_max_retries: 0 }

environment:
  set: { ADVISOR_KIT_ADVISOR: "1" }
  # The calling agent's marks, and keys that are not the advisor's. A final * matches any ending.
  removed:
    - ADVISOR_API_*
    - CLAUDECODE
    - CLAUDE_CODE_CHILD_SESSION
    - CLAUDE_CODE_ENTRYPOINT
    - CLAUDE_CODE_MESSAGING_*
    - CLAUDE_CODE_SESSION_ID
    - CLAUDE_CODE_SSE_PORT
    - CLAUDE_ENV_FILE
    - CLAUDE_PLUGIN_*
    - CLAUDE_PROJECT_DIR
    - CODEX_CI
    - CODEX_PERMISSION_PROFILE
    - CODEX_SANDBOX*
    - CODEX_SESSION_ID
    - CODEX_THREAD_ID
    - CODEX_TOOL_CALL_ID
    - HERDR_*
    - HERMES_SESSION_*
