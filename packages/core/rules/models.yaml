# Model families, and who advises whom.

vendors:
  claude:
    name: Claude Code
    family: claude
    # A model id belongs to the family when this matches it, case aside.
    modelPattern: "(^|[/.:])claude|^(fable|opus|sonnet|haiku)\\b"
    # Used when the vendor's own catalog cannot be read.
    model: claude-fable-5-1[1m]
    efforts: [low, medium, high, xhigh, max]
    # Efforts that a worker may run at but an advisor never gets, and the rung each counts as.
    skippedEfforts: {}
    install: npm install -g @anthropic-ai/claude-code
    login: claude auth login
  codex:
    name: Codex
    family: gpt
    modelPattern: "(^|[/.:])((chat)?gpt|codex|o[1-9]\\b)"
    model: gpt-6-astra
    efforts: [low, medium, high, xhigh, max]
    # `ultra` sends less effort than `max` and turns on delegation.
    skippedEfforts: { none: low, minimal: low, ultra: max, persistent: max }
    install: npm install -g @openai/codex
    login: codex login

# The vendor for each worker family. `other` covers every family not named.
pairing:
  gpt: claude
  other: codex

defaultEffort: high
