// An agent loads a project's instruction files with no tool call, so a link or an import in one passes every guard.

import { existsSync, globSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { listProjectFolders } from '../../providers/shared/project-folders.ts';
import { readRegularFile, resolveRealPath } from '../../system/files.ts';
import { displayPath } from '../../system/paths.ts';
import type { AgentDefinition } from '../plan/find-agent.ts';
import type { DispatchRequest } from '../types.ts';

const commonNames = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'];

/**
 * A sentence that has a read-only agent read the instruction files with its tools, since it is kept from loading them.
 */
export function pointToInstructions(directory: string): string[] {
  const paths = listProjectFolders(directory)
    .flatMap((folder) => commonNames.map((name) => join(folder, name)))
    .filter((path) => existsSync(path))
    .map((path) => JSON.stringify(path));
  return paths.length > 0 ? [`Read the project's conventions first, in ${paths.join(', ')}.`] : [];
}

/** Throws if an instruction file that the agent loads regardless leads to a file that a guard keeps from agents. */
export function checkInstructions(
  { name, forcedInstructions }: AgentDefinition,
  { directory, findReadGuard }: DispatchRequest,
): void {
  if (!forcedInstructions) return;
  const cwd = listProjectFolders(directory).at(-1) ?? directory;
  const found = globSync(
    forcedInstructions.names.map((file) => `{**,**/.*/**}/${file}`),
    { cwd, exclude: ['**/node_modules', '.git'] },
  );
  // Each file to check, with the instruction file that first led to it. Imports are added while it is walked.
  const origins = new Map(found.map((path) => [join(cwd, path), join(cwd, path)]));
  for (const [path, origin] of origins) {
    const text = readRegularFile(path);
    if (text === undefined) continue;
    const guard = findReadGuard(path);
    if (guard) {
      throw new Error(
        `${name} would load ${displayPath(resolveRealPath(path))} through ${displayPath(origin)}, past the guard "${guard}". Remove that link or import, or use another agent.`,
      );
    }
    for (const [, target = ''] of forcedInstructions.hasImports ? text.matchAll(/(?<!\S)@(\S+)/g) : []) {
      const imported = resolve(dirname(path), target);
      if (!origins.has(imported)) origins.set(imported, origin);
    }
  }
}
