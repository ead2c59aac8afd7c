# `advisor eval`: cases from the repository's own history. Patterns ignore case.

history:
  # A subject that names a repair.
  fix: '\b((bug|hot)?fix(es|ed)?|bug|regression|crash(es)?)\b|^revert'
  # A repair of something that no user of the code would meet.
  cosmetic: '\b(typos?|spelling|grammar|docs?|docstrings?|jsdoc|documentation|readme|changelog|comments?|lint(er|ing)?|eslint|flake8|ruff|mypy|pyright|clippy|typing|type (hints?|annotations?|checks?)|annotations?|formatting|reformat|whitespace|style|ci|tests?|coverage|warnings?|deprecat\w+)\b'
  # A new version number is too easy to pass. `version` finds one in a line of code.
  release: '^(\S+: )?(bump|release|start version|v?\d+\.\d+)'
  version: '(version|major|minor|patch)\w*["'']?( *[:=] *| +)["''(]?v?\d|["'']v?\d+\.\d+\.\d+[\w.+-]*["'']'
  # Source that is neither the product nor, as in evidence.yaml, a test.
  notSource: '\.d\.[cm]?ts$|(^|/)(docs?|examples?|bench(marks?)?)/'
  # Files whose comments start with #. The others use // and /* */, or -- if named here.
  hashComments: '\.(py|rb|exs?|sh|bash|pl|r|jl)$'
  dashComments: '\.(lua|sql)$'

opening: >-
  Review this change. Only its source files are shown, without its tests, documents or message, so
  do not ask for those.
