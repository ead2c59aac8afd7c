# What never leaves the machine. These add to secretlint's recommended rules.

marker: "[redacted]"

# Never attached, never in a diff, and denied to the advisor's own tools where the host can.
denyPaths:
  - "**/.env"
  - "**/.env.*"
  - "**/.envrc"
  - "**/.netrc"
  - "**/.npmrc"
  - "**/.pypirc"
  - "**/.pgpass"
  - "**/.git-credentials"
  - "**/.ssh/**"
  - "**/.aws/credentials"
  - "**/.codex/auth.json"
  - "**/.claude/.credentials.json"
  - "**/id_rsa"
  - "**/id_ecdsa"
  - "**/id_ed25519"
  - "**/*.pem"
  - "**/*.key"
  - "**/*.p12"
  - "**/*.pfx"

# The value of a variable with such a name is removed wherever it appears.
environment:
  namePattern: "(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)$"
  minLength: 8

# Stands for NAME in a pattern: the end of a word that introduces a secret.
secretName: "(?:pass(?:word|wd|phrase)|[_-]pass|_pwd|secret|token|credentials?|(?:api|access|private|secret|signing|encryption|master|account|auth)[_-]?key)(?:_base)?"

# The group `secret` is removed, or else the whole match. No pattern may be slow on long text:
# each starts at a literal, and whatever can fail after a repeat has a bounded one before it.
patterns:
  private-key:
    pattern: "-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----[^-]*(?:-(?!----END)[^-]*){0,400}(?:-----END [A-Z ]{0,40}-----)?"
  vendor-key:
    pattern: '\b(?:sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}|whsec_\w{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[abeprs]-[\w-]{10,}|AIza[\w-]{30,}|(?:hf|npm|gsk)_[A-Za-z0-9]{30,}|pypi-[\w-]{40,}|(?:AKIA|ASIA)[A-Z0-9]{16})'
  web-token:
    pattern: '(?<![\w-])eyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]*'
  authorization-header:
    pattern: 'authorization["'']?[ \t]{0,8}[:=][ \t]{0,8}["'']?(?:bearer|basic|token)[ \t]{1,8}(?<secret>[\w.~+/=-]{6,})'
    ignoreCase: true
  bearer:
    pattern: '\bBearer[ \t]{1,8}(?<secret>[\w.~+/=-]{16,})'
  cookie-header:
    pattern: '\bCookie:[ \t]{0,8}(?<secret>[\w.-]{1,64}=[^\r\n"'']+)'
  url-password:
    pattern: '://[^\s:/@]{0,128}:(?<secret>[^\s/]{1,256})@'
  quoted-value:
    pattern: 'NAME\\?["'']?[ \t]{0,32}(?::=|=>|[:=])[ \t]{0,32}\\?(?<quote>["''`])(?<secret>(?:(?!\k<quote>)[^\r\n]){4,2000})\k<quote>'
    ignoreCase: true
  # `PASSWORD=x`, `--token=x` and `?api_key=x`, but not `token=token` or a call in code.
  assigned-value:
    pattern: '(?<name>NAME)=(?!\k<name>\b|[=$>{]|(?:true|false|null|none)\b|[\w.]{1,80}[(\[])(?<secret>[^\s"''`]{4,})'
    ignoreCase: true
  # `password: x` and `password = x`, where a digit or symbol sets x apart from a name in code.
  spaced-value:
    pattern: 'NAME["'']?[ \t]{0,32}[:=][ \t]{1,32}(?![$={]|[\w.]{1,80}[(\[<])(?=[^\s"''`]{0,80}[\d!@#%^*+/-])(?<secret>[^\s"''`]{6,})'
    ignoreCase: true
  # A configuration line that holds nothing else.
  password-line:
    pattern: 'pass(?:word|wd|phrase):[ \t]{1,32}(?!(?:string|boolean|number|unknown|undefined)\b)(?<secret>\w{6,200})[ \t]{0,32}(?=\r?\n|$)'
    ignoreCase: true
  flag-value:
    pattern: '--(?:password|token|secret|api-key)[ \t]{1,8}["'']?(?<secret>[^\s"''$<-][^\s"'']{5,})'
