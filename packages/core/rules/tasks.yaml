# How a Markdown task list is read. Each value is a regular expression.

# A heading that is a task, and the heading under which every numbered heading is one.
taskHeading: >-
  ^[^\p{L}\d]{0,6}(?<word>(?:task|step|iteration|ticket)[ #-]{0,2}|(?=T\d{3}))(?<label>[A-Z]{0,5}-?\d{1,4}(?:\.\d{1,4})*[a-z]?)\b(?![-–]\d)[*:.)–— -]*
stepsSection: '^\W*implementation steps\W*$'
# The number that a title starts with, such as "2.1", "3." or "T001a".
ownNumber: >-
  ^[*\[]{0,2}(?:[Tt]ask )?(?<label>(?:T-?|TASK-|[A-Z]{1,4}-?(?=\d{3}[a-z]?\b(?<!SHA-?\d{3}|AES-?\d{3})))\d{1,4}[a-z]?|\d{1,4}(?:\.\d{1,4})+[a-z]?|\d{1,4}(?=[.):] ))[*\]:.)]*(?: |$)
# Items without a box are ticked in the first of these, notes in the second, details in the third.
doneSection: >-
  ^\W*(already |recently )?(done|completed?|finished|shipped)((?<!complete) ((in|on|this|last|so far|today|yesterday)\b.*|tasks|items|work|\(.*|\d.*))?\W*$
noteSection: >-
  ^\W*(notes?|context|background|constraints|rules|conventions|guidelines|references|links|definition of done|(success|acceptance) criteria)\W*$
detailCaption: '^\W*(files?( to \w+)?|dependencies|depends on)\W*$'
# Nothing in these is handed out, with or without a box.
skippedSection: >-
  ^[\W\d]*((out[ -]of[ -]scope|not in scope|non-?goals?|won['’]?t (do|fix)|not doing|post-completion)\b.*|(deferred|dropped|cancell?ed|someday|icebox|future( work| ideas| enhancements| improvements)?)\W*(\(.*)?)$
doneTitle: '^(DONE\b|\[(done|DONE)\]|~~.+~~\W*(\(|[Dd]one|DONE))|(\([Dd]one\)|[-–—:] DONE|[✅✔✓]\ufe0f?)$'
droppedTitle: >-
  ^(\S{0,8}\d\S{0,2} (\[\w+\] )*~~[^~]+~~$|(\S{0,8}\d\S{0,2} (\[\w+\] )*)?~~[^~]+~~ *([-–—:,(]|not needed|dropped|skipped|obsolete|cancell?ed))
datedTitle: '^\W{0,3}\d{4}-\d\d-\d\d\b'
# The words between two tasks' numbers.
needs: depends on|dependent on|dependencies|depends|blocked by|requires|needs|after
blocks: blocks
