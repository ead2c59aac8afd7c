# Why a call to an advisor failed, and what the user can do.

# Matched against a backend's own error report, never against a model's prose. Case is ignored and
# the first match wins.
signs:
  - code: session_lost
    pattern: no conversation found|no rollout found|(thread|session) not found|no saved session
  - code: incompatible
    pattern: unknown (option|feature|configuration)|unexpected argument|unrecognized (option|subcommand)
  - code: usage_limit
    pattern: >-
      usage.limit|hit your .{0,30}limit|quota exceeded|insufficient_quota|exceeded your current quota|billing_error|credit balance|out of credits|spend cap|status:? 402
  - code: auth
    pattern: >-
      authentication_|status:? 401|invalid.api.key|not logged in|/login|(log|sign) in again|missing environment variable|token (has )?expired
  - code: rate_limited
    pattern: status:? 429|rate.limit
  - code: overloaded
    pattern: status:? 5\d\d|overloaded|high demand|at capacity
  - code: unreachable
    pattern: >-
      ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|ETIMEDOUT|EPROTO|connection (refused|failed)|error sending request|unable to connect|certificate
  - code: dropped
    pattern: ECONNRESET|EPIPE|stream (disconnected|closed|ended)|socket hang up|was lost|connection_failed
  - code: rejected
    pattern: status:? [34]\d\d|invalid_request|model_not_found|context.window|too long|maximum length

# `unbilled` marks failures that cost nothing when no tokens were reported.
# `apiRemedy` replaces `remedy` for the `api` backend.
failures:
  not_installed:
    message: "{name} is not installed: there is no `{via}` on PATH."
    remedy: Run `{install}`, or choose another advisor with --via or `advisor config set via`.
    unbilled: true
  sandboxed:
    message: This command runs in Codex's sandbox, which keeps it from reaching an advisor.
    remedy: Call the advisor's MCP tool instead. `advisor install codex` adds it.
    unbilled: true
  incompatible:
    message: This version of {name} refused the options that keep an advisor read-only.
    remedy: Update it with `{install}`. If it is current, update advisor-kit.
    unbilled: true
  bad_settings:
    message: The settings for {name} cannot be used.
    remedy: Correct that file, then check that `{via}` starts by itself.
    apiRemedy: Give --base-url, or set `baseUrl`, to an address such as http://localhost:11434/v1.
    unbilled: true
  auth:
    message: "{name} is not logged in, or its key was refused."
    remedy: Run `{login}`, or correct the key that your provider settings use.
    apiMessage: "{name} refused the key."
    apiRemedy: Set ADVISOR_API_KEY to a valid key for this endpoint.
    unbilled: true
  usage_limit:
    message: "{name} has reached its usage limit{until}."
    remedy: Wait for the reset, add credit, or choose another advisor with --via or `advisor config set via`.
    unbilled: true
  rate_limited:
    message: "{name} is being asked too often and turned the call away."
    remedy: Wait a minute and ask again.
    unbilled: true
  overloaded:
    message: "{name} reports an overloaded or failing server."
    remedy: Ask again in a few minutes, or choose another advisor with --via or `advisor config set via`.
    unbilled: true
  unreachable:
    message: "{name} could not reach its server."
    remedy: Check the network, any proxy, and the provider's address.
    apiMessage: "{name} could not be reached."
    apiRemedy: Check that the server is running and that --base-url is right.
    unbilled: true
  dropped:
    message: "{name} lost the connection before the answer was complete."
    remedy: Ask again. If it keeps happening, look for a proxy or VPN that cuts long requests.
  timeout:
    message: "{name} gave no answer within {limit}."
    remedy: Ask a narrower question, lower --effort, or raise the time limit in your config.
  tool_limit:
    message: "{name} was stopped after more than {limit} without an answer."
    remedy: Put the files that matter in the question, or raise the tool-call limit in your config.
  session_lost:
    message: "{name} can no longer continue the earlier conversation."
    remedy: Ask again in a new conversation, with the context that it needs.
    unbilled: true
  rejected:
    message: "{name} rejected the request."
    remedy: Check that your account has this model and effort, and that the question fits it.
    apiRemedy: >-
      If the prompt does not fit the model, send less or raise the server's context size. Otherwise
      check --base-url (it usually ends in /v1), --model and --effort.
    unbilled: true
  bad_reply:
    message: "{name} sent a reply that cannot be used."
    remedy: Check that --base-url names an OpenAI-compatible API. It usually ends in /v1.
  empty_reply:
    message: "{name} finished without any text."
    remedy: Ask again, or choose another model with --model or `advisor config set model`.
  crashed:
    message: "{name} ended unexpectedly."
    remedy: Check that `{via}` works by itself, and reinstall it with `{install}` if not.
    apiRemedy: Check that the endpoint answers Chat Completions requests.
  cancelled:
    message: The call was cancelled.
    remedy: Ask again when you want the advice.

# Variables that show a command is in Codex's sandbox, and the failures that this explains.
sandbox:
  variables: [CODEX_SANDBOX, CODEX_SANDBOX_NETWORK_DISABLED]
  explains: [unreachable, dropped, crashed]

detailCharacters: 300
