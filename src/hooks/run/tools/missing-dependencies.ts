import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { ActionResult } from '../context.ts';
import { listBorrowed, listUpwards, packageBin, type ToolSite, virtualEnvironments } from './project-tools.ts';

export const commandNotFound = 'exit 127, command not found';

// How shells, package managers, Node, TypeScript and Python say that a program or a package is not there.
const complaint =
  /: not found|command .*not found|cannot find (module|package|type definition)|could(n't| not) (find|resolve)|no module named|missing packages/i;

const installCommands = {
  'pnpm-lock.yaml': 'pnpm install',
  'yarn.lock': 'yarn install',
  'bun.lock': 'bun install',
  'bun.lockb': 'bun install',
  'package-lock.json': 'npm ci',
  'uv.lock': 'uv sync',
  'poetry.lock': 'poetry install',
};

/** Adds what to do to the output of a run that looks as if it failed for want of the project's dependencies. */
export function explainMissingDependencies(result: ActionResult, site: ToolSite): ActionResult {
  const { status, cause, output } = result;
  if (status === 'passed' || status === 'cancelled' || site.hook.layer === 'user') return result;
  const isNotFound = cause === commandNotFound;
  if (!isNotFound && !complaint.test(output)) return result;
  const { root, mainRoot } = site.workspace;
  const isNewWorktree = root !== mainRoot && findAbove(site, [packageBin, ...virtualEnvironments]).length === 0;
  if (!(isNotFound && isNewWorktree) && listBorrowed(site).length === 0 && !lacksPackages(site)) return result;
  const advice = `This worktree's dependencies seem not to be installed. ${suggestInstalling(site)}, then try again.`;
  return { ...result, output: `${output.trimEnd()}\n${advice}\n`.trimStart(), lacksDependencies: true };
}

/** A package.json names dependencies, and nothing has installed any. */
export function lacksPackages(site: ToolSite): boolean {
  return (
    findAbove(site, [packageBin, '.pnp.cjs']).length === 0 &&
    findAbove(site, ['package.json']).some((path) =>
      /"(devD|d)ependencies"\s*:\s*\{\s*"/.test(readFileSync(path, 'utf8')),
    )
  );
}

export function suggestInstalling(site: ToolSite): string {
  const { root, standsFor = root } = site.workspace;
  const commands = Object.entries(installCommands).flatMap(([lockfile, command]) => {
    const [nearest] = findAbove(site, [lockfile]);
    return nearest ? `\`${command}\` in ${join(standsFor, relative(root, dirname(nearest)))}` : [];
  });
  return commands.length > 0 ? `Run ${commands.join(', or ')}` : `Install them in ${standsFor}`;
}

function findAbove({ workspace, directory }: ToolSite, names: readonly string[]): string[] {
  return listUpwards(directory, names)
    .map((path) => join(workspace.root, path))
    .filter((path) => existsSync(path));
}
