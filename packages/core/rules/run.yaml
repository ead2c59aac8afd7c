# `advisor run`: a lead whose worker the kit starts itself. Its decisions are in lead.yaml.

# Defaults of the settings under `run`. A worker prints nothing while one command runs.
silenceSeconds: 1800
turnSeconds: 7200
setupSeconds: 1800

# Suggested where no check or setup is given: the first whose file is there.
suggestedChecks:
  - { file: pnpm-lock.yaml, check: pnpm test, setup: pnpm install }
  - { file: yarn.lock, check: yarn test, setup: yarn install }
  - { file: package-lock.json, check: npm test, setup: npm ci }
  - { file: package.json, check: npm test, setup: npm install }
  - { file: Cargo.toml, check: cargo test }
  - { file: go.mod, check: go test ./... }
  - { file: uv.lock, check: uv run pytest, setup: uv sync }
  - { file: pyproject.toml, check: pytest }
  - { file: pytest.ini, check: pytest }
  - { file: pom.xml, check: mvn test }
  - { file: gradlew, check: ./gradlew test }
  - { file: Makefile, check: make test }

commit:
  conventional: '^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\([^)]*\))?!?: '
  # For a repository with such subjects, where the advisor proposes none. The first match wins.
  types:
    - { type: fix, pattern: '^(fix|repair|correct|prevent)\b|\bbug\b' }
    - { type: docs, pattern: '^document\b|\b(readme|docs|documentation|changelog)\b' }
    - { type: test, pattern: '^(test|cover)\b|^(add|write) (\w+ )?tests?\b' }
    - { type: refactor, pattern: '^(refactor|rename|extract|move|simplify|split)\b' }
    - { type: chore, pattern: '^(bump|upgrade|remove|delete|clean)\b' }
    - { type: feat, pattern: "" }
