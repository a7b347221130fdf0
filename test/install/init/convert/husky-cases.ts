// Set-ups in the shapes that public projects use. `compare.ts` explains the keys; `left` is why a part stays behind.
const oldPreamble = '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n\n';
const staged = (call, tasks, moves, { files = {}, scripts, ...rest } = {}) => ({
  files: { '.husky/pre-commit': `${call}\n`, 'package.json': { scripts, 'lint-staged': tasks }, ...files },
  moves,
  ...rest,
});

export const huskyCases = {
  'a list of tasks, which stops at a failure': staged(
    'npx lint-staged',
    { '*.{js,ts}': ['eslint', 'prettier --write', 'jest --findRelatedTests'], '*.md': 'cspell' },
    'commit one!eslint docs',
    { ordered: ['eslint', 'prettier', 'jest'] },
  ),
  'the scripts of husky 8': {
    files: {
      '.husky/pre-commit': `${oldPreamble}npm test\n`,
      '.husky/commit-msg': `${oldPreamble}npx --no -- commitlint --edit \${1}\n`,
      'package.json': { scripts: { prepare: 'husky install', test: 'jest' } },
    },
    moves: 'one!jest one!commitlint one amend',
  },
  'lines around lint-staged': staged(
    'set -e\n# Secrets first\ngitleaks protect\npnpm exec lint-staged\npnpm run types\njest',
    { '*.ts': 'prettier --write' },
    'one!gitleaks one!prettier one!tsc one',
    { scripts: { types: 'tsc --noEmit' } },
  ),
  'pnpm -s dlx, verbose': staged('pnpm -s dlx lint-staged --verbose', { '*.ts': 'eslint --fix' }, 'commit'),
  'a package script, and an old git add': staged(
    'npm run -s precommit && tsc',
    { '*.ts': ['prettier --write', 'git add'] },
    'one',
    { scripts: { precommit: 'lint-staged' } },
  ),
  'a lone config in a subdirectory': staged('npx lint-staged', undefined, 'commit', {
    files: {
      'web/.lintstagedrc.json': {
        'web/src/*.js': 'eslint',
        '*.ts': 'prettier --write',
        'src/*.js': 'check',
        '**/*.js': 'cspell',
      },
    },
    ordered: [],
  }),
  'a config for each package': staged('yarn lint-staged', { '*.{js,py}': 'prettier --write' }, 'commit', {
    files: {
      'web/.lintstagedrc.yaml': '"src/*.js": eslint --fix\n"*.ts": check\n',
      'api/package.json': { 'lint-staged': { '*.go': 'gofmt -w' } },
    },
    ordered: [],
  }),
  'odd globs, one after another': staged(
    'npx lint-staged --concurrent false',
    {
      docs: 'check directory',
      '*.{yml, yaml}': 'check space',
      '*.{css}': 'check one',
      '!(*.js|*.ts)': 'check others',
      '!*.{js,ts}': 'check not',
      './src/**/*.js': 'check under',
      'src/*.(js|ts)': 'check group',
      Dockerfile: 'check name',
    },
    'commit!check commit',
  ),
  "a task's words": staged(
    'lint-staged',
    { '*.ts': [`check "a b" $HOME *.x && --c="d e" ''`, `bash -c 'tsc --noEmit'`] },
    'one',
  ),
  'a task that changes directory': staged(
    'npx --no-install lint-staged',
    { 'web/**/*.{js,ts}': ['pnpm --filter web exec eslint --fix', 'npm run spell --'] },
    'commit',
    { scripts: { spell: 'cspell --quiet' } },
  ),
  'tasks side by side in a list': staged(
    'npx lint-staged',
    { '*.ts': ['prettier --write', ['eslint', 'tsc'], 'notify'] },
    'one',
    { ordered: ['prettier', 'eslint', 'notify'] },
  ),
  'a module that exports an object': staged('npx lint-staged', undefined, 'commit', {
    files: {
      'lint-staged.config.mjs': `/** @type {import('lint-staged').Configuration} */
const config = {
  // Sources
  '**/*.{js,ts}': ["prettier --write", \`eslint\`,],
};

export default config;
`,
    },
  }),
  'a named config': staged('npx lint-staged --config .config/staged.json --relative', undefined, 'commit', {
    files: { '.config/staged.json': { 'src/*.ts': 'check' } },
  }),
  "a person's init.sh": staged('own-tool\nnpx lint-staged', { '*.ts': 'own-tool' }, 'one', {
    files: {
      '../../home/.config/husky/init.sh': 'export PATH="$HOME/own:$PATH" WHO=me\n',
      '../../home/own/own-tool': '#!/bin/sh\ncheck "$@"\n',
    },
  }),
  'a script that formats and stages': {
    files: {
      '.husky/pre-commit': `files=$(git diff --cached --name-only --diff-filter=ACMR -- '*.ts')
[ -z "$files" ] && exit 0
echo "$files" | xargs prettier --write
echo "$files" | xargs git add
`,
    },
    moves: 'commit one docs',
    isWhole: true,
  },
  'a script that formats and does not stage': {
    files: {
      '.husky/pre-commit': 'npm run format\n',
      'package.json': { scripts: { format: 'cd src && tidy --write' } },
      '../../bin/tidy': '#!/bin/sh\ncheck\nperl -pi -e s/ugly/neat/ a.ts\n',
    },
    moves: 'commit one',
  },
  'a push that reads its refs, and a shared file': {
    files: {
      '.husky/common.sh': 'refuse() { echo "husky says no"; exit 1; }\n',
      '.husky/pre-push': `. "$(dirname "$0")/common.sh"
while read -r from _ to _; do
  check "$1" "$from"
  [ "$to" != refs/heads/main ] || refuse
done
vitest run
`,
      '.husky/post-checkout': 'if [ "$3" = 1 ]; then deps; fi\n',
    },
    moves: 'one push checkout push',
  },
  'a config with functions': staged('npx lint-staged', undefined, 'commit!tsc commit one', {
    files: { 'lint-staged.config.cjs': `module.exports = { '*.ts': ['prettier --write', () => 'tsc --noEmit'] };` },
    left: /lint-staged still runs it: lint-staged.config.cjs is code/,
  }),
  'a call under a condition': staged('if [ -z "$CI" ]; then\n  cd web && npx lint-staged\nfi', undefined, 'commit', {
    files: { 'web/.lintstagedrc': '"*.ts": prettier --write' },
    left: /lint-staged still runs it/,
  }),
};
