#!/usr/bin/env bash
# The review step of action.yml. It runs nothing of the pull request's.
set -euo pipefail

refuse() {
  echo "::error title=Advisor::$1"
  exit 2
}
advisor() { node "$GITHUB_ACTION_PATH/packages/cli/bin/advisor.js" "$@"; }

[ -n "$HEAD_SHA" ] || refuse 'This action reviews a pull request. Run it on the pull_request event.'
[ -n "$INPUT_PROVIDER$INPUT_BASE_URL" ] || refuse 'Give this action a provider or a base-url.'
base=$(git rev-parse --verify --quiet "refs/remotes/origin/$GITHUB_BASE_REF") ||
  refuse 'The checkout lacks the base branch. Run actions/checkout first, with fetch-depth: 0.'

results=$(mktemp -d "$RUNNER_TEMP/advisor.XXXXXX")
export ADVISOR_HOME=$results/home

# The kit reads its settings from the folder that it runs in. In a checkout of the pull request, a
# new .advisor.yaml could take the advisor's tools away.
GIT_LFS_SKIP_SMUDGE=1 git -c core.hooksPath=/dev/null worktree add --quiet --detach "$results/base" "$base"
trap 'git -C "$GITHUB_WORKSPACE" worktree remove --force "$results/base"' EXIT
cd "$results/base"

[ -z "$INPUT_PROVIDER" ] || advisor config set provider -- "$INPUT_PROVIDER"
flags=(--via=api "--base=$base" "--head=$HEAD_SHA" "--fail-on=$INPUT_FAIL_ON")
[ -z "$INPUT_BASE_URL" ] || flags+=("--base-url=$INPUT_BASE_URL")
[ -z "$INPUT_MODEL" ] || flags+=("--model=$INPUT_MODEL")
[ -z "$INPUT_EFFORT" ] || flags+=("--effort=$INPUT_EFFORT")
while read -r pattern; do
  [ -z "$pattern" ] || flags+=("--exclude=$pattern")
done <<<"$INPUT_EXCLUDE"

# A warning may quote a file or the model, and the runner would obey a workflow command in it.
token=$(node -p 'crypto.randomUUID()')
echo "::stop-commands::$token"
status=0
{ advisor review run "${flags[@]}" --json >"$results/review.json"; } 2>&1 || status=$?
echo "::$token::"

cd "$GITHUB_ACTION_PATH"
node --import tsx --conditions=advisor-kit-source tooling/action/src/publish.ts "$results"
exit "$status"
