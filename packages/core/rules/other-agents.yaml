# Variables that coding agents without a file in agents/ set in their shells. A command that sees
# one cannot widen anything.
marks:
  - AI_AGENT
  - ANTIGRAVITY_AGENT
  - AUGMENT_AGENT
  - CLINE_ACTIVE
  - COPILOT_CLI
  - CURSOR_AGENT
  - GOOSE_TERMINAL
  - OPENCODE
  - QWEN_CODE
