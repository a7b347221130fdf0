import { basename, join } from 'node:path';
import { listDirectory } from '../../../system/files.ts';
import type { Check } from '../check.ts';

/** Finds the files and folders that would be one on macOS or Windows. */
export const caseConflict: Check = ({ repository, paths }) => {
  const spellings = new Map<string, string>();
  const rivals = new Map<string, string>();
  const add = (path: string): void => {
    for (let name = path; name !== ''; name = parentOf(name)) {
      const folded = name.toLowerCase();
      const first = spellings.get(folded);
      if (first === name || rivals.has(name)) return;
      if (first === undefined) spellings.set(folded, name);
      else rivals.set(name, first).set(first, name);
    }
  };
  const isOnDisk = (name: string): boolean =>
    listDirectory(join(repository.root, parentOf(name))).includes(basename(name));
  for (const path of repository.listIndexed()) add(path);
  for (const path of paths) add(path);
  return {
    findProblems({ path }) {
      for (let name = path; name !== '' && rivals.size > 0; name = parentOf(name)) {
        const rival = rivals.get(name);
        if (rival === undefined) continue;
        // A file that git has yet to see may be the tracked one, renamed or typed in another case.
        if (!repository.isIndexed(path) && ![name, rival].every(isOnDisk)) continue;
        return [{ message: `${name === path ? '' : `its folder ${name} `}differs only in case from ${rival}` }];
      }
      return [];
    },
  };
};

function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}
