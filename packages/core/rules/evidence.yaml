# Files and diffs that are attached to a question or a review.

files: { count: 50, bytes: 500000 }

diff:
  # Characters, in all and for one file. A longer file keeps its two ends.
  total: 200000
  perFile: 40000
  # A file or patch with more bytes is left out unread.
  readBytes: 1000000
  files: 400
  # The advisor is told the names of this many files that were left out, and the number of the rest.
  namedOmissions: 40
  gitTimeoutSeconds: 60

  # When room is short, source goes first, then `later`, then `last`.
  later: '\.(md|mdx|rst|txt|json|jsonl|csv|tsv|xml|svg|log|dat)$'
  last: '(^|/)(package-lock\.json|pnpm-lock\.yaml|go\.sum)$|\.(lock|snap|map|min\.js|min\.css)$|(^|/)(node_modules|vendor|dist|build|target|coverage)/'
