import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { absentMode, emptyTree } from '../../git/changes/changes.ts';
import { git, tryGit } from '../../git/run-git.ts';
import { makePrivateDirectory } from '../../system/paths.ts';
import { runsPath } from '../plan/run-directories.ts';

/** Which files a diff shows. Both functions take a path from the root of the worktree. */
export interface DiffFilter {
  isWanted(path: string): boolean;
  /** Whether a file's content must not show, even under another name. */
  isWithheld(path: string): boolean;
}

export interface CommitDiff {
  /** The commit's header, a summary and the patch. It may end anywhere past `maxBytes`. */
  text: Buffer;
  isPartial: boolean;
}

/** One changed file. Its paths are Latin-1, so that any bytes go back to git as they came. */
interface DiffEntry {
  /** The parent's mode and id for `source`. */
  before: string;
  status: string;
  source: string;
  /** Differs from `source` for a rename or a copy. */
  path: string;
}

/**
 * What a commit changes against its first parent, without the files that the filter hides. Those are put back to the
 * parent's state in an index of our own. Pathspecs would not do: they must fit a command line, and one that names a
 * file also takes in the directory that replaced it.
 */
export function readCommitDiff(root: string, commit: string, filter: DiffFilter, maxBytes: number): CommitDiff {
  const parent = tryGit(['rev-parse', '--quiet', '--verify', `${commit}^`], { cwd: root });
  const base = parent.ok ? parent.stdout.toString().trim() : emptyTree(root);
  const changes = parseChanges(git(['diff-tree', '-r', '-z', '-C', '-l0', base, commit, '--'], { cwd: root }));
  const undoings = changes.flatMap((change) => listUndoings(change, filter));
  const directory = mkdtempSync(join(makePrivateDirectory(runsPath()), 'index-'));
  try {
    const options = { cwd: root, env: { ...process.env, GIT_INDEX_FILE: join(directory, 'index') } };
    const settings = ['hooksPath=/dev/null', 'fsmonitor=false', 'splitIndex=false', 'quotePath=false'];
    const plain = settings.flatMap((setting) => ['-c', `core.${setting}`]);
    git([...plain, 'read-tree', commit], options);
    git([...plain, 'update-index', '-z', '--index-info'], {
      ...options,
      input: Buffer.from(undoings.join(''), 'latin1'),
    });
    const header = git(['show', '-s', '--no-color', '--no-show-signature', '--format=fuller', commit, '--'], options);
    const layout = ['-M', '--stat=120', '--stat-count=200', '--patch'];
    const patch = git([...plain, 'diff-index', '--cached', ...layout, base, '--'], { ...options, maxBytes });
    return { text: Buffer.concat([header, Buffer.from('\n'), patch]), isPartial: undoings.length > 0 };
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

function parseChanges(output: Buffer): DiffEntry[] {
  const fields = output.toString('latin1').split('\0').slice(0, -1).values();
  const changes: DiffEntry[] = [];
  for (const record of fields) {
    const [mode, , id, , [status = ''] = ''] = record.slice(1).split(' ');
    const source = fields.next().value ?? '';
    const path = 'RC'.includes(status) ? (fields.next().value ?? '') : source;
    changes.push({ before: `${mode} ${id}`, status, source, path });
  }
  return changes;
}

/** The input of `git update-index --index-info` that takes the hidden sides of a change back. */
function listUndoings({ before, status, source, path }: DiffEntry, { isWanted, isWithheld }: DiffFilter): string[] {
  const decode = (name: string): string => Buffer.from(name, 'latin1').toString();
  const isSecret = [...new Set([source, path])].map(decode).some(isWithheld);
  const absent = `${absentMode} ${before.slice(absentMode.length + 1)}`;
  const sides = [
    ...(status === 'C' ? [] : [{ name: source, entry: before }]),
    ...(path === source ? [] : [{ name: path, entry: absent }]),
  ];
  return sides
    .filter(({ name }) => isSecret || !isWanted(decode(name)))
    .map(({ name, entry }) => `${entry}\t${name}\0`);
}
