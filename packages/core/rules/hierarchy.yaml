# A hierarchy: a master plans, cheaper executors build, the top model advises.

tiers:
  FAST: the cheapest model, for mechanical tasks
  CAPABLE: the next one up, for every other task
  APEX: the most capable, which only advises

# Hosts list their models in no useful order. `lines` are the words that place a model id,
# cheapest first; within a line the highest version wins. `usual` stands in for the host's list.
models:
  claude:
    lines: [haiku, sonnet, opus, fable]
    usual: [haiku, sonnet, opus, fable]
    atOnce: null
  codex:
    lines: [nano, mini, luna, terra, sol, astra]
    usual: [gpt-6-luna, gpt-6.2-sol, gpt-6.3-astra]
    # Executors at once. Codex runs four agents, and the master and an advisor are two of them.
    atOnce: 2

mechanical:
  maxFiles: 2
  about: has an unambiguous specification and calls for no judgment

statuses:
  DONE: the task is finished and checked
  DONE_WITH_CONCERNS: it is finished, but a risk remains
  NEEDS_CONTEXT: the brief is too unclear to go on
  BLOCKED: the advisor said stop, or your real attempts are used up

# Why a task is sent out again, and how often, before it is escalated to the user instead.
rounds:
  blocked:
    limit: 1
    tier: CAPABLE
    instruction: Concentrate on what stopped the last executor
    escalation: Blocked again
  context:
    limit: 2
    instruction: Supply what the last executor was missing
    escalation: Still lacks context
  fix:
    limit: 2
    instruction: The work is in place, so fix only this concern
    escalation: A concern outlasted its fix-ups
  tests:
    limit: 2
    instruction: The work weakens the tests. Restore them, or say why the task calls for each change
    escalation: It still weakens the tests

# `agent` is the name of the skill, and of the subagent in every host.
executor:
  agent: hierarchy-executor
  attempts: 3
  consults: 3
  moments:
    - before a choice that shapes the structure or spans several files
    - after two failed attempts at the same problem
    - as a closing check on substantial work
  fields:
    Task: the outcome that you owe
    Attempts: what you tried and what happened
    Situation: the code, errors and constraints that matter, pasted in
    Question: exactly one

advisor:
  agent: hierarchy-advisor
  words: 150
  # How long an executor is held for an advisor that its host put in the background.
  waitSeconds: 300
  # A hook tells each Codex executor this. An untrusted hook does not run, and guards nothing.
  guarded: The advisor's guard is on

# The marker files that open the hierarchy's hooks.
markers:
  # For a conversation whose agent leads a plan. It holds the plan's key.
  master: hierarchy-master
  # For an advisor that has ended. It holds the advice until the executor takes it.
  advice: hierarchy-advice

# Characters, or items in a list.
limits:
  plan: 1000000
  tasks: 1000
  files: 200
  id: 100
  title: 2000
  message: 200000
  # What the ledger keeps of one message, and of the list of changed files.
  note: 2000
  changedFiles: 2000
