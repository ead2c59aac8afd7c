# What `advisor install` sets up, and the limits of the hook entry and the MCP server.

# The MCP server's name in every host, and the name of the Claude Code plugin.
serverName: advisor-kit

# A host's config file past this size is refused.
configBytes: 20000000

# Variables that hold a folder. Their values at install time are written into the launchers.
recordedPaths: [CODEX_HOME, CLAUDE_CONFIG_DIR]

# Codex starts an MCP server with an almost empty environment. It is asked to pass these on by
# name, with those that its own providers name. Their values are never written anywhere.
forwardedVariables:
  - ADVISOR_API_KEY
  - ANTHROPIC_API_KEY
  - ANTHROPIC_AUTH_TOKEN
  - ANTHROPIC_BASE_URL
  - ANTHROPIC_CUSTOM_HEADERS
  - CLAUDE_CODE_OAUTH_TOKEN
  - CLAUDE_CODE_USE_BEDROCK
  - CLAUDE_CODE_USE_VERTEX
  - CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC
  - CLAUDE_CONFIG_DIR
  - ANTHROPIC_VERTEX_PROJECT_ID
  - CLOUD_ML_REGION
  - GOOGLE_APPLICATION_CREDENTIALS
  - AWS_PROFILE
  - AWS_REGION
  - AWS_ACCESS_KEY_ID
  - AWS_SECRET_ACCESS_KEY
  - AWS_SESSION_TOKEN
  - AWS_BEARER_TOKEN_BEDROCK
  - CODEX_API_KEY
  - OPENAI_API_KEY
  - OPENAI_BASE_URL
  - DISABLE_TELEMETRY
  - DO_NOT_TRACK
  - HTTP_PROXY
  - HTTPS_PROXY
  - NO_PROXY
  - http_proxy
  - https_proxy
  - no_proxy
  - NODE_EXTRA_CA_CERTS
  - SSL_CERT_FILE
  - HERDR_ENV
  - HERDR_PANE_ID
  - HERDR_SOCKET_PATH

# The host's deadline for one tool call. The kit's own deadlines end a call, so this lies beyond
# the longest that a consult can be set to wait for its turn and then run.
toolTimeoutSeconds: 7500
startTimeoutSeconds: 60

# For `advisor doctor`: the arguments that exit 0 when the user is logged in, and the paid check.
loginStatus:
  claude: [auth, status]
  codex: [login, status]
liveCheck:
  brief: This call only checks the connection.
  prompt: Reply with the word OK.
