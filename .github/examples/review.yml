# Copy this to .github/workflows/, and replace OWNER and COMMIT. See docs/guides/teams.md.
name: Advisor review

on: pull_request

permissions: {}

concurrency:
  group: advisor-review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      # These two are only for the last step. A public repository does not need the second.
      security-events: write
      actions: read
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - id: advisor
        uses: OWNER/advisor-kit@COMMIT
        with:
          provider: anthropic
          api-key: ${{ secrets.ADVISOR_API_KEY }}
          fail-on: blocker
      # Remove this step if the repository has no code scanning.
      - if: ${{ !cancelled() && steps.advisor.outputs.sarif != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.advisor.outputs.sarif }}
          category: advisor
          ref: refs/pull/${{ github.event.pull_request.number }}/head
          sha: ${{ github.event.pull_request.head.sha }}
