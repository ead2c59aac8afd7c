#!/usr/bin/env bash
# Checks the workflows, the examples and the action with actionlint and ShellCheck.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=$HOME/.cache/advisor-kit/workflow-lint
PATH=$PATH:$tools/bin
if ! command -v actionlint >/dev/null || ! command -v shellcheck >/dev/null; then
  micromamba create -q -y -p "$tools" -c conda-forge actionlint shellcheck
fi

actionlint .github/workflows/*.yml .github/examples/issues.yml
# Only for a local action does actionlint read action.yml, and check the inputs and outputs in use.
sed 's|OWNER/advisor-kit@COMMIT|./|' .github/examples/review.yml |
  actionlint -stdin-filename .github/examples/review.yml -
shellcheck tooling/action/*.sh tooling/release/*.sh
