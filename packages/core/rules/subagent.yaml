# Codex's own `advisor` subagent. Codex lets it inherit a writable parent's sandbox, so a hook
# denies it every tool but these.

name: advisor
description: A read-only advisor. Ask it one focused question about a plan, a failure or finished work.
effort: medium

# The kit's MCP tools that it may call.
tools:
  codex_read: read a file
  codex_list: list the files
  codex_search: find a text in the files
  codex_diff: see the uncommitted changes
