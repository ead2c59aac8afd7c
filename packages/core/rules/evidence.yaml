# Files and changes that the advisor is shown.
# What a project tells its agents. The lead's advisor is shown those that exist.
instructionFiles: [AGENTS.md, CLAUDE.md, GEMINI.md]
diff:
  # When room is short, source goes first, then `later`, then `last`.
  later: '\.(md|mdx|rst|txt|json|jsonl|csv|tsv|xml|svg|log|dat)$'
  last: '(^|/)(package-lock\.json|pnpm-lock\.yaml|go\.sum)$|\.(lock|snap|map|min\.js|min\.css|pb\.go)$|_pb2\.py$|(^|/)(node_modules|vendor|dist|build|target|coverage|generated|\.?venv|site-packages|__pycache__|Pods|\.(next|nuxt|tox|cache|gradle|terraform|yarn|\w+_cache))/'
  # No review could read such a file, so leaving it out is no gap. Any other that git calls binary is one.
  binary: '\.(png|jpe?g|gif|webp|avif|ico|icns|bmp|tiff?|psd|pdf|woff2?|[ot]tf|eot|mp[34]|mov|webm|wav|ogg|flac|zip|t?gz|bz2|xz|zst|7z|tar|jar|whl|bin|exe|dll|so|dylib|[oa]|class|pyc|wasm|db|sqlite3?|parquet|docx|xlsx|pptx|DS_Store)$'
