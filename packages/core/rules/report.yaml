# How much a report shows. Past a limit it keeps the newest, and says how many it left out.

# The period when no lead has run.
defaultHours: 24

# A lead that claims to be leading, and has recorded nothing for this long, needs a look.
quietMinutes: 45

# Items in one section.
rows: { terminal: 40, file: 1000 }
commits: 200

# The names of one task's files.
files: { terminal: 6, file: 30 }

# The page shows the diffs of a run's first tasks, up to this many, and this many characters.
diffs: { tasks: 100, perTask: 60000, total: 2000000 }

# Characters of one text, and lines from the end of a failed check's output.
textLength: { terminal: 400, file: 2000 }
outputLines: { terminal: 4, file: 30 }
