# What never leaves the machine. These add to secretlint's recommended rules.

marker: "[redacted]"

# Never attached, never in a diff, and out of reach of the advisor's tools.
denyPaths:
  - "**/.env"
  - "**/.env.*"
  - "**/.env-*"
  # A plain *.env would also match `process.env` in a command.
  - "**/prod*.env"
  - "**/secret*.env"
  - "**/.dev.vars"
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
  - "**/.gemini/oauth_creds.json"
  - "**/id_rsa"
  - "**/id_ecdsa"
  - "**/id_ed25519"
  - "**/*.pem"
  - "**/*.key"
  - "**/*.p12"
  - "**/*.pfx"

# A git filter with such a name keeps a file's content out of the repository, as git-lfs and
# git-crypt do. The content is then kept from the advisor too.
hidingFilters: lfs|annex|crypt|sops|secret|vault|strongbox|gpg|openssl|cipher|^age

# The fields in which a call that no adapter has typed may name a denied path. The empty name stands
# for arguments that are no JSON.
toolCalls:
  pathFields: "(path|file|filename|directory|dir|glob)s?$"
  commandFields: "^(command|commands|cmd|script|code|args|argv|input|)$"

# The value of a variable with such a name is removed wherever it appears.
environment:
  namePattern: "(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)$"
  minLength: 8

# Each of these words stands for its pattern in the patterns below.
terms:
  # The end of a word that introduces a secret.
  NAME: '(?:pass(?:word|wd|phrase)|[_-]pass|[_;]pwd|secret|token|credentials?|(?:api|access|private|secret|signing|encryption|master|account|auth)[_-]?key)(?:_(?:base|\d|prod|production|staging|dev|test|local|live))?'
  # A whole value that is filled in later: `${name}`, `{{ name }}`, `<name>` or `%s`.
  PLACEHOLDER: '(?:bearer )?(?:\$?\{\{?[\w. ]{1,80}\}\}?|</?[a-z_|]{1,30}>|%s)(?![^\s"''`@&<])'
  # An unquoted value that is code: a call, an index, a well-known object's field, or a variable
  # with a telling name that ends an argument or statement.
  EXPRESSION: '[!*&]?(?:[\w.]{1,80}[(\[]|(?:process\.env|self|this|settings|config|args|options|var)\.[a-z_]|(?:[a-z]\w{0,30}\.|[a-z]{1,30}_){1,4}[a-z\d]{0,30}(?:token|secret|key|password)!?[,;)](?!\w)|(?:is|has)[a-z]{1,30}[,;)](?!\w)|[a-z]{1,30}\+\+;|uint8array\b)'
  # A variable of several words, or a field, that is passed by name.
  ARGUMENT: '[a-z]{1,30}(?:[_.][a-z]{1,30}){1,5}(?:[,)]{1,3}(?:\s|$)| (?:or|if) )'
  # Quoted text that is no secret: a version, an option of `fetch` or of a form, a message, the code
  # between two strings, a rule of validation, or a type.
  HARMLESS: '(?:[~^]?\d{1,3}\.\d{1,3}\.\d{1,3}|include|same-origin|omit|text)["'']|password (?:is required|must )|[,)] | \+ |(?:required|nullable|sometimes|confirmed|string|hashed|bail)["''|]|(?:optional|union)\[|(?<=: ")[\w.]{0,40}(?:(?:private|public)key(?:types)?|secretstr)"'
  # A line of a key, and the line that ends one.
  KEYLINE: "[A-Za-z0-9+/]{32,}={0,2}"
  KEYEND: "-----END [A-Z ]{0,40}-----"
  # After a name: whatever assigns to it, and the quote that may open its value.
  ASSIGNS: '\\?["'']?[ \t]{0,32}(?:=>|:=|[:=])[ \t]{0,32}\\?["'']?'
  # The two ends of a line, also in a diff, a numbered listing or a JSON string.
  START: '(?:^|[\n"→]|\\n|\d[:\t])[+-]?[ \t]{0,16}'
  FINISH: '(?=[ \t]{0,32}(?:\r?\n|$|#|\\[rn]|"\s?[,}]))'
  # A word that is a value in every language, or a variable that is named for what it holds.
  KEYWORD: '(?:[Nn]one|null|NULL|nil|undefined|[Tt]rue|[Ff]alse|yes|string|bytes|boolean|number|unknown|SecretStr|value|data|text|input|token|pass(?:word|wd|phrase)?|pwd|\w{1,30}(?:_(?:pass|pw|secret|key)|Pass|Pw|Secret|Key)[a-z]{0,6})\b'

# The group `secret` is removed, or else the whole match. No pattern may be slow on long text:
# each starts at a literal, and whatever can fail after a repeat has a bounded one before it.
patterns:
  # Only with a body: the first line alone is how code that parses keys has it. The body is bare
  # lines up to the end, or else long lines with any quoting between them.
  private-key:
    pattern: '-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:\r?\n|\\n)[\w+/=.\\\s-]{1,8000}?KEYEND|[\s\S]{0,200}?(?=[a-zA-Z+/]{0,64}\d)KEYLINE(?:(?:(?!-END )[\s\S]){0,80}?KEYLINE){0,400}(?:[\s\S]{0,160}?KEYEND|(?:\r?\n|\\n)[+ -]?[A-Za-z0-9+/]{1,32}={0,2}FINISH)?)'
  # A key without its first line, as a patch or a command's output may have it.
  key-body:
    pattern: '\n[+ -]?[ \t]{0,32}(?<secret>(?![\da-fA-F]{64})[A-Za-z0-9+/]{64,70}(?:(?:\r?\n[+ -]?[ \t]{0,32}[A-Za-z0-9+/]{64,70}){1,400}(?:[\w+/=\s-]{1,160}?KEYEND)?|[\w+/=\s-]{1,160}?KEYEND))'
  vendor-key:
    pattern: '\b(?:sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}|whsec_\w{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[abeprs]-[\w-]{10,}|(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}|(?:hf_|npm_|gsk_|xai-|AGE-SECRET-KEY-)[A-Za-z0-9]{30,}|pypi-[\w-]{40,}|(?:AKIA|ASIA)[A-Z0-9]{16})'
  chat-bot:
    pattern: '(?:/api/webhooks/\d{1,24}/|\d{8}:(?=AA))(?<secret>[\w-]{30,})'
  web-token:
    pattern: '(?<![\w-])eyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]*'
  authorization-header:
    pattern: 'authorization["'']?[ \t]{0,8}[:=][ \t]{0,8}["'']?(?:bearer|basic|token)[ \t]{1,8}(?<secret>[\w.~+/=-]{6,})'
    ignoreCase: true
  bearer:
    pattern: '\bBearer[ \t]{1,8}(?<secret>[\w.~+/=-]{16,})'
  cookie-header:
    pattern: '\b[Cc]ookie:[ \t]{0,8}(?<secret>[\w.-]{1,64}=[^\r\n"'']+)'
  url-password:
    pattern: '://(?!git@)[^\s:/"''?[]{0,128}:(?!PLACEHOLDER|\d{1,5}[?"''])(?<secret>[^\s/]{1,256})@'
  url-password-with-slash:
    pattern: '://(?!git@)[\w.%+@-]{0,128}:(?![$%{<]|(?:\d{1,5}|port|PORT)?[/?#])(?<secret>[^\s"''`]{1,128})(?<!/)@[\w-]'
  # Go's address of a database.
  dsn-password:
    pattern: '(?<=\w):(?!PLACEHOLDER|//)(?<secret>[^\s"''`]{1,128})@(?:tcp|unix)\('
  url-token:
    pattern: "://(?<secret>[A-Za-z0-9]{32,256})@"
  # Also behind `]` or a type, as a default, and on the next line. A value that only repeats its
  # name, as in `token: "Token"`, is a type or a label.
  quoted-value:
    pattern: '(?<name>NAME)\\?["'']?\]?(?:[: ] ?[&\w.\[\]]{1,20}(?= =))?[ \t]{0,32}(?::=|=>|\|\||\?\?|[:=])(?:\r?\n[+-]?)?[ \t]{0,32}\\?(?<quote>["''`])(?!PLACEHOLDER|HARMLESS|(?:(?:access|refresh|auth|bearer|api|id|new|confirm)[ _-]?)?\k<name>\k<quote>)(?<secret>(?:(?!\k<quote>)[^\r\n]){4,2000})\k<quote>'
    ignoreCase: true
  # `getenv("DB_PASSWORD", "x")`, `setPassword("x")` and SQL.
  quoted-argument:
    pattern: '(?:(?:env|environ\.get|define)\(["'']\w{0,60}NAME["''], ?|setPassword\(|(?:with|encrypted|login) password |identified by )["''](?!PLACEHOLDER)(?<secret>[^\r\n"'']{4,200})["'']'
    ignoreCase: true
  # `PASSWORD=x`, `--token=x`, `?api_key=x` and `${PASSWORD:-x}`, but not `token=token` or
  # `password=db_pass`.
  assigned-value:
    pattern: '(?<name>NAME)(?:=|:-)(?!\k<name>\b|(?<=(?:^|[\s(,+])passw(?:or)?d=)[a-z]{1,20}_(?:pass(?:word|wd)?|pwd?)(?![^\s,)])|[=$>{]|(?:true|false|null|none)\b|PLACEHOLDER|EXPRESSION|ARGUMENT)(?<secret>[^\s"''`]{3,}[^\s"''`,;)}])'
    ignoreCase: true
  # In capitals it is a variable, whose value may look like code by chance.
  variable:
    pattern: '(?:PASSWORD|(?<![A-Z])PASS|SECRET)=(?![=$>{<]|true\b|false\b|%s|os\.|process\.)(?<secret>[^\s"''`]{6,})'
  # `API_KEY_WEATHER=x`, unless the last word says that it holds something else.
  suffixed-variable:
    pattern: '(?:PASSWORD|PASSWD|SECRET|API_?KEY|_PASS|(?:ACCESS|API|AUTH|BOT|GITHUB)_TOKEN)(?:_[A-Z\d]{1,30}){1,3}(?<!_(?:FILE|PATH|DIR|UR[LI]|ID|ARN|N[A]ME|HEADER|FIELD|PARAM|ENV|VAR|TYPE|PREFIX|PATTERN|REGEX|RE|LABEL|ERROR|MESSAGE|ALGORITHM|TTL|EXPIRY|CHARS|MANAGER|PROVIDER|HOST))ASSIGNS(?![=$>{<[(/]|[\d._]{1,9}\b|0x|KEYWORD|PLACEHOLDER|EXPRESSION|[A-Z]{1,30}_[A-Z]|[a-z_./-]{0,40}(?:password|secret|token|key)[a-z_./-]{0,40}["''])(?<secret>[^\s"''`\\]{3,}[^\s"''`\\,;)}])(?! [a-z])'
  # `pass` is an ordinary word too, so its value must be quoted, or hold a digit and end the line.
  short-name:
    pattern: '(?:(?<![\w-])(?:pass|pwd?)|[a-z](?:Pass|Pwd))ASSIGNS(?!PLACEHOLDER|HARMLESS|EXPRESSION|KEYWORD|[$/{])(?<secret>(?<=["''])[^\s"''\\]{4,200}(?=\\?["''])|(?=[^\s]{0,40}[a-zA-Z]\d)[\w!@#%^*+-]{6,200}(?:FINISH))'
  uuid-key:
    pattern: '[a-z_]key(?:ASSIGNS)(?<secret>[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})'
    ignoreCase: true
  # `password: x` and `password = x`, where a digit or symbol sets x apart from a name in code.
  spaced-value:
    pattern: 'NAME["'']?[ \t]{0,32}[:=][ \t]{1,32}(?![$={]|[\w.]{1,80}<|PLACEHOLDER|EXPRESSION)(?=[^\s"''`]{0,80}[\d!@#%^*+/-])(?<secret>[^\s"''`]{5,}[^\s"''`,;)}])'
    ignoreCase: true
  # A configuration line that holds nothing else.
  password-line:
    pattern: 'pass(?:word|wd|phrase):[ \t]{1,32}(?!(?:string|boolean|number|unknown|undefined|SecretStr)\b)(?<secret>\w{6,200})[ \t]{0,32}(?=\r?\n|$|#)'
    ignoreCase: true
  config-line:
    pattern: '(?:[Pp]ass(?:word|wd|phrase)|PASSWORD|[Ss]ecret|api[_-]?[Kk]ey|[_.]pass)(?<=START(?!self\.|this\.)[\w.-]{1,80})(?:[ \t]{1,32}=|:)[ \t]{1,32}(?!KEYWORD)(?<secret>[A-Za-z]{4,200})FINISH'
  # A variable in capitals with plain words for its value, as in a Compose file or a workflow.
  variable-line:
    pattern: '(?:PASSWORD|PASSWD|PASSPHRASE|SECRET|_PASS|_TOKEN|(?:API|SECRET|PRIVATE|ACCESS)_KEY)(?<=START(?:- |export |ARG |ENV )?[A-Z\d_]{1,80})(?::[ \t]{1,32}|=)(?!KEYWORD|(?:str|int|bool|[a-z]{1,30}Token)\b)(?<secret>[A-Za-z](?:[\w -]{0,200}\w)?)FINISH'
  # Formats that put only a space between the two: .netrc, Redis, a Dockerfile, csh and fish.
  spaced-name:
    pattern: '(?:\bmachine \S{1,100}\s{1,9}login \S{1,100}\s{1,9}password|\b(?:requirepass|masterauth))[ \t]{1,8}["'']?(?![$<{])(?<secret>[^\s"''\\]{4,200})["'']?FINISH'
  spaced-variable:
    pattern: '\b(?:ENV|setenv|set -[gxU]{1,3}) \w{0,60}(?:PASSWORD|PASSWD|_PASS|SECRET|TOKEN|_KEY|password|secret|token)[ \t]{1,8}["'']?(?![$<{(])(?<secret>[^\s"''\\][^\r\n"''\\]{0,200}?)["'']?FINISH'
  # A name and a value side by side, as in Kubernetes, ECS and .NET. Unquoted, it is code when it
  # follows `=` or ends an argument.
  named-value:
    pattern: 'NAME["'']?,?[\s+-]{1,40}["'']?value["'']?(?:[:=][ \t]{0,8}["'']|:[ \t]{0,8}(?![^\s"'']{1,200}[,;)](?:\s|$)))(?!PLACEHOLDER|function\b)(?<secret>[^\s"'']{6,})'
    ignoreCase: true
  # YAML's value on the next line, after `|` or `>`.
  block-value:
    pattern: '(?:password|passphrase|secret|token|api[_-]?key): [|>][+-]?\r?\n[+-]?[ \t]{1,32}(?!PLACEHOLDER)(?<secret>\S{6,2000})(?=\r?\n|$)'
    ignoreCase: true
  # Python's `auth=("user", "x")` and `HTTPBasicAuth("user", "x")`.
  user-and-password:
    pattern: '(?:\bauth ?= ?|(?:Basic|Digest)Auth)\(["''][^\r\n"'']{0,100}["''], ?["''](?!PLACEHOLDER)(?<secret>[^\r\n"'']{4,200})["'']\)'
  element:
    pattern: '<\w{0,40}NAME>(?!PLACEHOLDER)(?<secret>[^\s<]{4,2000})</'
    ignoreCase: true
  flag-value:
    pattern: '--(?:password|token|secret|api-key)[ \t]{1,8}["'']?(?<secret>[^\s"''$<-][^\s"'']{5,})'
  command-password:
    pattern: '(?:\bcurl\b[^\r\n]{0,200}? (?:-u|--user) ["'']?[^\s:]{1,64}:|\b(?:redis|valkey)-cli [^\r\n|;&]{0,200}?(?<= )-a ["'']?|\bmysql\w{0,8} [^\r\n]{0,200}?(?<= )-p["'']?|\b(?:sshpass|(?:docker|podman) login[^\r\n|;&]{0,200}?) -p ["'']?)(?<secret>[^\s"''$][^\s"'']{3,})'
  # Whatever the syntax: a long run of mixed letters and digits soon after a telling word.
  generated-value:
    pattern: '(?:key|pass(?:word|wd)?|pwd|secret|token|auth|sig(?:nature)?)(?![a-z/])[^\r\n]{1,40}?(?<![a-z\d@]|commit )(?=[\w+/-]{0,40}?(?=[a-z\d]{20})[a-z]{0,20}\d{1,20}[a-z]{1,20}\d)(?<secret>[\w+/-]{20,}={0,2})'
    ignoreCase: true
