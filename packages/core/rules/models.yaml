# Model families, and who advises whom.

# A model belongs to the first family whose pattern matches its id, case aside. `tiers` are the
# words that rank a family's models, best first. A model with none of them ranks as the first.
families:
  claude:
    pattern: &claude "(^|[/.:])claude|^(fable|opus|sonnet|haiku)\\b"
    tiers: [fable, opus, sonnet, haiku]
  gpt:
    pattern: &gpt "(^|[/.:])((chat)?gpt|codex|o[1-9]\\b)"
    tiers: [astra, sol, luna, mini, nano]
  gemini: { pattern: "gemini|gemma", tiers: [pro, flash, lite] }
  deepseek: { pattern: deepseek }
  qwen: { pattern: "qwen|qwq" }
  llama: { pattern: "(?<!o)llama(?!\\.cpp)" }
  mistral: { pattern: "(mi[sx]|code|dev|magi)s?tral" }
  grok: { pattern: grok }
  kimi: { pattern: kimi }
  glm: { pattern: "\\bglm" }

# The programs that serve as backends, and the family that each reaches on its own account.
vendors:
  claude:
    name: Claude Code
    family: claude
    modelPattern: *claude
    # Used when the vendor's own catalog cannot be read.
    model: claude-fable-5-1[1m]
    # Tried in turn when that model and those in the catalog have each reached a limit of their own.
    stepDown: [opus, sonnet]
    efforts: [low, medium, high, xhigh, max]
    # Efforts that a worker may run at but an advisor never gets, and the rung each counts as.
    skippedEfforts: {}
    install: npm install -g @anthropic-ai/claude-code
    login: claude auth login
    # The arguments with which the program says whether it is logged in.
    loginStatus: [auth, status]
    # Its plans limit a tier, whichever of that tier's ids or aliases is asked for.
    limitsByTier: true
    # It reports the cost of a call to its own family's models.
    reportsCost: true
    loginHint: >-
      Claude Code hides your shell's CLAUDE_CODE_OAUTH_TOKEN from hooks and tools. If that is your
      log-in, put it under "env" in Claude Code's settings.json.
  codex:
    name: Codex
    family: gpt
    modelPattern: *gpt
    model: gpt-6-astra
    efforts: [low, medium, high, xhigh, max]
    # `ultra` sends less effort than `max` and turns on delegation.
    skippedEfforts: { none: low, minimal: low, ultra: max, persistent: max }
    install: npm install -g @openai/codex
    login: codex login
    loginStatus: [login, status]

# Presets for the `api` backend. None is used until the user names it, or its address. The key in
# `keyVariable` goes to no other address. `without` lists the parts of a request that the provider
# refuses or ignores. `program` shows that a local server is installed.
providers:
  openai:
    name: OpenAI
    baseUrl: https://api.openai.com/v1
    keyVariable: OPENAI_API_KEY
    model: gpt-6-astra
    without: [max_tokens]
  anthropic:
    name: Anthropic
    baseUrl: https://api.anthropic.com/v1
    keyVariable: ANTHROPIC_API_KEY
    model: claude-fable-5-1
    without: [schema]
  gemini:
    name: Gemini
    baseUrl: https://generativelanguage.googleapis.com/v1beta/openai
    keyVariable: GEMINI_API_KEY
    model: gemini-pro-latest
  openrouter:
    name: OpenRouter
    baseUrl: https://openrouter.ai/api/v1
    keyVariable: OPENROUTER_API_KEY
    model: openai/gpt-6-astra
  ollama:
    name: Ollama
    baseUrl: http://localhost:11434/v1
    program: ollama

# The vendor for each worker family. `other` covers every family not named.
pairing:
  gpt: claude
  other: codex

defaultEffort: high
