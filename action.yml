name: advisor-kit review
description: A read-only model reviews a pull request. Its notes become annotations, a summary and SARIF.

inputs:
  api-key:
    description: The key of the provider or of your endpoint.
  provider:
    description: openai, anthropic, gemini or openrouter. Give this or base-url.
  base-url:
    description: The address of any Chat Completions endpoint.
  model:
    description: The advisor's model. A provider has a default, and base-url has none.
  effort:
    description: The advisor's reasoning effort.
  fail-on:
    description: The step fails on a confirmed note of this severity or worse (blocker, concern or nit).
    default: blocker
  exclude:
    description: Files to leave out, with one pattern on each line as in .gitignore.

outputs:
  outcome:
    description: clean, findings, partial or not_reviewed.
    value: ${{ steps.review.outputs.outcome }}
  sarif:
    description: The path of the SARIF file. It is empty unless all of the change was reviewed.
    value: ${{ steps.review.outputs.sarif }}

runs:
  using: composite
  steps:
    # In the action's own folder, so that no .npmrc of the pull request is read.
    - id: build
      name: Build advisor-kit
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm run prepare
    - id: review
      name: Review the pull request
      shell: bash
      env:
        ADVISOR_API_KEY: ${{ inputs.api-key }}
        INPUT_PROVIDER: ${{ inputs.provider }}
        INPUT_BASE_URL: ${{ inputs.base-url }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_EFFORT: ${{ inputs.effort }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
      run: bash "$GITHUB_ACTION_PATH/tooling/action/review.sh"
