import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { absentMode } from '../../git/changes/changes.ts';
import { git } from '../../git/run-git.ts';
import { MiB } from '../../system/limits.ts';
import { makePrivateDirectory } from '../../system/paths.ts';
import { runsPath } from '../plan/run-directories.ts';
import { type ChosenEntry, decodePath, parseEntries } from './choose-files.ts';
import type { Span } from './spans.ts';

export interface FilePatch {
  path: string;
  /** Missing if the diff grew too long to read before it came to this file. */
  text?: string;
}

const maxBytes = 64 * MiB;

/**
 * The patch of each wanted file that is not omitted. The others are put back to the base's state in an index of our own.
 * Pathspecs would not do: they must fit a command line, and one that names a file also takes in the directory that
 * replaced it.
 */
export function readPatches(
  root: string,
  { base, tip }: Span,
  entries: readonly ChosenEntry[],
  isWanted: (path: string) => boolean,
): FilePatch[] {
  const directory = mkdtempSync(join(makePrivateDirectory(runsPath()), 'index-'));
  try {
    const options = { cwd: root, env: { ...process.env, GIT_INDEX_FILE: join(directory, 'index') } };
    const settings = ['hooksPath=/dev/null', 'fsmonitor=false', 'splitIndex=false', 'quotePath=false'];
    const plain = settings.flatMap((setting) => ['-c', `core.${setting}`]);
    const input = Buffer.from(entries.flatMap((entry) => listUndoings(entry, isWanted)).join(''), 'latin1');
    git([...plain, 'read-tree', tip], options);
    git([...plain, 'update-index', '-z', '--index-info'], { ...options, input });
    const diff = [...plain, '-c', 'diff.suppressBlankEmpty=false', 'diff-index', '--cached', '-M'];
    const shown = parseEntries(git([...diff, '-z', base, '--'], options));
    const output = git([...diff, '--patch', '--text', base, '--'], { ...options, maxBytes });
    const text = output.toString().replaceAll('\0', '\uFFFD');
    const sections = text.split(/(?<=\n)(?=diff --git )/).slice(0, output.length > maxBytes ? -1 : undefined);
    // The patches come in the order of the list. A change of type has two: a deletion and a creation.
    return shown.map(({ path, status }) => ({
      path,
      text: sections.splice(0, status === 'T' ? 2 : 1).join('') || undefined,
    }));
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

/** The input of `git update-index --index-info` that takes the hidden sides of a change back. */
function listUndoings(entry: ChosenEntry, isWanted: (path: string) => boolean): string[] {
  const { before, status, source, rawPath, omission } = entry;
  const absent = `${absentMode} ${before.slice(absentMode.length + 1)}`;
  const sides = [
    ...(status === 'C' ? [] : [{ name: source, state: before }]),
    ...(rawPath === source ? [] : [{ name: rawPath, state: absent }]),
  ];
  return sides
    .filter(({ name }) => omission || !isWanted(decodePath(name)))
    .map(({ name, state }) => `${state}\t${name}\0`);
}
