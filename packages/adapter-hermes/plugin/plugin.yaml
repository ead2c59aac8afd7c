name: advisor-kit
version: 0.1.0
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
provides_tools:
  - consult
