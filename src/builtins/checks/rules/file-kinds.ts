// The checks of what kind of file something is: large, a symlink or an executable.
import { existsSync, readlinkSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { KiB } from '../../../system/limits.ts';
import type { Check } from '../check.ts';

// Lockfiles belong in the repository, whatever their size.
const lockfiles = /(?:\.lockb?|[-.]lock\.(?:json|yaml)|(?:^|\/)(?:npm-shrinkwrap\.json|go\.sum))$/;

export const largeFiles: Check = ({ options, repository }) => ({
  findProblems({ stats }) {
    const size = Math.floor(stats.size / KiB);
    if (size <= Number(options.maxKB)) return [];
    return [{ message: `is ${size} KiB, and the limit is ${options.maxKB}. Ignore it, or track it with Git LFS` }];
  },
  excuses: (path, { filter }) => filter === 'lfs' || lockfiles.test(path) || !repository.isNew(path),
});

export const brokenSymlinks: Check = ({ repository }) => ({
  findProblems({ path, stats, location }) {
    if (!stats.isSymbolicLink()) return [];
    const target = readlinkSync(location);
    // The system resolves `..`, which may follow another link.
    const isThere = existsSync(isAbsolute(target) ? target : `${repository.root}/${dirname(path)}/${target}`);
    return isThere ? [] : [{ message: `points to ${target}, which does not exist` }];
  },
});

export const shebangs: Check = ({ options, repository }) => ({
  findProblems({ path, stats, readText }) {
    const text = readText();
    if (text === undefined) return [];
    const recorded = repository.readRecordedMode(path);
    if (recorded === 'unknown') return [];
    const isExecutable = recorded ? recorded === 'executable' : (stats.mode & 0o100) !== 0;
    // Rust's `#![…]` is an attribute, not a shebang.
    const hasShebang = /^#!(?!\[)/.test(text);
    if (isExecutable === hasShebang || (hasShebang && !options.executable)) return [];
    const chmod = recorded ? 'git add --chmod=' : 'chmod ';
    if (hasShebang) return [{ line: 1, message: `has a #! line, but is not executable. Run \`${chmod}+x\` on it` }];
    const message = text.startsWith('\xEF\xBB\xBF#!')
      ? 'has a byte order mark before its #!, so it cannot be run. Save it without one'
      : `is executable, but has no #! line. Add one, or run \`${chmod}-x\` on it`;
    return [{ line: 1, message }];
  },
  excuses: (_, { binary }) => binary === 'set',
});
