/** The types that a file has by its content and mode. */
export const fileKinds = ['text', 'binary', 'executable', 'symlink'] as const;

/** For each language: its extensions, its whole file names, and after `#!` its interpreters, without their versions. */
export const languages: Record<string, string> = {
  c: '.c .h',
  cpp: '.cc .cpp .cxx .hh .hpp .hxx .h',
  csharp: '.cs',
  css: '.css',
  dockerfile: '.dockerfile dockerfile containerfile',
  go: '.go',
  html: '.html .htm',
  java: '.java',
  javascript: '.js .jsx .mjs .cjs #!node #!nodejs',
  json: '.json',
  kotlin: '.kt .kts',
  lua: '.lua #!lua',
  markdown: '.md .markdown',
  perl: '.pl .pm #!perl',
  php: '.php #!php',
  python: '.py .pyi .pyw #!python #!pypy #!uv',
  ruby: '.rb .rake .gemspec gemfile rakefile #!ruby',
  rust: '.rs',
  shell: '.sh .bash .ksh .bats #!sh #!bash #!dash #!ash #!ksh #!bats',
  sql: '.sql',
  swift: '.swift',
  terraform: '.tf .tfvars',
  toml: '.toml',
  typescript: '.ts .tsx .mts .cts #!tsx #!ts-node',
  xml: '.xml',
  yaml: '.yaml .yml',
  zsh: '.zsh #!zsh',
};
