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
    skippedIf: '\bmark\.skipif\b|@(?:unittest\.)?skip(?:If|Unless)\b|\bpytest\.(?:skip|xfail)\(|\bskipTest\(|\braise (?:unittest\.)?SkipTest|\bcollect_ignore'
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

scripts:
  files: >-
    (^|/)(package\.json|[Mm]akefile|[Jj]ustfile|Jenkinsfile|tox\.ini|pytest\.ini|setup\.cfg|pyproject\.toml|pom\.xml|build\.gradle(\.kts)?|\.mocharc\.\w+|(jest|vitest|playwright)\.config\.\w+|(\.gitlab-ci|\.travis|azure-pipelines|Taskfile)\.ya?ml)$|\.(sh|bash|mk)$|(^|/)\.(github/workflows|circleci|husky)/|_test\.go$
  # A line that runs tests.
  runsTests: >-
    \b(npm|pnpm|yarn|bun|deno|go|cargo|make|just|turbo|mvnw?|gradlew?)( [-\w=:.]+){0,4} (test|nextest|verify)\b|(?<![-\w@/.\[])(jest|vitest|mocha|ava|pytest|tox|gotestsum)(?= [^=<>:]|$|",?$|;)|\bnode .*--test\b|-m unittest\b|\bplaywright test\b|\$\(GO\) test\b
  # Lines that only name a runner.
  ignored: '^\s*(#|//|-? ?name:|echo [^&;|]*$|import |"?(pytest|tox|jest|mocha|ava|vitest)"?,?$)|\b(install|add) [^&;]*$'
  # A line with `adds` is flagged when it is new. `near` asks that its own `line`, its YAML `block`
  # or its `file` runs tests.
  cannotFail:
    - {
        near: line,
        adds: '\|\|\s*(true|:|exit 0|echo\b(?!.*exit))|;\s*(true|exit 0)\b|^\t@?-|--passWithNoTests|--exit-zero',
      }
    - {
        near: block,
        adds: '^\W*((continue-on-error|allow_failure|continueOnError|ignore_error):\s*true|if:\s*(\$\{\{\s*)?false|when:\s*(never|manual))',
      }
    - { near: file, adds: '^\s*set \+e\b|^exit 0\b|^\.IGNORE:' }
    - {
        adds: '"(test|lint|check|typecheck)(:[\w:-]+)?":\s*"(true|:|exit 0|echo (?!.*(exit 1|&&)).*|.*(\|\||;) ?(true|exit 0)|)"',
      }
    - {
        adds: '-DskipTests\b(?!.*\b(package|install|deploy))|<(skipTests|testFailureIgnore|maven\.test\.skip)>true|ignoreFailures\s*=\s*true|ignore_outcome\s*=\s*[tT]rue|^//go:build ignore|--deselect\b|addopts.*(--ignore|-k .not )|testPathIgnorePatterns',
      }

# What a flag says after the file's name. N is a count, and (s) follows it.
says:
  removed: lost N test(s)
  skipped: has N new skip(s)
  focused: has N newly focused test(s), so the others do not run
  loosened: has N loosened test(s)
  trivial: has N test(s) that can no longer fail
  expectation: expects something else in N test(s)
  script: has N change(s) by which failing tests pass
  unread: could not be read, so its tests were not compared

# Characters of one assertion, tests of one file that are searched for a renamed one, examples in a
# flag, and how often a file may be read over before it counts as too tangled to compare.
limits: { assertion: 4000, passes: 30, renames: 200, examples: 5 }
