// The tools that `use` can name. `init` lists them in this order, which is then the order in which fixers run.
import type { Dependencies, Tool } from './tool.ts';

const scripts = 'js,jsx,mjs,cjs,ts,tsx,mts,cts';
const python = ['*.{py,pyi}'];
const jsonBases = /"extends"\s*:\s*("[^"]*"|\[[^\]]*\])/;
// Import sorters take a module for the project's own if it has a file or folder of that name.
const pythonModules = /^(?!__pycache__)\w+\/$|\.pyi?$/;
const biomeFlags = '--no-errors-on-unmatched --files-ignore-unknown=true {files}';

const biomeNames = ['biome.json', 'biome.jsonc', '.biome.json', '.biome.jsonc'];
const biome: Dependencies = {
  scope: 'project',
  runtime: 'node',
  isLauncher: true,
  settings: [
    ...biomeNames,
    ...biomeNames.map((name) => `~/biome/${name}`),
    'package.json',
    '.editorconfig',
    '.gitignore',
    '.ignore',
    '.git/info/exclude',
  ],
  bases: jsonBases,
  ignored: /\.(grit|[cm]?[jt]sx?)$/,
  variables: /^BIOME_/,
};

const ruffNames = ['ruff.toml', '.ruff.toml', 'pyproject.toml'];
const ruff: Dependencies = {
  scope: 'project',
  runtime: 'native',
  settings: [...ruffNames, ...ruffNames.map((name) => `~/ruff/${name}`), '.gitignore', '.ignore'],
  bases: /\bextend\s*=\s*(.*)/,
  variables: /^RUFF_/,
};

// On a config that only refers to others, `--noEmit` would check nothing.
const typeCheck = `if grep -qs '"references"' tsconfig.json; then tsc --build; else tsc --noEmit`;

export const tools: Readonly<Record<string, Tool>> = {
  prettier: {
    summary: 'Formats with Prettier',
    role: 'formatter',
    program: 'prettier',
    run: 'prettier --write --ignore-unknown --no-error-on-unmatched-pattern {files}',
    // Restyled in its first commit, our config would no longer be approved.
    files: [`*.{${scripts},json,jsonc,css,scss,less,html,vue,md,yaml,yml}`, '!pnpm-lock.yaml', '!agenthooks.*'],
    found: { npm: 'prettier' },
    filesPerCore: 20,
    dependsOn: { scope: 'file', runtime: 'node' },
  },
  'biome-format': {
    summary: 'Formats with Biome',
    role: 'formatter',
    program: 'biome',
    run: `biome format --write ${biomeFlags}`,
    files: [`*.{${scripts},json,jsonc,css}`],
    found: { npm: '@biomejs/biome', yieldsTo: 'prettier' },
    dependsOn: { ...biome, scope: 'file' },
  },
  biome: {
    summary: 'Lints with Biome',
    role: 'linter',
    program: 'biome',
    run: `biome lint ${biomeFlags}`,
    files: [`*.{${scripts}}`],
    found: { npm: '@biomejs/biome' },
    dependsOn: biome,
  },
  eslint: {
    summary: 'Lints with ESLint',
    role: 'linter',
    program: 'eslint',
    run: 'eslint {files}',
    files: [`*.{${scripts}}`],
    found: { npm: 'eslint', marker: /^(eslint\.config\.|\.eslintrc)/, beside: 'each' },
    dependsOn: { scope: 'project', runtime: 'node' },
  },
  tsc: {
    summary: 'Checks types with TypeScript',
    role: 'projectCheck',
    program: 'tsc',
    run: `${typeCheck}; fi`,
    files: ['*.{ts,tsx,mts,cts}', 'tsconfig*.json'],
    found: { npm: 'typescript', marker: /^tsconfig\.json$/, beside: 'package' },
    dependsOn: {
      scope: 'project',
      runtime: 'node',
      isLauncher: true,
      settings: ['tsconfig.json', 'package.json'],
      bases: jsonBases,
      ignored: /\.([cm]?[jt]sx?|json)$/,
      listing: { run: `${typeCheck} --listFiles; fi`, lines: /^(\/.*\.(?:[cm]?[jt]sx?|json))\r?\n/gm },
    },
  },
  rustfmt: {
    summary: 'Formats with `cargo fmt`',
    role: 'formatter',
    program: 'rustfmt',
    run: 'cargo fmt --all',
    files: ['*.rs'],
    found: { marker: /^Cargo\.toml$/, beside: 'outermost', probe: ['cargo', 'fmt', '--version'] },
    dependsOn: {
      scope: 'project',
      runtime: 'native',
      settings: [
        'Cargo.toml',
        ...['', '~/', '~/rustfmt/'].flatMap((at) => [`${at}rustfmt.toml`, `${at}.rustfmt.toml`]),
      ],
      ignored: /\.rs$/,
      variables: /^RUSTFMT$/,
      listing: {
        run: 'cargo fmt --all -- --verbose',
        lines: /^(?:Formatting (\/.*)|Spent .*|Using rustfmt config .*)\n/gm,
      },
      programs: ['cargo', 'cargo-fmt'],
    },
  },
  clippy: {
    summary: 'Lints with `cargo clippy`',
    role: 'projectCheck',
    program: 'cargo-clippy',
    run: 'cargo clippy --workspace --all-targets --quiet',
    files: ['*.rs'],
    found: { marker: /^Cargo\.toml$/, beside: 'outermost', probe: ['cargo', 'clippy', '--version'] },
  },
  gofmt: {
    summary: 'Formats with gofmt',
    role: 'formatter',
    program: 'gofmt',
    run: 'gofmt -w {files}',
    files: ['*.go', '!vendor', '!testdata'],
    found: { marker: /^go\.mod$/, probe: ['go', 'version'] },
    dependsOn: { scope: 'file', runtime: 'native' },
  },
  'go-vet': {
    summary: 'Checks with `go vet`',
    role: 'projectCheck',
    program: 'go',
    run: 'go vet ./...',
    files: ['*.go'],
    found: { marker: /^go\.mod$/, beside: 'each', probe: ['go', 'version'] },
  },
  isort: {
    summary: 'Sorts imports with isort',
    role: 'formatter',
    program: 'isort',
    run: 'isort --filter-files {files}',
    files: python,
    found: { python: true },
    dependsOn: {
      scope: 'project',
      runtime: 'python',
      settings: ['.isort.cfg', 'pyproject.toml', 'setup.cfg', 'tox.ini', '.editorconfig'],
      sharesSettings: true,
      ignored: pythonModules,
    },
  },
  black: {
    summary: 'Formats with Black',
    role: 'formatter',
    program: 'black',
    run: 'black --quiet {files}',
    excludes: { settings: ['pyproject.toml'], syntax: 'rooted-regex', isNested: true },
    files: python,
    found: { python: true },
    dependsOn: { scope: 'file', runtime: 'python', settings: ['pyproject.toml', '~/black'], sharesSettings: true },
  },
  'ruff-format': {
    summary: 'Formats with Ruff',
    role: 'formatter',
    program: 'ruff',
    run: 'ruff format --force-exclude {files}',
    files: python,
    found: { python: true, yieldsTo: 'black' },
    dependsOn: { ...ruff, scope: 'file' },
  },
  ruff: {
    summary: 'Lints with Ruff',
    role: 'linter',
    program: 'ruff',
    // Its own cache misses a new module, which changes the order of imports.
    run: 'ruff check --force-exclude --no-cache {files}',
    files: python,
    found: { python: true },
    dependsOn: { ...ruff, ignored: pythonModules },
  },
  flake8: {
    summary: 'Lints with Flake8',
    role: 'linter',
    program: 'flake8',
    run: 'flake8 {files}',
    excludes: { settings: ['setup.cfg', 'tox.ini', '.flake8'], syntax: 'globs' },
    files: ['*.py'],
    found: { python: true },
    dependsOn: { scope: 'project', runtime: 'python', settings: ['.flake8', 'setup.cfg', 'tox.ini'] },
  },
  mypy: {
    summary: 'Checks types with mypy',
    role: 'projectCheck',
    program: 'mypy',
    run: 'mypy {files}',
    excludes: { settings: ['mypy.ini', '.mypy.ini', 'pyproject.toml', 'setup.cfg'], syntax: 'regex' },
    files: ['*.py'],
    found: { python: true },
  },
  shellcheck: {
    summary: 'Lints with ShellCheck',
    role: 'linter',
    program: 'shellcheck',
    // SC1071 is its refusal of a script for another shell, such as zsh.
    run: 'shellcheck --external-sources --exclude=SC1071 {files}',
    files: ['*.{sh,bash}'],
    found: { marker: /^\.?shellcheckrc$/ },
    filesPerCore: 4,
    dependsOn: {
      scope: 'file',
      runtime: 'native',
      settings: ['.shellcheckrc', 'shellcheckrc', '~/.shellcheckrc', '~/shellcheckrc', '.editorconfig'],
      variables: /^SHELLCHECK_/,
      opaque: /(^|[\s;&|({`])(source|\.)[ \t]/,
    },
  },
};
