import type { DraftHook } from '../draft/draft.ts';
import { canRun } from './programs.ts';
import { findDirectories, type Project } from './project.ts';
import { formatter, inDirectories, keepOutermost, projectCheck } from './roles.ts';

export function detectRustHooks(project: Project): DraftHook[] {
  const crates = keepOutermost(findDirectories(project, /^Cargo\.toml$/));
  if (crates.length === 0) return [];
  const place = { ...inDirectories(crates), files: ['*.rs'] };
  const has = (...subcommand: string[]): boolean => canRun(project, 'cargo', ...subcommand, '--version');
  const check = has('clippy') ? 'clippy' : 'check';
  return [
    { name: 'rustfmt', ...formatter, ...place, run: 'cargo fmt --all', missing: has('fmt') ? undefined : 'rustfmt' },
    {
      name: `cargo-${check}`,
      ...projectCheck,
      ...place,
      run: `cargo ${check} --workspace --all-targets --quiet`,
      missing: has() ? undefined : 'cargo',
    },
  ];
}

export function detectGoHooks(project: Project): DraftHook[] {
  const modules = findDirectories(project, /^go\.mod$/);
  if (modules.length === 0) return [];
  const shared = { files: ['*.go'], missing: canRun(project, 'go', 'version') ? undefined : 'go' };
  return [
    { name: 'gofmt', ...formatter, ...shared, exclude: ['vendor', 'testdata'], run: 'gofmt -w {files}' },
    { name: 'go-vet', ...projectCheck, ...shared, ...inDirectories(modules), run: 'go vet ./...' },
  ];
}
