# `advisor eval`: cases from the repository's own history. Patterns ignore case.

cases: 20
# With fewer faulty or fewer sound cases than this, a rate says nothing.
fewest: 3

history:
  # The newest commits that are read.
  commits: 1000
  # A subject that names a repair.
  fix: '\b((bug|hot)?fix(es|ed)?|bug|regression|crash(es)?)\b|^revert'
  # A repair of something that no user of the code would meet.
  cosmetic: '\b(typos?|spelling|grammar|docs?|docstrings?|jsdoc|documentation|readme|changelog|comments?|lint(er|ing)?|eslint|flake8|ruff|mypy|pyright|clippy|typing|type (hints?|annotations?|checks?)|annotations?|formatting|reformat|whitespace|style|ci|tests?|coverage|warnings?|deprecat\w+)\b'
  # A new version number is too easy to pass, and would hide false alarms.
  release: '^(\S+: )?(bump|release|start version|v?\d+\.\d+)'
  source: '\.([cm]?[jt]sx?|vue|svelte|py|rb|php|go|rs|java|kts?|scala|swift|dart|cs|[ch](pp)?|cc|mm?|lua|exs?|sh|bash|pl|r|jl|zig|sql)$'
  notSource: '\.d\.[cm]?ts$|(^|/)(docs?|examples?|bench(marks?)?|fixtures|testdata|tests?|__tests__|specs?|e2e)/|(^|[/._-])(conf)?(test|spec)s?\.\w+$|(^|/)test[_-][^/]*$|tests?\.(java|kt|cs|php|swift|scala)$'
  # Files whose comments start with #. The others use // and /* */, or -- if named here.
  hashComments: '\.(py|rb|exs?|sh|bash|pl|r|jl)$'
  dashComments: '\.(lua|sql)$'

# Changed lines of source. A larger fix does more than repair, and is no case.
limits:
  { fixLines: 30, fixFiles: 3, tracedFiles: 30, caseLines: 400, cases: 500, copiedFiles: 20000 }
# The upper ends of the sizes that are reported apart, in changed lines.
sizes: [10, 50]
# How many lines from a fault a note may point, and how many lines of its quote count.
slack: 2
quoteLines: 10
# Reviews that may fail in a row before the rest are left for the next run.
failuresInRow: 3

opening: >-
  Review this change. Only its source files are shown, without its tests, documents or message, so
  do not ask for those.
