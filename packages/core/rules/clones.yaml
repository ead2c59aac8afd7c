# The private clones and clean checkouts of a run.

# The user's git settings that a clone does not get: those that name another repository, describe
# the user's own, or start a program that outlives a command.
privateConfig: '^(remote|branch|url|include|includeif|extensions|credential|http|submodule|maintenance|rerere|safe)\.|^core\.(repositoryformatversion|bare|worktree|fsmonitor|splitindex)$|^lfs\.(storage|url|pushurl)$'

# The worker's own commits are never kept, so they are not signed. Every address for a push leads
# nowhere. The user's checkout may lack an LFS file too.
cloneConfig:
  commit.gpgsign: "false"
  tag.gpgsign: "false"
  gc.auto: "0"
  maintenance.auto: "false"
  lfs.skipdownloaderrors: "true"
  url.advisor-run-never-pushes://.pushinsteadof: ""

# In these variables, a folder of the user's checkout becomes the same folder of the clone.
searchPaths: "PATH$|^(PERL5?LIB|RUBYLIB|BUNDLE_GEMFILE|GOWORK)$"

# The setup runs again when a file with such a name changes, or one that the setup's command names.
manifests: '^(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-workspace\.yaml|\.npmrc|\.yarnrc(\.yml)?|.*\.lock(b|file)?|.*[.-]lock\.(ya?ml|json|toml)|pyproject\.toml|setup\.(py|cfg)|.*(requirements|constraints).*\.(txt|in)|Pipfile|environment\.ya?ml|go\.(mod|sum|work|work\.sum)|Cargo\.toml|Gemfile|.*\.gemspec|composer\.json|pom\.xml|.*\.gradle(\.kts)?|libs\.versions\.toml|mix\.exs|pubspec\.yaml|Package\.(swift|resolved)|.*\.[cf]sproj|.*\.(prisma|patch)|deno\.jsonc?)$'

# What a setup builds from the source is out of date at the next commit, so the checks get a new one
# each time. The exception is a setup whose every command is an `installer`, and which makes only
# files that are `installed`.
installers:
  - '(npm (ci|i|install)|pnpm (i|install)|yarn( install)?|bun install|corepack enable)( +-\S+)*'
  - '(uv sync|poetry install|pipenv (install|sync))( +(--(extra|group|with) +\S+|(?!--no-editable)-\S+))*'
  - '(\S*pip3?|uv pip|\S*python3? -m pip) install( +(-[re] +\S+|-\S+))+'
  - '(uv|\S*python3? -m) venv( +\S+)?'
  - '(go mod download|cargo fetch|bundle( install)?|composer install)( +-\S+)*'
installed: '(^|/)(node_modules|\.?venv|vendor|\.yarn|\.husky|__pycache__|[^/]*\.egg-info)/|(^|/)\.pnp\.'
# These outlast a new setup. Their tools know what is out of date, and are slow without them.
compilerCaches: '(^|/)(target|\.gradle|\.turbo)/$'

# A worker may have no network, so the kit updates the lockfile of a manifest that it changed. The
# command runs beside the nearest `lock`, or `beside` where the lockfile may not exist yet.
relock:
  - {
      manifest: package.json,
      lock: pnpm-lock.yaml,
      command: pnpm install --lockfile-only --no-frozen-lockfile,
    }
  - {
      manifest: package.json,
      lock: package-lock.json,
      command: npm install --package-lock-only --ignore-scripts,
    }
  - {
      manifest: package.json,
      lock: yarn.lock,
      command: YARN_ENABLE_IMMUTABLE_INSTALLS=false yarn install,
    }
  - { manifest: pyproject.toml, lock: uv.lock, command: uv lock }
  - { manifest: pyproject.toml, lock: poetry.lock, command: poetry lock }
  - { manifest: Cargo.toml, lock: Cargo.lock, command: cargo fetch }
  - { manifest: Gemfile, lock: Gemfile.lock, command: bundle lock }
  - { manifest: go.mod, lock: go.sum, beside: go.mod, command: go mod tidy }

# Folders that only tools write. They are never committed, kept or named to the worker.
caches:
  - node_modules
  - .venv
  - __pycache__
  - .pytest_cache
  - .mypy_cache
  - .ruff_cache
  - .hypothesis
  - .tox
  - .turbo
  - .gradle

# Ignored files that a build usually makes. The worker is told of them, but they are not kept.
buildOutput: '(^|/)(dist|target|coverage|htmlcov|\.next|\.nuxt|\.cache|[^/]*\.egg-info)/|^(build|out)/|\.(log|pyc|o|class|tsbuildinfo)$|(^|/)(\.coverage|\.eslintcache|\.DS_Store)$'

# New files with a denied name that projects commit all the same. They are still searched for secrets.
templates: '(^|/)\.env[.-](.+\.)?(example|sample|template|dist)$'

# The patterns of secrets.yaml that send a commit back. The others also match a test's made-up password.
certainSecrets: [private-key, vendor-key]

maxChangeBytes: 200000000
