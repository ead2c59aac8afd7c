# Sizes of what the kit keeps and reads for itself.

configBytes: 262144

# How long a command that the guard held can be allowed, and how many are kept.
guardHolds: { keepHours: 72, keepHolds: 200 }

# The oldest segment is deleted when a new one would pass the count.
journal:
  segmentBytes: 4000000
  segments: 25
  # Within one entry, a longer text keeps its two ends and a longer list its start.
  textLength: 8000
  listLength: 100

# Days that a file under state/ is kept after its last change. The first call of a day deletes
# what is older. A consult's file holds its questions, attachments and advice.
keptDays:
  consults: 3
  plans: 90
  plan-consults: 90
  recent-advice: 3
  spend-days: 90
  spend-runs: 90
  quota: 90
  evals: 90
  track-records: 30
