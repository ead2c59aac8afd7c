#!/bin/sh
# Herdr starts this in the plugin's folder. `advisor install herdr` puts its launcher one level up.
advisor=../advisor
[ -x "$advisor" ] || advisor=$(command -v advisor)

if [ -n "$advisor" ]; then
  "$advisor" herdr "$1"
else
  echo 'The advisor command was not found. Install advisor-kit, then run: advisor install herdr' >&2
  false
fi
status=$?

# Herdr closes a plugin's pane with its command, which would take the last words along.
if [ "$1" = plugin-pane ]; then
  printf 'Press Enter to close this pane.'
  read -r _
fi
exit "$status"
