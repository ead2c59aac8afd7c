# Copy this to .github/workflows/, and set the five values under `env`. See docs/guides/teams.md.
name: Advisor works through issues

on:
  schedule:
    - cron: "17 2 * * 1-5"
  workflow_dispatch:

permissions: {}

concurrency: advisor-issues

env:
  KIT: git+https://github.com/OWNER/advisor-kit.git#COMMIT
  LABEL: advisor
  SETUP: npm ci
  CHECK: npm test
  MAX_DOLLARS: "10"

defaults:
  run:
    shell: bash

jobs:
  # This job runs code that a model wrote, so its token cannot write.
  work:
    runs-on: ubuntu-latest
    timeout-minutes: 350
    permissions:
      contents: read
      issues: read
      pull-requests: read
    outputs:
      has-commits: ${{ steps.save.outputs.has-commits }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false

      # The author of an issue can edit it after it is labelled, so only the team's own are taken.
      - id: list
        name: List the issues that have no pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          query="repo:$GITHUB_REPOSITORY is:issue is:open label:\"$LABEL\" -linked:pr"
          gh api --method GET search/issues -f q="$query" -f per_page=100 -f sort=created -f order=asc |
            jq '.items | map(select(.author_association | IN("OWNER", "MEMBER", "COLLABORATOR")))' \
              > "$RUNNER_TEMP/issues.json"
          echo "count=$(jq length "$RUNNER_TEMP/issues.json")" >> "$GITHUB_OUTPUT"

      - name: Install the kit and a worker
        if: ${{ steps.list.outputs.count != '0' }}
        working-directory: ${{ runner.temp }}
        run: |
          npm install --global --install-links --allow-git=root "$KIT"
          npm install --global @anthropic-ai/claude-code

      - id: run
        name: Work through them
        if: ${{ steps.list.outputs.count != '0' }}
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          # The log quotes issues and models, and the runner would obey a workflow command in it.
          token=$(node -p 'crypto.randomUUID()')
          echo "::stop-commands::$token"
          trap 'echo "::$token::"' EXIT
          advisor run --tasks "$RUNNER_TEMP/issues.json" --setup "$SETUP" --check "$CHECK" \
            --branch advisor/issues --max-hours 4 --max-dollars "$MAX_DOLLARS" 2>&1

      # Also after a run that needs you or was cancelled, because the runner's disk is not kept.
      - id: save
        name: Save the work and the report
        if: ${{ always() && steps.run.outcome != 'skipped' }}
        run: |
          out=$RUNNER_TEMP/advisor
          mkdir "$out"
          work=(--ignore-missing advisor/issues --glob=refs/advisor --not HEAD)
          if [ -n "$(git rev-list -1 "${work[@]}")" ]; then
            git bundle create --quiet "$out/work.bundle" "${work[@]}"
          fi
          advisor report --out "$out/report.html"
          advisor report --format markdown >> "$GITHUB_STEP_SUMMARY"
          if [ -n "$(git rev-list -1 --ignore-missing advisor/issues --not HEAD)" ]; then
            advisor run pr --dry-run --json > "$out/pull-request.json"
            echo has-commits=true >> "$GITHUB_OUTPUT"
          fi

      - if: ${{ always() && steps.save.outcome != 'skipped' }}
        uses: actions/upload-artifact@v4
        with:
          name: advisor
          path: ${{ runner.temp }}/advisor
          overwrite: true

  # This job can write. It treats the other's files as data, and runs none of them.
  propose:
    needs: work
    if: ${{ !cancelled() && needs.work.outputs.has-commits == 'true' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v4
        with:
          name: advisor
          path: ${{ runner.temp }}/advisor
      - id: open
        name: Push the branch and open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          plan=$RUNNER_TEMP/advisor/pull-request.json
          branch=advisor/issues-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT
          git fetch "$RUNNER_TEMP/advisor/work.bundle" refs/heads/advisor/issues
          git push origin "FETCH_HEAD:refs/heads/$branch"
          jq -r .body "$plan" | gh pr create --head "$branch" --base "$GITHUB_REF_NAME" \
            --title="$(jq -r .title "$plan")" --draft="$(jq .draft "$plan")" --body-file -
