// The rows of the built-in checks. Their code is behind `import()`.
import type { Builtin, BuiltinTable } from '../../config/builtin.ts';
import type { HookSettings } from '../../config/config.ts';
import { compileNameGlobs } from '../tools/name-globs.ts';

export const checks: BuiltinTable = Object.fromEntries([
  // Each of the three can leave work for the next, so they keep this order wherever `use` names them.
  row('trailing-whitespace', 'Removes white space from the ends of lines', { fix: true }),
  row('end-of-file', 'Ends a file with one newline', { fix: true, waitFor: ['trailing-whitespace'] }),
  row('line-endings', 'Gives a file with mixed line endings its commonest one', {
    fix: true,
    waitFor: ['trailing-whitespace', 'end-of-file'],
  }),
  row('merge-conflict', 'Refuses conflict markers'),
  row(
    'large-files',
    'Refuses a large new file',
    {},
    { maxKB: { type: 'number', default: 500, description: 'The limit, in KiB' } },
  ),
  row('case-conflict', 'Refuses paths that differ only in case'),
  row(
    'valid-json',
    'Refuses JSON that does not parse',
    { files: compileNameGlobs(['*.{json,jsonc}']) },
    { comments: { type: 'globs', description: 'More files that may have comments and trailing commas' } },
  ),
  row('valid-yaml', 'Refuses YAML that does not parse', { files: compileNameGlobs(['*.{yaml,yml}']) }),
  row('valid-toml', 'Refuses TOML that does not parse', { files: compileNameGlobs(['*.toml']) }),
  row('broken-symlinks', 'Refuses a symlink that points to nothing'),
  row(
    'shebangs',
    'Refuses an executable with no `#!` line, and the reverse',
    {},
    { executable: { type: 'boolean', default: true, description: 'A file with `#!` must be executable' } },
  ),
  [
    'conventional-commit',
    {
      summary: 'Requires a subject such as `fix(parser): handle tabs`',
      settings: { on: ['commit-msg'], guard: 'conventional-commit' },
      options: {
        types: {
          type: 'words',
          default: ['build', 'chore', 'ci', 'docs', 'feat', 'fix', 'perf', 'refactor', 'revert', 'style', 'test'],
          description: 'The types',
        },
      },
    },
  ],
]);

function row(
  name: string,
  summary: string,
  settings: HookSettings = {},
  options: Builtin['options'] = {},
): [string, Builtin] {
  return [name, { summary, settings: { on: ['post-edit', 'pre-commit'], check: name, ...settings }, options }];
}
