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
  - ADVISOR_API_HEADERS
  - ANTHROPIC_API_KEY
  - ANTHROPIC_AUTH_TOKEN
  - ANTHROPIC_BASE_URL
  - ANTHROPIC_BETAS
  - ANTHROPIC_CUSTOM_HEADERS
  - ANTHROPIC_MODEL
  - ANTHROPIC_DEFAULT_FABLE_MODEL
  - ANTHROPIC_DEFAULT_OPUS_MODEL
  - ANTHROPIC_DEFAULT_SONNET_MODEL
  - ANTHROPIC_DEFAULT_HAIKU_MODEL
  - CLAUDE_CODE_OAUTH_TOKEN
  - CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS
  - CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC
  - CLAUDE_CONFIG_DIR
  - CLAUDE_CODE_CERT_STORE
  - CLAUDE_CODE_CLIENT_CERT
  - CLAUDE_CODE_CLIENT_KEY
  - CLAUDE_CODE_CLIENT_KEY_PASSPHRASE
  - CLAUDE_CODE_USE_BEDROCK
  - CLAUDE_CODE_SKIP_BEDROCK_AUTH
  - ANTHROPIC_BEDROCK_BASE_URL
  - ANTHROPIC_BEDROCK_REGION_PREFIX
  - ANTHROPIC_BEDROCK_SERVICE_TIER
  - CLAUDE_CODE_USE_MANTLE
  - CLAUDE_CODE_SKIP_MANTLE_AUTH
  - ANTHROPIC_BEDROCK_MANTLE_BASE_URL
  - AWS_PROFILE
  - AWS_REGION
  - AWS_DEFAULT_REGION
  - AWS_ACCESS_KEY_ID
  - AWS_SECRET_ACCESS_KEY
  - AWS_SESSION_TOKEN
  - AWS_BEARER_TOKEN_BEDROCK
  - AWS_CONFIG_FILE
  - AWS_SHARED_CREDENTIALS_FILE
  - AWS_CA_BUNDLE
  - AWS_ROLE_ARN
  - AWS_WEB_IDENTITY_TOKEN_FILE
  - CLAUDE_CODE_USE_VERTEX
  - CLAUDE_CODE_SKIP_VERTEX_AUTH
  - ANTHROPIC_VERTEX_BASE_URL
  - ANTHROPIC_VERTEX_PROJECT_ID
  - CLOUD_ML_REGION
  - VERTEX_REGION_CLAUDE_FABLE_5_1
  - VERTEX_REGION_CLAUDE_5_5_OPUS
  - VERTEX_REGION_CLAUDE_5_OPUS
  - VERTEX_REGION_CLAUDE_5_6_SONNET
  - VERTEX_REGION_CLAUDE_5_5_SONNET
  - VERTEX_REGION_CLAUDE_5_SONNET
  - GOOGLE_APPLICATION_CREDENTIALS
  - GOOGLE_CLOUD_PROJECT
  - CLAUDE_CODE_USE_FOUNDRY
  - CLAUDE_CODE_SKIP_FOUNDRY_AUTH
  - ANTHROPIC_FOUNDRY_API_KEY
  - ANTHROPIC_FOUNDRY_AUTH_TOKEN
  - ANTHROPIC_FOUNDRY_BASE_URL
  - ANTHROPIC_FOUNDRY_RESOURCE
  - AZURE_TENANT_ID
  - AZURE_CLIENT_ID
  - AZURE_CLIENT_SECRET
  - AZURE_CLIENT_CERTIFICATE_PATH
  - AZURE_FEDERATED_TOKEN_FILE
  - AZURE_CONFIG_DIR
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
