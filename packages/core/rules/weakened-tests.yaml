# How a change makes tests ask for less. Patterns for a language see its code without comments, and
# with every string's content blanked.

languages:
  javascript:
    files: '(^|/)(tests?|__tests__|specs?|e2e)/.*\.[cm]?[jt]sx?$|(^|[/._-])(test|spec|cy)s?\.[cm]?[jt]sx?$|(^|/)test-[^/]*\.[cm]?js$'
    comment: &slashes '//.*|/\*[^]*?(?:\*/|$(?![^]))'
    string: >-
      "(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^]*?(?:(?<!\\)(?:\\\\)*`|$)|/(?<=[(,=:\[!&|?]\s{0,20}/)(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,500}/
    # A test ends with its `call`, its `braces` or its `indent`. Without a `name`, it has a title.
    extent: call
    test: '(?<![\w.$])(?:t\.|Deno\.)?[xf]?(?:it|test|specify)(?:\.(?!describe|step|before|after|use|extend|set|info|slow)\w+)*(?=\s*[(`])'
    assertion: '(?<![\w.$])(?:expect(?:\.soft|\.poll)?\s*\(|assert[\w.]*\s*\(|(?:deepS|s)trictEqual\(|t\.(?:assert\.\w+|is|not|true|false|truthy|falsy|ok|pass|like|regex|(?:not)?[tT]hrows\w*|\w*[eE]quals?)\s*\(|[\w.]{1,80}\.should\b|(?:expected|want)\w*\s*=(?!=))'
    table: '\.(?:each|for)\b'
    skipped: '\b(?:it|test|describe|suite|context|t|ctx|this)(?:\.\w+)?\.(?:skip|todo|fixme|fails|failing)\b|(?<![\w.])x(?:it|test|describe|context)\s*[(.]|[{,]\s*(?:skip|todo):\s*(?:true|")'
    skippedIf: '\.(?:skipIf|runIf)\b'
    focused: '\b(?:it|test|describe|suite|context)(?:\.\w+)?\.only\b|(?<![\w.])f(?:it|describe)\s*\(\s*"|\{\s*only:\s*true\s*\}\s*,'
    disarmed: '^[^{]*(?:=>|\))\s*\{\s*(?:if \(true\)\s*)?return\s*[;\n]|\bcatch\b(?<=\b(?:expect|assert)\b(?:(?!\btry\b)[^]){0,500})\s*(?:\(\w*\))?\s*\{\s*(?:console\.\w+\(.*\s*)?\}|\bif\s*\((?:false|0)\)|process\.exit\(0\)'
  python:
    files: '(^|/)tests?/.*\.py$|(^|/)(test_[^/]*|[^/]*_test|tests?|conftest)\.py$'
    comment: "#.*"
    string: >-
      """[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'
    extent: indent
    test: '^[ \t]*(?:async )?def (?<name>test\w*)'
    assertion: '\bassert\b|\bassert_\w+\(|(?<![\w.])[\w.]{1,80}\.assert\w+\(|\bpytest\.(?:raises|warns)\(|\b(?:expected|want)\w* =(?!=)'
    table: '\.parametrize\b'
    skipped: '\bmark\.(?:skip|xfail)\b|@(?:unittest\.)?(?:skip|expectedFailure)\b|__test__ = False'
    skippedIf: '\bmark\.skipif\b|@(?:unittest\.)?skip(?:If|Unless)\b|\bpytest\.(?:skip|xfail)\(|\bskipTest\(|\braise (?:unittest\.)?SkipTest'
    focused: '\bmark\.only\b'
    disarmed: 'def test.*:\s*(?:"[^"]*"\s*)?return\s*\n|\bexcept(?: \(?(?:AssertionError|(?:Base)?Exception)\b.*)?:\s*(?:pass|return|print)|\bif (?:False|0):|suppress\((?:AssertionError|Exception)'
  go:
    files: '_test\.go$'
    comment: *slashes
    string: >-
      "(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.){1,10}'
    extent: braces
    test: '^func (?:\([^)]{0,80}\) )?(?<name>(?:Test|Fuzz)\w*)|\b[st]\.Run(?=\(")'
    assertion: '\b(?:assert|require|is)\.[A-Z]\w*\(|\bExpect\(|\bif [^\n]{1,300}\{(?=\s*[tb]\.(?:Error|Fatal|Fail))|\b(?:expected|want)\w* :?=(?!=)'
    table: '(?<=\])struct\s*\{'
    skipped: '^\t[ts](?:\.T\(\))?\.Skip(?:f|Now)?\('
    # A comment that decides whether the file is built at all.
    selector: '^// ?(?:go:build|\+build) .*'
    skippedIf: '\b[ts](?:\.T\(\))?\.Skip(?:f|Now)?\('
    focused: '\bF(?:It|Describe|Context|When)\('
    disarmed: '^[^{]*\{\s*return\s*\n|\bif false\b|\bos\.Exit\(0\)'
  rust:
    files: '\.rs$'
    inSource: true
    comment: *slashes
    string: >-
      r#{1,9}"[^]*?(?:"#+|$)|"(?:[^"\\]|\\[^])*"|'(?:[^'\\\n]|\\[^'\n]{1,9}|\\')'
    extent: braces
    test: '#\[(?:\w+::)?(?:rs)?test\b[^{}]{0,600}?\bfn (?<name>\w+)'
    assertion: '\bassert\w*!?\s*\(|\blet (?:expected|want)\w*\b'
    table: '#\[(?:test_)?case\b'
    skipped: '#\[ignore\b|#\[cfg\((?:any\(\)|false)\)\]'
    skippedIf: '#\[cfg_attr\(.*\bignore\b|#\[should_panic'
    disarmed: '^[^{]*\{\s*return\b|\bif false\b'
  java:
    files: '(^|/)(test|tests|androidTest)/.*\.java$|(Tests?|IT)\.java$'
    comment: *slashes
    string: >-
      """[^]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.){1,6}'
    extent: braces
    test: '@(?:Parameterized|Repeated)?Test\b[^;]{0,2000}?\bvoid\s+(?<name>\w+)'
    assertion: '\b(?:assert\w*|verify\w*)\s*\(|\bassert |\b(?:expected|want)\w* =(?!=)'
    table: '@(?:Csv|Value)Source\b'
    skipped: '@(?:\w+\.)*(?:Disabled|Ignore)\b|\benabled\s*=\s*false\s*\)|\bassume(?:True\(false|False\(true)\)'
    skippedIf: '@(?:Disabled|Enabled)(?:If|On|For)\w*|\bassume\w+\('
    disarmed: '\bvoid[^{]*\{\s*(?:if \(true\)\s*)?return;|\bcatch\s*\((?:AssertionError|Throwable)\b[^)]*\)\s*\{\s*\}|\bif\s*\(false\)'

# These see one assertion, in any language, with "" for each string.
assertions:
  # From the vaguest down. What matches neither is exact.
  vague:
    - 'toBeDefined|toBeTruthy|toBeFalsy|not\.toBe(Null|Undefined)|expect\.any|toBeInstanceOf|toBeTypeOf|typeof |not\.toThrow|toThrow(Error)?\(\)|toHaveBeenCalled\(\)|\.truthy\(|is not None|isinstance\(|\bANY\b|assert_called\(|[nN]ot(None|Null|Nil|Empty|Zero)\b|!==? ?(null|undefined)|\.is_(ok|some|err)\(\)|(raises|Raises|Throws)\(Exception\b|^assert(\.ok|True|\.True|!)?[ (](t, )?[\w.]+(\([^()]*\))?\)?$'
    - 'toContain|toMatch(Object)?\(|Containing|toHaveProperty|toBe(Greater|Less|Close)|[cC]ontains\w*\(|\.includes\(|\.match\(|\.regex\(|\.like\(|([sS]tarts|[eE]nds)_?[wW]ith|^assert [^=]* in |assert(In|Greater|Less|Almost|Regex)|\.(is)?(Greater|Less|InDelta|AtLeast|AtMost)|approx\(| [<>]=? '
  negated: '\.not\b|\bnot\b|!=|[( ]!\w|[nN]ot[A-Z]|_ne\b|False\(|Falsy|\.false\(|\.NoError\('
  # Without white space.
  trivial: >-
    ^(expect|assertThat)\((?<a>[\w.]+)\)\.(toBe|toEqual|toStrictEqual|isEqualTo)\(\k<a>\)$|^expect\((true|1)\)\.toBe(Truthy|Defined)\(\)$|^[\w.]*?([eE]quals?|_eq!|\.is)\((t,)?(?<b>[\w.]+),\k<b>[,)]|^[\w.]*(assert!?|[tT]rue|ok)\(?(t,)?([tT]rue|1)(\)|,|$)|^assert!?\(?(?<c>[\w.]+)===?\k<c>\)?$|^t\.pass\(|(\|\|true|orTrue)\b|^iffalse|&&false\{$|^assertThat\(true\)\.isTrue
  # What follows, up to the next comma, is put in and not expected, unless it is a comparison.
  input: '^(expect|assertThat|assertWithMessage|t\.(not)?[tT]hrows\w*|assert\.(throws|rejects))\s*\(|^\w+\.(NoError|Error)\(t,'
  # A name that stands for a value.
  constant: '^([tT]rue|[fF]alse|null|nil|None|undefined|NaN|[A-Z][A-Z\d_]+|[A-Z]\w+(Error|Exception)|Status[A-Z]\w+|Err[A-Z]\w+)$'

# Recorded results. One that loses lines expects something else.
recordings: '\.(snap|ambr|golden)$'

# What defines or selects the checks, besides the scripts that the check commands run.
definitions:
  # Any edit to one of these files is flagged, unless it lies within `except`.
  files:
    - path: >-
        (^|/)(conftest\.py|noxfile\.py|(tox|\.?pytest|\.?mypy)\.(ini|toml)|\.(coveragerc|flake8|rspec|npmrc|yarnrc\.yml)|\.?ruff\.toml|nextest\.toml|\.cargo/config(\.toml)?|phpunit\.xml(\.dist)?|testng\.xml|junit-platform\.properties|go\.work|\.golangci\.\w+)$
    - path: >-
        (^|/)((jest|vitest|vite|playwright|cypress|karma|ava|eslint)\.(config|conf|workspace|setup)(\.\w+)+|\.(mocharc|nycrc|c8rc|eslintrc|eslintignore|taprc)(\.\w+)?|(tsconfig(\.\w+)?|biome|deno|turbo|nx)\.jsonc?|bunfig\.toml|pnpm-workspace\.yaml)$
    - path: >-
        (^|/)((GNUm|[Mm])akefile|[Jj]ustfile|Rakefile|Jenkinsfile|(\.gitlab-ci|\.travis|\.pre-commit-config|azure-pipelines|Taskfile)\.ya?ml|settings\.gradle(\.kts)?)$|\.mk$|(^|/)\.(github/workflows|circleci|husky)/
    - path: '(^|/)(pyproject\.toml|setup\.cfg|Cargo\.toml)$'
      except: >-
        ^\[(project|build-system|metadata|options|tool\.(poetry|uv|setuptools)|[^\]\n]*dependenc)[^\]\n]*\].*(\n(?!\[).*)*|^(\[package\]|(name|version|description|edition|authors|license|repository) *=.*)
    - path: '(^|/)pom\.xml$'
      except: "<dependencies>[^]*?(</dependencies>|$(?![^]))|<version>.*"
    - path: '(^|/)build\.gradle(\.kts)?$'
      except: '^dependencies \{[^]*?(^\}|$(?![^]))|^version\b.*'
  # In a package.json every other key counts, and so do the scripts that a check can reach.
  manifestKeys:
    [
      name,
      version,
      description,
      keywords,
      license,
      author,
      repository,
      homepage,
      bugs,
      private,
      type,
      main,
      module,
      types,
      bin,
      files,
      exports,
      engines,
      packageManager,
      scripts,
      dependencies,
      devDependencies,
      peerDependencies,
      optionalDependencies,
    ]
  # A package script or a path with one of these words belongs to the checks.
  checkName: "(?<![a-z])(tests?|specs?|e2e|(type)?checks?|lint|verify|ci|scripts?|tools?)(?![a-z])"
  shellScript: '\.(sh|bash|zsh)$'
  # The file that a command starts, or takes its settings from.
  program: >-
    (?:(?:^|[;&|(]) *(?:\w+=\S* )*|(?<![\w.-])(?:(?:ba|z)?sh|source|node|tsx|bun|deno run|python3?|ruby|perl|php)(?: (?!--check|-[cemp] )-\S+)* |--config[= ])["']?([\w-]*[./][\w./-]+)
  # A shell script with such a line counts, even where no check command is known to run it.
  runsTests: >-
    \b(npm|pnpm|yarn|bun|deno|go|cargo|make|just|turbo|mvnw?|gradlew?)( [-\w=:.]+){0,4} (test|nextest|verify)\b|(?<![-\w@/.\[])(jest|vitest|mocha|ava|pytest|tox|gotestsum)( |;|$)|\bnode .{0,200}--test\b|-m unittest\b|\bplaywright test\b

# What a flag says after the file's name. N is a count, and (s) follows it.
says:
  removed: lost N test(s)
  skipped: has N new skip(s)
  focused: has N newly focused test(s), so the others do not run
  loosened: has N loosened test(s)
  trivial: has N test(s) that can no longer fail
  expectation: expects something else in N test(s)
  script: changes what the checks run, in N line(s)
  unread: could not be read, so its tests were not compared
