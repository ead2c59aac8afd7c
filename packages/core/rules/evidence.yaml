# Files and changes that the advisor is shown.
files: { count: 50, bytes: 500000 }
# What a project tells its agents. The lead's advisor is shown those that exist.
instructionFiles: [AGENTS.md, CLAUDE.md, GEMINI.md]
diff:
  # Characters, in all and for one file. A longer file keeps its two ends.
  total: 200000
  perFile: 40000
  # A file with more bytes is left out unread.
  readBytes: 1000000
  files: 400
  # The advisor is told the names of this many files that were left out, and the number of the rest.
  namedOmissions: 40
  gitTimeoutSeconds: 60
  # When room is short, source goes first, then `later`, then `last`.
  later: '\.(md|mdx|rst|txt|json|jsonl|csv|tsv|xml|svg|log|dat)$'
  last: '(^|/)(package-lock\.json|pnpm-lock\.yaml|go\.sum)$|\.(lock|snap|map|min\.js|min\.css|pb\.go)$|_pb2\.py$|(^|/)(node_modules|vendor|dist|build|target|coverage|generated|\.?venv|site-packages|__pycache__|Pods|\.(next|nuxt|tox|cache|gradle|terraform|yarn|\w+_cache))/'
  # No review could read such a file, so leaving it out is no gap. Any other that git calls binary is one.
  binary: '\.(png|jpe?g|gif|webp|avif|ico|icns|bmp|tiff?|psd|pdf|woff2?|[ot]tf|eot|mp[34]|mov|webm|wav|ogg|flac|zip|t?gz|bz2|xz|zst|7z|tar|jar|whl|bin|exe|dll|so|dylib|[oa]|class|pyc|wasm|db|sqlite3?|parquet|docx|xlsx|pptx|DS_Store)$'
# One change, source first. Past either of these, a file is named and not read.
change: { files: 5000, bytes: 30000000, patchBytes: 30000000 }
snapshot:
  # Uncommitted files that one snapshot copies. Of the others it keeps only the size and time.
  files: 10000
  bytes: 200000000
  nestedRepositories: 200
  # A folder outside git gets a snapshot only if the names of its files fit in this many bytes.
  plainFolderListing: 200000
  # The worker waits for the snapshot at the start of a turn. Past this, the last turn's end serves.
  turnStartSeconds: 5
  # A copy is deleted when no snapshot has held it for this long.
  keptDays: 14
