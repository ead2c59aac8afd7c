# The sandbox of a run: what its commands may write beside their own tree, and what they never get.

devices: [/dev/null, /dev/zero, /dev/full, /dev/tty, /dev/ptmx, /dev/pts, /dev/shm]

# Package caches. Each lies at `variable` if that is set, and else at `home` inside the user's home.
# With `parts`, only those are writable, because the rest holds programs or settings that run later,
# outside the sandbox. A missing cache is made if `program` is installed.
caches:
  # uv, pip, Poetry, Go's builds, Yarn 1, Corepack, Deno, Composer and most others.
  - { variable: XDG_CACHE_HOME, home: .cache, program: sh }
  - { home: Library/Caches }
  - { variable: npm_config_cache, home: .npm, program: npm }
  - { variable: YARN_GLOBAL_FOLDER, home: .yarn/berry, program: yarn }
  - { variable: BUN_INSTALL_CACHE_DIR, home: .bun/install/cache, program: bun }
  - { variable: GOPATH, home: go, parts: [pkg/mod, pkg/sumdb], program: go }
  - { variable: CARGO_HOME, home: .cargo, parts: [registry, git], program: cargo }
  - { home: .m2, parts: [repository, wrapper], program: java }
  - variable: GRADLE_USER_HOME
    home: .gradle
    parts: [caches, daemon, native, notifications, workers, wrapper, .tmp]
    program: java
  - { variable: NUGET_PACKAGES, home: .nuget/packages, program: dotnet }
  - { home: .bundle/cache, program: bundle }
  - { variable: COREPACK_HOME }
  - { variable: GOCACHE }
  - { variable: GOMODCACHE }
  - { variable: NPM_CONFIG_CACHE }
  - { variable: PIP_CACHE_DIR }
  - { variable: POETRY_CACHE_DIR }
  - { variable: UV_CACHE_DIR }
  - { variable: YARN_CACHE_FOLDER }

# Unreadable, inside the user's home. A browser stores the token of `advisor ui` in its history and
# its profile, and the token lets its holder act as the user.
browserProfiles:
  - .config/BraveSoftware
  - .config/chromium
  - .config/google-chrome
  - .config/google-chrome-beta
  - .config/google-chrome-unstable
  - .config/microsoft-edge
  - .config/mozilla
  - .config/opera
  - .config/vivaldi
  - .librewolf
  - .local/share/epiphany
  - .mozilla
  - .var/app
  - .zen
  - snap/brave
  - snap/chromium
  - snap/firefox
  - Library/Application Support/Arc
  - Library/Application Support/BraveSoftware
  - Library/Application Support/Chromium
  - Library/Application Support/Firefox
  - Library/Application Support/Google/Chrome
  - Library/Application Support/Microsoft Edge
  - Library/Application Support/Vivaldi
  - Library/Containers/com.apple.Safari
  - Library/Safari

# The keys that an advisor may be called with.
withheldVariables:
  - ADVISOR_API_KEY
  - ADVISOR_API_HEADERS
  - ANTHROPIC_API_KEY
  - ANTHROPIC_AUTH_TOKEN
  - CLAUDE_CODE_OAUTH_TOKEN
  - CODEX_API_KEY
  - GEMINI_API_KEY
  - OPENAI_API_KEY
  - OPENROUTER_API_KEY

# Git pushes to no address that starts like this, nor to a remote of the project. Plain http and
# paths stay open for a project's own tests.
neverPushedTo: ["https://", "ssh://", "git@"]

# How programs report a refused write.
denial: permission denied|operation not permitted|read-only file system|EACCES|EPERM|EROFS
