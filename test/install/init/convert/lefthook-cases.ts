// Configs in the shapes that public projects use. `compare.ts` explains the keys; `left` is why a part stays behind.
const yml = (config, moves, { files = {}, ...rest } = {}) => ({
  files: { 'lefthook.yml': config, ...files },
  moves,
  ...rest,
});

export const lefthookCases = {
  'a formatter, then update-index': yml(
    `pre-commit:
  commands:
    check: {glob: "*.{js,ts}", run: "npx biome check --write {staged_files}"}
    update-index: {run: git update-index --again}`,
    'commit one',
  ),
  'build, then test, also after a failure': yml(
    `pre-push:
  commands:
    test: {run: npm test}
    build: {run: npm run compile}`,
    'commit push!build push push',
    { files: { 'package.json': { scripts: { compile: 'build', test: 'vitest run' } } } },
  ),
  'piped jobs': yml(
    `pre-commit:
  piped: true
  jobs:
    - {run: "eslint {staged_files}", glob: "*.ts"}
    - {run: "ruff {staged_files}", glob: "*.py"}
    - {run: "prettier --write {staged_files}", glob: "*.{ts,md}", stage_fixed: true}
    - run: tsc --noEmit`,
    'commit one!eslint one',
  ),
  'parallel linters': yml(
    `pre-commit:
  parallel: true
  commands:
    js: {glob: "*.{js,ts,jsx,tsx}", run: "yarn eslint {staged_files}"}
    css: {glob: "*.css", run: "yarn stylelint --fix {staged_files}", stage_fixed: true}
    ruby: {glob: "*.rb", run: "rubocop --force-exclusion {staged_files}"}`,
    'commit!rubocop commit docs',
    { ordered: [] },
  ),
  priority: yml(
    `pre-commit:
  piped: true
  commands:
    a-types: {run: tsc}
    lint: {priority: 2, run: "eslint {staged_files}", glob: "*.ts"}
    z-format: {priority: 1, run: "prettier --write {staged_files}", glob: "*.ts", stage_fixed: true}`,
    'commit one!eslint',
  ),
  'names that start with numbers and capitals': yml(
    `pre-commit:
  commands:
    10_last: {run: check ten}
    2_first: {run: check two}
    apple: {run: check apple}
    Zebra: {run: check Zebra}
    b10: {run: check b10}
    b9: {run: check b9}`,
    'one',
  ),
  'skip during a merge or a rebase': yml(
    `pre-commit:
  skip: [merge, rebase]
  commands:
    lint: {run: "eslint {staged_files}"}
commit-msg:
  commands:
    message: {skip: merge, run: "commitlint --edit {1}"}`,
    'one merge rebase',
  ),
  'skip on a merge commit, and only in a merge': yml(
    `pre-commit:
  commands:
    lint: {skip: [merge-commit], run: eslint}
    conflicts: {only: [merge, rebase], run: check conflicts}`,
    'merge one rebase',
  ),
  'skip and only by branch': yml(
    `pre-commit:
  commands:
    main: {only: [{ref: main}], run: check main}
    others: {skip: [{ref: main}], run: check others}
    features: {only: [{ref: "feature/*"}, {ref: "fix/*"}], run: check features}`,
    'one branch',
  ),
  "a push's branch": yml(
    `pre-push:
  commands:
    test: {skip: [{ref: "feature/*"}], run: vitest}
    release: {only: [{ref: "{main,master}"}], run: build}
    always: {run: check}`,
    'one push branch push',
  ),
  'skip and only by a command': yml(
    `pre-commit:
  commands:
    absent: {skip: [{run: "! command -v no-such-tool"}], run: no-such-tool}
    present: {only: [{run: "test -f a.js && test -d src"}], run: check present}
    either: {only: [{ref: release}, {run: "true"}], skip: [{run: 'test "$CI" = true'}], run: check either}
    off: {skip: true, run: check off}
    on: {run: check on}`,
    'one',
  ),
  'file types': yml(
    `pre-commit:
  commands:
    text: {file_types: [text, not symlink], run: "cspell {staged_files}"}
    binary: {file_types: binary, run: "check {staged_files}"}
    programs: {file_types: [text, executable], run: "shellcheck {staged_files}"}
    plain: {file_types: [not executable], glob: "bin/*", run: "notify {staged_files}"}`,
    'commit',
  ),
  fail_text: yml(
    `pre-commit:
  commands:
    lint: {run: "eslint {staged_files}", fail_text: "The team says {1} isn't $fine, and says fix"}
    test: {run: "tsc; jest # both", fail_text: "The team says test"}`,
    'one!eslint one!jest one',
  ),
  'a monorepo with roots': yml(
    `pre-commit:
  commands:
    api: {root: api/, glob: "*.py", run: "ruff format {staged_files}", stage_fixed: true}
    types: {root: web/, run: tsc}
    web: {root: "web/", glob: "web/**/*.js", run: "eslint {staged_files}"}
commit-msg:
  commands:
    message: {root: web/, run: "commitlint; check"}`,
    'commit one',
  ),
  'globs that cross directories': yml(
    `pre-commit:
  jobs:
    - {glob: "src/*.js", run: "check one {staged_files}"}
    - {glob: "src/**/*.js", run: "check two {staged_files}"}
    - {glob: "**/*.js", run: "check three {staged_files}"}
    - {glob: "{a,b}.js", run: "check four {staged_files}"}
    - {glob: "{*.go,docs/**}", run: "check five {staged_files}"}
    - {glob: "web*", run: "check six {staged_files}"}
    - {glob: docs, run: "check seven {staged_files}"}`,
    'commit',
  ),
  'globs in another case, or with a space': yml(
    `pre-commit:
  jobs:
    - {glob: "*.md", run: "cspell {staged_files}"}
    - {glob: dockerfile, run: "check {staged_files}"}
    - {glob: "*.{yml, yaml}", run: "prettier {staged_files}"}`,
    'commit',
  ),
  'the doublestar matcher': yml(
    `glob_matcher: doublestar
pre-commit:
  jobs:
    - {glob: "*.js", run: "check top {staged_files}"}
    - {glob: "src/**/*.js", exclude: ["**/gen.js"], run: "check under {staged_files}"}`,
    'commit',
  ),
  'lists of globs and exclusions': yml(
    `pre-commit:
  exclude: ["web/**"]
  commands:
    lint: {glob: ["*.js", "*.ts"], exclude: ["src/gen.js", "*/deep/*", src], run: 'eslint "{staged_files}"'}`,
    'commit',
    { isSetOfFiles: true },
  ),
  'a piped group beside a parallel job': yml(
    `pre-commit:
  parallel: true
  jobs:
    - name: javascript
      glob: "*.ts"
      group:
        piped: true
        jobs:
          - {run: "prettier --write {staged_files}", stage_fixed: true}
          - run: eslint {staged_files}
          - run: tsc
    - run: gitleaks protect --staged`,
    'commit one!eslint',
    { ordered: ['prettier', 'eslint', 'tsc'] },
  ),
  'groups inside a pipe': yml(
    `pre-commit:
  piped: true
  jobs:
    - run: deps
    - env: {WHO: group}
      skip: [{ref: release}]
      group:
        jobs: [{run: eslint}, {run: tsc}]
    - group:
        parallel: true
        jobs: [{run: jest}, {run: cspell}]
    - run: notify`,
    'one!deps one!eslint one!jest one',
    { ordered: ['deps', 'eslint', 'tsc', 'notify'] },
  ),
  'scripts beside commands and jobs': yml(
    `pre-commit:
  scripts:
    "first.sh": {runner: bash}
  commands:
    lint: {run: eslint}
  jobs:
    - {script: second.sh}
commit-msg:
  scripts:
    "message.sh": {runner: sh}`,
    'one amend',
    {
      files: {
        '.lefthook/pre-commit/first.sh': 'check first\n',
        '.lefthook/pre-commit/second.sh': '#!/bin/sh\ncheck second\n',
        '.lefthook/commit-msg/message.sh': 'commitlint "$@"\n',
      },
    },
  ),
  'a local file': yml(
    `pre-commit:
  commands:
    format: {run: "prettier {staged_files}"}
    lint: {run: eslint, env: {WHO: team}}
    slow: {run: jest, tags: [heavy]}
    types: {run: tsc}
    zed: {run: cspell, skip: true}`,
    'one',
    {
      files: {
        'lefthook-local.yml': `pre-commit:
  exclude_tags: [heavy]
  commands:
    lint: {run: "{cmd} --quiet", env: {WHO: me}}
    mine: {run: notify}
    zed: {skip: false}`,
      },
    },
  ),
  'templates and anchors': yml(
    `templates: {exec: pnpm exec}
x-sources: &sources {glob: "*.ts"}
pre-commit:
  commands:
    lint: {<<: *sources, run: "{exec} eslint {lefthook_job_name} {staged_files}"}
    types: {<<: *sources, run: "{exec} tsc", timeout: 30s}`,
    'one docs',
  ),
  'variables and an rc file': yml(
    `rc: ./.lefthookrc
pre-commit:
  commands:
    own: {run: own-tool, root: src/}
    who: {run: check, env: {WHO: "$TEAM-\${TEAM} \\"b\\""}}`,
    'one',
    {
      files: { '.lefthookrc': 'export TEAM=a PATH="$ROOT/tools:$PATH"\n', 'tools/own-tool': '#!/bin/sh\ncheck own\n' },
    },
  ),
  "a push's files": yml(
    `pre-push:
  parallel: true
  commands:
    lint: {glob: "*.{js,ts}", run: "eslint {push_files}"}
    audit: {glob: "*.go", run: "go vet ./..."}
    spell: {files: "git diff --name-only HEAD @{push}", glob: "*.ts", run: "cspell {files}"}
    refs: {use_stdin: true, run: 'read ref rest; check "$ref" {1}'}`,
    'one push!eslint push',
    { ordered: [] },
  ),
  'messages and checkouts': yml(
    `prepare-commit-msg:
  commands:
    ticket: {run: "check {0}"}
commit-msg:
  commands:
    lint: {run: 'npx --no -- commitlint --edit "{1}"'}
post-commit:
  commands:
    tell: {run: notify}
post-checkout:
  commands:
    install: {run: "deps {3}"}`,
    'one!commitlint one checkout',
  ),
  'jobs without files, on a deletion and an amend': yml(
    `pre-commit:
  commands:
    any: {run: jest}
    lint: {glob: "*.js", run: "eslint {staged_files}"}
    types: {glob: "*.js", run: tsc}`,
    'deletion amend docs',
  ),
  'Go, which stages by itself': yml(
    `pre-commit:
  commands:
    fmt: {glob: "*.go", run: "gofmt -w {staged_files} && git add {staged_files}"}
    lint: {glob: "*.go", run: "golangci-lint run --new-from-rev HEAD"}
    vet:
      run: |
        go vet ./...
        go test ./...`,
    'commit one!go',
  ),
  'a formatter whose fixes are not staged': yml(
    `pre-commit:
  commands:
    format: {glob: "*.ts", run: "prettier --write {staged_files}"}
    lint: {glob: "*.ts", run: "eslint {staged_files}"}
    styles: {glob: "*.css", run: "stylelint --fix {staged_files}", stage_fixed: true}`,
    'commit one',
  ),
  'quiet output': yml(
    `output: [summary, failure]
min_version: 1.5.0
assert_lefthook_installed: true
pre-commit:
  follow: true
  commands:
    lint: {run: cargo clippy -- -D warnings}`,
    'one',
  ),
  'all files': yml(
    `pre-commit:
  commands:
    lint: {glob: "*.{rb,go}", exclude: ["api/*"], run: "rubocop {all_files}"}
    none: {glob: "*.java", run: "check {all_files}"}
    staged: {files: git diff --name-only --cached, glob: "*.ts", run: "eslint {files}"}`,
    'one',
  ),
  'a call of lint-staged': yml(
    `pre-commit:
  commands:
    staged: {run: npx lint-staged, skip: [merge]}
    types: {run: tsc}`,
    'commit merge',
    { files: { '.lintstagedrc': { '*.ts': ['prettier --write', 'eslint'] } } },
  ),
  'TOML, with the npm package': {
    files: {
      'package.json': { devDependencies: { lefthook: '*' } },
      'lefthook.toml': '[pre-commit.commands.lint]\nglob = "*.ts"\nrun = "eslint {staged_files}"\n',
    },
    moves: 'one',
  },
  'JSON under .config': {
    files: { '.config/lefthook.json': { 'pre-commit': { jobs: [{ run: 'mypy {staged_files}', glob: '*.py' }] } } },
    moves: 'commit',
  },
  'a list of files from a command': yml(
    `pre-commit:
  commands:
    lint: {run: eslint}
pre-push:
  piped: true
  jobs:
    - run: build
    - {name: listed, files: "git ls-files api", run: "check {files}"}`,
    'one push!build push',
    { left: /^lefthook.yml: pre-push listed: its "files" command/ },
  ),
  'files inside a substitution, a loop and a here-document': yml(
    `pre-commit:
  jobs:
    - {glob: "*.go", run: 'test -n "$(gofmt -l {staged_files})"'}
    - glob: "src/*.js"
      run: |
        for file in {staged_files}; do
          check "$file" || { cat <<END
        check says \${file##*.}
        END
          exit 1; }
        done
commit-msg:
  jobs:
    - run: grep -q . "{1}" && commitlint --edit '{1}'`,
    'commit!check commit',
  ),
  'a formatter that adds its own files, then a look at what is left': yml(
    `pre-commit:
  jobs:
    - {glob: "**/*.{ts,md}", run: "prettier --write {staged_files} && git add {staged_files}"}
    - run: git diff --quiet || notify dirty`,
    'commit docs',
    { isWhole: true },
  ),
  'a staged formatter, then a look at what is left': yml(
    `pre-commit:
  jobs:
    - {glob: "*.ts", run: "prettier --write {staged_files}", stage_fixed: true}
    - run: git diff --quiet || notify dirty`,
    'one',
  ),
  'doublestar globs under a root': yml(
    `glob_matcher: doublestar
pre-commit:
  commands:
    web: {root: web/, glob: "**/*.{js,ts}", run: "eslint --fix {staged_files}", stage_fixed: true}
    api: {root: api, glob: "**/*.go", run: "if command -v go >/dev/null; then go vet; fi"}`,
    'commit one',
  ),
  'a root that lefthook never matches': yml(
    'pre-commit: {commands: {a: {run: check}, api: {root: ./api, run: go vet}}}',
    'commit',
    { left: /never runs it/ },
  ),
  'a byte order mark, CRLF and anchors': yml(
    `\uFEFF---
templates: {run: npx}
pre-commit:
  commands:
    a: &shared
      glob: "*.ts" # Sources
      run: |
        {run} eslint \\
          {staged_files}
    b: {<<: *shared, run: "cspell {staged_files}"}
`.replaceAll('\n', '\r\n'),
    'one docs',
  ),
  extends: yml('extends: [more.yml]\npre-commit: {commands: {a: {run: check}}}', 'one', {
    files: { 'more.yml': 'pre-commit: {commands: {a: {run: eslint}}}' },
    left: /"extends"/,
  }),
};
