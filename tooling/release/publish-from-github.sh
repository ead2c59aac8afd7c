#!/usr/bin/env bash
# Provenance is refused unless each manifest names the repository that the workflow runs in.
set -euo pipefail

for folder in packages/*; do
  (cd "$folder" && npm pkg set repository.type=git "repository.directory=$folder" \
    "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git")
done
pnpm release:publish
