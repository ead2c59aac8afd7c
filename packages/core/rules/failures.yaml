# Why a call to an advisor failed, and what the user can do.

# Matched against a backend's own error report, never against a model's prose. Case is ignored and
# the first match wins. A sign's `remedy` replaces the failure's own, and `modelOnly` marks a limit
# that leaves the account's other models open.
signs:
  - code: session_lost
    pattern: no conversation found|no rollout found|(thread|session) not found|no saved session
  - code: incompatible
    pattern: unknown (option|feature|configuration)|unexpected argument|unrecognized (option|subcommand)
  - code: rejected
    pattern: request.too.large|status:? 413|context.(window|length|size)|(prompt|input) is too long|maximum length
    remedy: >-
      Send less, choose a model that takes more, or raise the context size of your own server.
      Waiting will not help.
  - code: usage_limit
    pattern: (usage credits|extra usage) (is |are )?required|requires (usage credits|extra usage)
    modelOnly: true
    remedy: Add usage credits to the account, or choose a model that your plan includes with --model.
  - code: usage_limit
    pattern: switch to another model|hit your (fable|opus|sonnet) limit|seven_day_(overage_included|opus|sonnet)
    modelOnly: true
    remedy: Wait for the reset, or choose another model with --model or `advisor config set model`.
  - code: cut_reply
    pattern: incomplete response returned|exceeded the \d+ output token maximum
  - code: usage_limit
    pattern: >-
      usage.limit|hit your .{0,30}limit|quota exceeded|insufficient_quota|exceeded your current quota|billing_error|credit balance|out of credits|spend cap|key limit exceeded|status:? 402
  - code: auth
    pattern: >-
      authentication_|status:? 401|invalid.api.key|api.key.(invalid|not valid|expired)|pass a valid api key|not logged in|/login|(log|sign) in again|missing environment variable|token (has )?expired
  - code: rate_limited
    pattern: status:? 429|rate.limit
  - code: overloaded
    pattern: status:? 5\d\d|overloaded|high demand|at capacity
  - code: unreachable
    pattern: >-
      ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|ETIMEDOUT|EPROTO|connection (refused|failed)|error sending request|unable to connect|certificate
  - code: dropped
    pattern: ECONNRESET|EPIPE|stream (disconnected|closed|ended)|socket hang up|other side closed|was lost|connection_failed
  - code: rejected
    pattern: status:? 403
    remedy: >-
      The provider does not allow this request. Check that your key or account may use this model
      from here, and that no content filter or firewall is in the way.
  - code: rejected
    pattern: status:? [34]\d\d|invalid_request|model_not_found|too long

# The parts of a request that a server may lack, and the words by which its refusal names each.
# The first that matches is left out, and the server is asked again.
optionalParts:
  schema: response.format|json.(schema|mode)|output.schema|text\.format|structured.?output|grammar|mime type
  tools: \btools?\b|tool.(choice|call)|function.call
  stream_options: stream_options|include_usage
  stream: \bstream(ing)?\W.{0,40}(support|verif)|(support|verif).{0,40}\bstream
  max_tokens: max.tokens
  max_completion_tokens: max.completion.tokens

# This many failures in a row, in one mode, start a cooldown for that model there, and each further
# one doubles it. Failures that pass by themselves and cost nothing are not listed.
recurring:
  times: 3
  # A lead has its own few retries, and then waits.
  exceptModes: [lead]
  cooldownMinutes: { first: 30, longest: 480 }
  codes:
    [
      auth,
      rejected,
      dropped,
      timeout,
      tool_limit,
      bad_reply,
      unreadable_reply,
      empty_reply,
      cut_reply,
      cut_prompt,
      crashed,
    ]

# `unbilled` marks failures that cost nothing when no tokens were reported.
# `apiRemedy` replaces `remedy` for the `api` backend.
failures:
  not_installed:
    message: "{name} is not installed: there is no `{via}` on PATH."
    remedy: >-
      Run `{install}`, or choose another advisor with --via or `advisor config set via`. To use an
      API key instead, see `advisor doctor`.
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
    remedy: Run `{login}`, or correct the key that your provider settings use. {loginHint}
    apiMessage: "{name} refused the key."
    apiRemedy: Set ADVISOR_API_KEY to a valid key for this endpoint, or give its key header in ADVISOR_API_HEADERS.
    unbilled: true
  usage_limit:
    message: "{name} has reached its usage limit{until}."
    remedy: Wait for the reset, add credit, or choose another advisor with --via or `advisor config set via`.
    unbilled: true
  rate_limited:
    message: "{name} is being asked too often and turned the call away{until}."
    remedy: Wait a minute, or as long as it says, and ask again.
    unbilled: true
  overloaded:
    message: "{name} reports an overloaded or failing server."
    remedy: Ask again in a few minutes, or choose another advisor with --via or `advisor config set via`.
    unbilled: true
  unreachable:
    message: "{name} could not reach its server."
    remedy: Check the network, any proxy, and the provider's address.
    apiMessage: "{name} could not be reached."
    apiRemedy: Check that the server is running, that --base-url is right, and any HTTPS_PROXY or NO_PROXY.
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
    apiRemedy: Go by what the provider says. Check --base-url (it usually ends in /v1), --model and --effort.
    unbilled: true
  bad_reply:
    message: "{name} sent a reply that cannot be used."
    remedy: Check that --base-url names an OpenAI-compatible API. It usually ends in /v1.
  empty_reply:
    message: "{name} finished without any text."
    remedy: Ask again, or choose another model with --model or `advisor config set model`.
  cut_reply:
    message: "{name} stopped before its answer was complete."
    remedy: Ask a narrower question, lower --effort, or choose another model.
    apiRemedy: >-
      If it ran out of room, raise `maxOutputTokens` with `advisor config set`, or the server's
      context size. If a filter stopped it, choose another model.
  cut_prompt:
    message: "{name} read only {limit}, which is far less than it was sent."
    remedy: >-
      Raise the server's context size (OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp),
      or send less.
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
  # For a file or a system call that is refused there.
  remedy: This shell is inside the Codex sandbox. Use the advisor-kit MCP tools instead.
