# Codex loads this skill only when the user names it.
policy:
  allow_implicit_invocation: false
