// What a tool call's input says that it will do to files.
import { resolve } from 'node:path';
import type { ProviderCall } from '../../../providers/provider.ts';
import { analyzeCall } from '../../../shell/effects/analyze-script.ts';
import type { FileEffect, Step } from '../../../shell/effects/step.ts';
import { pathExists } from '../../../system/files.ts';

/** Paths are absolute. */
export interface CallPlan {
  written: string[];
  /** Deleted or moved away. A symlink among these is the link itself. */
  removed: string[];
  /** The existing paths whose content it takes elsewhere. */
  moved: string[];
  /** Where its programs run. */
  directories: string[];
  isBackground?: boolean;
  /** It brings back content that someone else may have written, or moves more than `moved` lists. */
  carries?: boolean;
}

// Each named file is read twice while the agent waits. Any more are still known by the command's window.
const namedFileLimit = 100;

export function planCall(call: ProviderCall): CallPlan {
  const { cwd, paths, tool } = call;
  if (tool?.class === 'edit') {
    const written = paths.map((path) => resolve(cwd, path));
    const moved = written.length > 1 && movesByPatch(tool.input) ? written.filter((path) => pathExists(path)) : [];
    return { written, removed: [], moved, directories: [] };
  }
  const { steps } = analyzeCall(call);
  const effects = steps.flatMap((step) => step.effects);
  const listPaths = (...kinds: FileEffect['kind'][]): string[] =>
    effects.flatMap(({ kind, path }) => (path && kinds.includes(kind) ? path : [])).slice(0, namedFileLimit);
  return {
    written: listPaths('overwrite', 'edit'),
    removed: listPaths('delete', 'move'),
    moved: listPaths('move').filter((path) => pathExists(path)),
    directories: steps.flatMap(listDirectories),
    isBackground: steps.some(({ isBackground }) => isBackground),
    carries: listPaths('move').length === namedFileLimit || steps.some(restoresSavedWork),
  };
}

/** Where a program starts, and where `-C` sends it, as that does git, make and several package managers. */
function listDirectories({ cwd, args }: Step): string[] {
  return cwd ? [cwd, ...args.filter((_, index) => args[index - 1] === '-C').map((path) => resolve(cwd, path))] : [];
}

function restoresSavedWork({ program, args }: Step): boolean {
  const onlySaves = (index: number): boolean => /^(push$|save$|list$|show$|drop$|-|$)/.test(args[index + 1] ?? '');
  const isSubcommand = (index: number): boolean => index === 0 || args[index - 2] === '-C';
  if (program === 'git')
    return args.some((arg, index) => /^stash(@|$)/.test(arg) && !(isSubcommand(index) && onlySaves(index)));
  return program === 'agenthooks' && args.includes('restore');
}

function movesByPatch(input: unknown): boolean {
  return JSON.stringify(input).includes('\\n*** Move to: ');
}
