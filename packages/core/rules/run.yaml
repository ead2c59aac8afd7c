# `advisor run`: the kit starts workers of its own, and lands a checked commit for each task.

# Defaults of the settings under `run`. A worker prints nothing while one command runs.
silenceSeconds: 1800
turnSeconds: 7200
setupSeconds: 1800

# Suggested where no check or setup is given: the first whose file is there.
suggestedChecks:
  - { file: pnpm-lock.yaml, check: pnpm test, setup: pnpm install }
  - { file: yarn.lock, check: yarn test, setup: yarn install }
  - { file: package-lock.json, check: npm test, setup: npm ci }
  - { file: package.json, check: npm test, setup: npm install }
  - { file: Cargo.toml, check: cargo test }
  - { file: go.mod, check: go test ./... }
  - { file: uv.lock, check: uv run pytest, setup: uv sync }
  - { file: pyproject.toml, check: pytest }
  - { file: pytest.ini, check: pytest }
  - { file: pom.xml, check: mvn test }
  - { file: gradlew, check: ./gradlew test }
  - { file: Makefile, check: make test }

commit:
  conventional: '^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\([^)]*\))?!?: '
  # For a repository with such subjects, where the advisor proposes none. The first match wins.
  types:
    - { type: fix, pattern: '^(fix|repair|correct|prevent)\b|\bbug\b' }
    - { type: docs, pattern: '^document\b|\b(readme|docs|documentation|changelog)\b' }
    - { type: test, pattern: '^(test|cover)\b|^(add|write) (\w+ )?tests?\b' }
    - { type: refactor, pattern: '^(refactor|rename|extract|move|simplify|split)\b' }
    - { type: chore, pattern: '^(bump|upgrade|remove|delete|clean)\b' }
    - { type: feat, pattern: "" }

maxJobs: 16
# Each slot has `count` ports. A run takes one of `blocks` ranges by its id, so that two seldom meet.
ports: { first: 20000, count: 50, blocks: 7 }

# In one attempt. A goal that is the only task has the whole run's turns.
turnsPerAttempt: 10
# How often the advisor's objections send an attempt back. After that a blocking one ends it.
reviewRounds: 2
# So many tasks in a row that fail alike have one cause.
sameFailures: 3
# The waits before each further try after a failure that may pass.
retryMinutes: [1, 5, 15]
# Failures of the worker that no task is to blame for, and no wait cures.
userFailures: [auth, not_installed, incompatible, bad_settings]

# A task that changes only such files may leave the checks failing for a later task.
testPaths: '(^|/)(tests?|__tests__|specs?|e2e|testdata|fixtures|__snapshots__|features)/|(^|[/._-])(test|spec|cy)s?\.\w+$|(^|/)(test[_-][^/]*|conftest\.py)$|Tests?\.\w+$'

# A line of a task file that says whether a task is done, as a POSIX pattern.
tickLine: '\[[ xX]\]|"(passes|status)"|^[*]*[Ss]tatus'

# What the worker is told.
say:
  label: "[advisor] From the run that the user started, not typed by the user."
  goalIsTask: That goal is your task.
  place: >-
    You work in a clone of your own, and nobody is watching. Do not commit, push, switch branches or
    tick the task list: your files are committed for you, checked in a clean checkout, and reviewed.
    To add a dependency, put it in the manifest, and it is installed after your turn. If you need a
    decision, end your turn with the question.
  setup: "The tree was prepared with this command. Run it again if you need what it builds:"
  oneTask: Do this task alone, then say how it went and end your turn.
  goOn: Your last turn was cut short. Go on with the task from where the work stands.
  checkFailed: This is not finished yet, because a check fails. Fix the cause without weakening a test.
  moved: Other work has reached the branch, and your change now stands on top of it.
  ignored: "Git ignores these files of yours, so neither the commit nor the checks have them:"
  carried: >-
    Earlier tasks wrote tests that still fail, and those are in your tree. Make the ones pass that
    are about your task, and leave the others as they are.
  keptAt: "The work of an earlier try is not in the tree. If it helps, it is in"
  kept: The work of an earlier try is in the tree.
  weakened: >-
    Your change weakens these tests, and the task does not call for that. Restore them, and make the
    code pass.

# The advisor's verdict on a worker's turn.
verdict:
  brief: >-
    A worker has ended a turn on one task of the user's, and nobody is watching. You are shown its
    work as one commit, which your tools read and on which the kit has run the checks. If you call the
    task finished and raise nothing serious, that commit lands. A task whose change is empty is
    finished only if the project already does what it asks. What the worker says proves nothing. The
    user's constraints bind you. Preferences, private facts, authorization and irreversible steps are
    the user's alone.
  # In the order that the advisor tries them.
  actions:
    park: >-
      Only the user can supply what the task needs, which includes consent to a step that cannot be
      undone or that reaches real data, money, people or access. The text is the question for the
      user, and "blocks" lists the numbers of the tasks that depend on it.
    answer: The worker asks a technical question, or offers a technical choice. Decide it in the text.
    doubt: The worker has stopped short, or a check fails. The text says what to do.
    finished: The worker has done the task. Notes and unmet requirements still send it back.
  format: |-
    Reply with one JSON object and nothing else. A field that does not apply is left out, or null.
    {"requirements": [{"text": "one thing that the task asks for", "evidence": "the file and the code that meets it, or what is missing", "met": true}], "notes": [NOTE, ...], "action": "...", "text": "...", "reason": "one sentence for the user", "risk": "none"}
    finished adds "subject": one line for the commit, in the style of the latest subjects. It may add "learned": one sentence about this project that would save the next worker time.
    A test that is listed as weakened sends the task back, unless the task itself calls for that and you add "accepts": [{"flag": "ITS ID", "reason": "..."}].
    If your reply would set off a step that cannot be undone, "risk" is its kind: delete-data, migrate, deploy, publish, force-push, lose-work, pay, access or irreversible. Never approve a step that the worker says needs the user's approval.
  # Stands under checks whose failure may be as planned.
  mayFail:
    tests: >-
      This change holds only tests. If the task asks for tests before their code, and they fail for
      want of that code, it can be finished: the tests then wait, and land with the task that makes
      them pass. If they should pass now, choose doubt.
    carried: >-
      Earlier tasks wrote tests before their code, and the checks were failing for that reason before
      this task. If what still fails is another task's to put right, this one can be finished.
      Otherwise choose doubt.

# The review of the whole branch, which ends a run of several tasks.
branch:
  brief: >-
    Several workers have each done one task of the user's plan, and each commit has passed its checks
    and its own review. You are shown the whole branch. Compare it with the goal and the plan's
    criteria, and look for what no single review could see: a criterion that fell between the tasks,
    parts that do not fit together or are never connected, and one task undoing another. Leave out
    what a dropped task would have done. Most branches need no note.
  format: |-
    Reply with one JSON object and nothing else:
    {"notes": [NOTE, ...], "action": "finished", "reason": "one sentence for the user"}
