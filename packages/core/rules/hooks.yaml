# Lead and review inside Claude Code and Codex, through their hooks.

# A transcript is read from its end, and only as far back as the last turn began.
transcript:
  # A longer turn is read from here on, without its prompt.
  turnBytes: 67108864
  # A longer row, which is an image or a dump, is passed over.
  rowBytes: 16777216
  # The newest calls are kept.
  toolCalls: 400
  # Longer texts lose their middle.
  messageLength: 200000
  toolTextLength: 20000
