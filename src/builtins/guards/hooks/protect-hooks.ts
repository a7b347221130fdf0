import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Verdict } from '../../../protocol/verdict.ts';
import { analyzeCall } from '../../../shell/effects/analyze-script.ts';
import type { FileEffect, Step } from '../../../shell/effects/step.ts';
import { readArguments } from '../../../shell/read-arguments.ts';
import { hasFlag } from '../../../shell/read-option.ts';
import { pathExists, resolveRealPath } from '../../../system/files.ts';
import { nameFromRoot } from '../../../system/path-names.ts';
import { displayPath } from '../../../system/paths.ts';
import { type Guard, type GuardCall, readToolCall } from '../../guard.ts';
import { type HookFile, listHookFiles } from './hook-files.ts';
import { findSkip } from './skipped-hooks.ts';

type Change = Pick<FileEffect, 'kind' | 'below'> & { path: string };

export const protectHooks: Guard = (guardCall) => {
  const call = readToolCall(guardCall);
  const { steps, problem } = analyzeCall(call);
  const skip = steps.map(findSkip).find(Boolean);
  if (skip) {
    const reason = `${skip} would get around the project's hooks. Fix what they report, or ask the person to do this.`;
    return { decision: 'deny', reason };
  }
  const removal = steps.map(findRemoval).find(Boolean);
  if (removal) return ask(removal);
  const edited = call.tool?.class === 'edit' ? call.paths : [];
  const changed = findChangedFile(guardCall, [
    ...edited.map((path): Change => ({ kind: 'edit', path: resolve(call.cwd, path) })),
    ...steps.flatMap(({ effects }) => effects.filter(isChange)),
  ]);
  if (changed) return ask(`This changes ${changed.role}: ${displayPath(changed.path)}.`);
  return problem ? ask(problem) : {};
};

function ask(reason: string): Verdict {
  return { decision: 'ask', reason };
}

function findRemoval(step: Step): string | undefined {
  if (!/^(agenthooks|lefthook|pre-commit|prek|husky)$/.test(step.program)) return undefined;
  const { operands, flags } = readArguments(step);
  if (hasFlag({ flags }, '--help', '-h')) return undefined;
  if (step.program !== 'agenthooks')
    return operands[0] === 'uninstall' ? `This removes the git hooks of ${step.program}.` : undefined;
  return operands[0] === 'checkpoint' && operands[1] === 'drop' ? 'This deletes checkpoints for good.' : undefined;
}

function isChange(effect: FileEffect): effect is FileEffect & Change {
  return effect.path !== undefined && effect.kind !== 'read' && effect.kind !== 'load';
}

function findChangedFile({ workspace, covers }: GuardCall, changes: readonly Change[]): HookFile | undefined {
  if (changes.length === 0) return undefined;
  const { root } = workspace;
  // Resolve only the files that exist. Most do not, and resolving those would take longer than the rest of the call.
  const files = listHookFiles(workspace).map((file) =>
    existsSync(file.path) ? { ...file, path: resolveRealPath(file.path) } : file,
  );
  // A quicker `isInside` for normalized paths, since a glob can bring thousands of changes.
  const holds = (folder: string, path: string): boolean =>
    path.startsWith(folder) && (folder === '/' || (path[folder.length] ?? '/') === '/');
  const realFolders = new Map<string, string>();
  for (const change of changes) {
    const folder = dirname(change.path);
    if (!realFolders.has(folder)) realFolders.set(folder, resolveRealPath(folder));
    // Removing a symlink leaves its target alone.
    const isRemoval = change.kind === 'delete' || change.kind === 'move';
    const path = isRemoval
      ? join(realFolders.get(folder) ?? folder, basename(change.path))
      : resolveRealPath(change.path);
    const found = files.flatMap((file) => {
      const named = [path, change.path].find((each) => holds(file.path, each));
      if (named) return { ...file, path: named };
      // Whether a whole worktree may go is a question for protect-work.
      const holdsIt =
        (isRemoval || change.below !== undefined) &&
        holds(path, file.path) &&
        !holds(path, root) &&
        pathExists(file.path);
      return holdsIt && (change.below?.admits?.(file.path) ?? true) ? file : [];
    });
    const covered = found.find((file) => covers(nameFromRoot(root, file.path)));
    if (covered) return covered;
  }
  return undefined;
}
