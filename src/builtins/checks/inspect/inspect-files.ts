// One pass over the files of several checks.
import type { ConfiguredHook } from '../../../config/config.ts';
import { locateOnDisk } from '../../../git/changes/file-names.ts';
import { errorCode } from '../../../system/errors.ts';
import { takePendingSignals } from '../../../system/process/interruption.ts';
import { type Problem, type Rule, TooLarge } from '../check.ts';
import { createFileOpener } from './checked-file.ts';
import type { Repository } from './repository.ts';

/** What all the checks of an event have found. */
export interface Scan {
  inspections: Map<ConfiguredHook, Inspection>;
  source: Source;
}

/** One check's files, and what is known of them. */
export interface Inspection {
  rule: Rule;
  paths: readonly string[];
  problems: Map<string, Problem[]>;
  /** The files that were too large, each with its limit. */
  skipped: Map<string, string>;
}

export interface Source {
  repository: Repository;
  /** Where a file's content is, if not in the worktree. */
  copies?: ReadonlyMap<string, string>;
  /** An agent may edit a file that git ignores, which is no business of a check's. */
  skipsIgnored: boolean;
  signal?: AbortSignal;
}

const problemsKept = 20;
const filesBetweenSignals = 1000;

/** Reads each file once, and records its problems in each inspection that has it. `only` limits it to some files. */
export async function inspectFiles(
  inspections: readonly Inspection[],
  source: Source,
  only?: readonly string[],
): Promise<void> {
  const { repository, copies, signal } = source;
  // A bit for each inspection that has the file. There are at most eleven for the user, and as many for the repository.
  const wanted = new Map(only?.map((path) => [path, 0]));
  for (const [index, { paths, problems, skipped }] of inspections.entries()) {
    for (const path of paths) if (!only || wanted.has(path)) wanted.set(path, (wanted.get(path) ?? 0) | (1 << index));
    for (const path of only ?? []) if (!problems.delete(path)) skipped.delete(path);
  }
  const open = createFileOpener();
  const faulty = new Set<string>();
  let count = 0;
  for (const [path, bits] of wanted) {
    if (++count % filesBetweenSignals === 0) await takePendingSignals();
    if (signal?.aborted) return;
    const file = open(path, copies?.get(path) ?? locateOnDisk(repository.root, path));
    if (!file) continue;
    inspections.forEach(({ rule, problems, skipped }, index) => {
      if (!(bits & (1 << index))) return;
      let found: Problem[] = [];
      try {
        found = rule.findProblems(file);
      } catch (error) {
        if (error instanceof TooLarge) skipped.set(path, error.message);
        else if (errorCode(error) === 'EACCES') found = [{ message: 'cannot be read: permission denied' }];
        else if (errorCode(error) !== 'ENOENT') throw error;
      }
      if (found.length === 0) return;
      problems.set(path, found.slice(0, problemsKept));
      faulty.add(path);
    });
  }
  if (faulty.size > 0) dropExcused(inspections, source, [...faulty]);
}

function dropExcused(inspections: readonly Inspection[], { repository, skipsIgnored }: Source, paths: string[]): void {
  const ignored = new Set(skipsIgnored ? repository.listIgnored(paths) : []);
  const attributes = repository.readAttributes(paths);
  for (const { rule, problems } of inspections) {
    for (const path of paths.filter((each) => problems.has(each))) {
      if (ignored.has(path) || rule.excuses?.(path, attributes.get(path) ?? {})) problems.delete(path);
    }
  }
}
