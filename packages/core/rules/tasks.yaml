# How task lists are read and drafted.

# Regular expressions for the few words that a file's structure cannot replace.
words:
  # A heading such as "Task 1: …". Where a file has several of these words, the first one wins.
  taskHeading: >-
    ^[^\p{L}\d]{0,6}(?<word>task|ticket|issue|bug|(?:user )?story|step|iteration)[ #:-]{0,2}(?<label>[A-Z]{0,8}-?\d{1,6}(?:[.-]\d{1,4}(?=[.:]))?(?:\.\d{1,4})*[a-z]?|[A-Z](?:\.\d+)?(?=:))\b(?![-–]\d)[*:.)–— -]*
  phase: '^[^\p{L}]{0,8}(phase|stage|wave|milestone|sprint|week)( ?\d| ([A-Z]|[IVX]+)\b)'
  # A title's own id, such as "2.1", "3.", "T001a", "ENG-10422" or "#12". Letter case counts.
  ownId: >-
    ^(?:[^\p{L}\d#]{0,4}|\[P\] )(?:(?:[Ss]ub)?[Tt]ask |Step )?(?!(?:SHA|AES|UTF|ISO|RFC|GPT|ES)-?\d)(?<label>(?:#|T|[A-Z]{1,4}(?=\d{3}|\d+[:.*])|(?:[A-Z][A-Z\d]{0,9}-){1,3}[A-Z]?)\d{1,7}(?:\.\d{1,4})*[a-z]?|\d{1,4}(?:\.\d{1,4})+[a-z]?|\d{1,4}(?=[.):]\** )|(?<=ask |Step )\d{1,4})[*~`\]:.)]*(?: |$|(?=\())
  trailingId: '[(\[](?<label>#\d{1,7}|[A-Z]{2,10}-\d{1,7})[)\]]$'
  taskSection: >-
    ^[\W\d]*((open|remaining|implementation|next|action) )?(tasks?( ?(/|&|and) ?subtasks)?|task (list|breakdown)|to[ -]?dos?|steps|backlog|items)\W*$
  # Items without a box are ticked in the first of these, and context in the second.
  doneSection: >-
    ^\W*(already |recently )?(done|completed?|finished|shipped)((?<!complete) ((in|on|this|last|so far|today|yesterday)\b.*|tasks|items|work|\(.*|\d.*))?\W*$
  noteSection: >-
    ^[\W\d]*(notes?|context|overview|introduction|summary|background|goals?|constraints|rules|conventions|guidelines|references|links|risks|(open )?questions)\W*$
  # Nothing in these is handed out, with or without a box.
  skippedSection: >-
    ^[\W\d]*((out[ -]of[ -]scope|not in scope|non-?goals?|won['’]?t (do|fix)|not doing|post-completion)\b.*|(deferred|dropped|cancell?ed|someday|icebox|future( work| ideas| enhancements| improvements)?)(\W*(\(.*)?| \w+ \d[\d.]* ?[:–—].*))$
  # Letter case counts.
  doneTitle: >-
    ^(DONE\b|\[(done|DONE)\]|[✅✔✓]|~~.+~~\W*(\(|[Dd]one|DONE))|([(\[]([Dd]one|DONE|[Cc]ompleted?|COMPLETED?)[)\]]|[-–—:] (DONE|COMPLETED?)|[✅✔✓]\ufe0f?( \(?\**([Dd]one|DONE|[Cc]omplete|COMPLETE).*)?)\**$
  droppedTitle: >-
    ^(\S{0,8}\d\S{0,2} (\[\w+\] )*~~[^~]+~~$|(\S{0,8}\d\S{0,2} (\[\w+\] )*)?~~[^~]+~~ *([-–—:,(]|not needed|dropped|skipped|obsolete|cancell?ed))
  datedTitle: '^\W{0,3}\d{4}-\d\d-\d\d\b'

# The words between two tasks' ids in a sentence.
needs: depends on|dependent on|dependencies|depends|blocked by|requires|needs|after
blocks: blocks

# What a field may be called: as a key, as a table's column, or as "Name: value" in a task's text.
# Letter case, spaces and punctuation do not count.
fields:
  id: [id, taskid, storyid, key, identifier, number, "no"]
  title: [title, task, subject, name, story, summary, feature, item, content, description]
  details: [description, body, details]
  status: [status, state, passes, passed, passing, done, isdone, complete, completed, finished]
  needs: [needs, dependson, depends, dependencies, dependency, deps, blockedby]
  blocks: [blocks]
  parent: [parent, parentid, parenttaskid]
  files: [files, file, filestomodify, filestocreate, filestochange]
  check: [check]
  tier: [tier]
  criteria:
    - acceptancecriteria
    - acceptance
    - criteria
    - successcriteria
    - exitcriteria
    - definitionofdone
    - donewhen
    - teststrategy
  # A record's other fields go into its details, but for these.
  bookkeeping: [priority, mechanical, subtasks, created, createdat, updated, updatedat, assignee]

# The keys under which a JSON or YAML file may keep its tasks.
lists: [userstories, stories, tasks, issues, tickets, todos, items, features]

# A task whose status starts with none of these is left out, and so are those that need it.
statuses:
  done: done|complete|closed|finished|resolved|fixed|merged|shipped|implemented|passe[sd]|true|yes
  dropped: cancel|dropped|won.?t|tombstone|obsolete|duplicate|skipped|rejected|superseded
  open: open|to.?do|pending|ready(?!.for.review)|new|backlog|planned|not.(started|done)|in.?progress|doing|wip|active|started|reopened|failed|false|no$

# The hierarchy's two tiers for work, and other words that a plan may have for them.
tiers:
  fast: [fast, mechanical, cheap, simple, easy, low]
  capable: [capable, judgment, judgement, strong, hard, complex, high, apex]

# In a folder of tickets.
folder:
  context: '^(readme|index|overview)\.'
  template: '^_|^(.*[-_.])?template\.'
  # These list tasks of their own, so a folder that holds one is not a folder of tickets.
  list: '^(tasks\.(md|json)|prd\.json|issues\.jsonl)$'

draft:
  maxTasks: 100
  maxToolCalls: 40
  timeoutSeconds: 900
  brief: |-
    Turn the user's goal into a list of tasks for coding agents that will work unattended. Read the repository first: its layout, its conventions, how its tests run, and the code that the goal touches. Plan only what is missing.

    Each task goes to a fresh agent, which sees the goal, that task and the other tasks' titles. Tasks that do not need each other run at the same time.
    - id: T1, T2 and so on.
    - title: one line in the imperative, fit to be a commit's subject.
    - details: what to build and how to tell that it is right. Name the functions, formats and edge cases that other tasks rely on. Keep a task small: one commit, with its own tests, after which the project's tests pass.
    - needs: the ids of the tasks whose work it builds on, or that change the same lines.
    - files: the paths that it creates or changes.
    - check: one shell line, run offline from the project's root, that fails now and passes once this task is done. Use the project's own test runner on the task's tests. Beware of a filter that passes when it matches no test. Leave it out if no command can tell.
    - tier: "fast" if the details leave nothing to decide, or "capable" if it needs judgment.

    In questions, put only what the repository cannot tell you and the user must decide, each with the answer that your plan assumes. Usually there are none.

    Reply with one JSON object: {"questions": [], "tasks": [{"id", "title", "details", "needs", "files", "check", "tier"}]}
