// An agent loads a project's instruction files with no tool call, so a link or an import in one passes every guard.
import { existsSync, globSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { listProjectFolders } from '../../providers/contracts/dispatch.ts';
import { readRegularFile } from '../../providers/shared/mcp-files.ts';
import { resolveRealPath } from '../../system/files.ts';
import { displayPath } from '../../system/paths.ts';
import type { AgentDefinition } from '../plan/find-agent.ts';
import type { DispatchRequest } from '../types.ts';

const commonNames = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'];

/** A read-only agent is kept from loading them where that can be done. This sentence has it read them with its tools. */
export function pointToInstructions(directory: string): string[] {
  const paths = listProjectFolders(directory)
    .flatMap((folder) => commonNames.map((name) => join(folder, name)))
    .filter((path) => existsSync(path))
    .map((path) => JSON.stringify(path));
  return paths.length > 0 ? [`Read the project's conventions first, in ${paths.join(', ')}.`] : [];
}

/** Where it cannot be done, throws if one of them leads to a file that a guard keeps from agents. */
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
  // It grows as it is walked, and gives each file's first instruction file.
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
