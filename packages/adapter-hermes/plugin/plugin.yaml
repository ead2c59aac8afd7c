name: advisor-kit
version: 0.3.0
description: A second model answers the agent's hard questions, reviews its turns and leads it through a task list
license: MIT
requires_hermes: ">=0.19"
provides_hooks:
  - pre_llm_call
  - pre_tool_call
  - transform_llm_output
  - post_llm_call
  - on_session_end
  - on_session_finalize
  - transform_tool_result
  - pre_approval_request
  - post_approval_response
provides_tools:
  - consult
