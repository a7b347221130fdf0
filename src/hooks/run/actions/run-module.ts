import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ConfiguredHook } from '../../../config/config.ts';
import type { Workspace } from '../../../git/workspace.ts';
import { userConfigDirectory } from '../../../system/paths.ts';
import type { Selection } from '../../match/select-hooks.ts';
import type { ActionResult, RunContext } from '../context.ts';
import { applyVerdictText, runInTargets } from '../results/combine-results.ts';
import { createHookRunner } from './hook-process.ts';

/** The first argument of the process that hosts a module. */
export const moduleHostMode = '__module';

/** Runs a module in a process of its own, so that it cannot print into the reply, exit for us or outlast its timeout. */
export async function runModule(path: string, selection: Selection, context: RunContext): Promise<ActionResult> {
  const { hook, files } = selection;
  const start = createHookRunner(hook, context);
  const file = resolveModulePath(hook, path, context.workspace);
  return runInTargets(selection, context, async (target) => {
    const ownFiles =
      target.directory === '.' ? target.files : files.filter((each) => each.startsWith(`${target.directory}/`));
    const result = await start({
      program: process.execPath,
      args: [moduleHostMode, file],
      directory: target.directory,
      input: JSON.stringify({ ...context.event, files: ownFiles }),
      verdictOn: 'descriptor-3',
    });
    if (result.status !== 'failed') return applyVerdictText(result);
    return { ...result, status: 'crashed', cause: 'the module threw, or exited before it returned' };
  });
}

/**
 * The module's file in the nearest checkout that has it. A pushed commit may be older than the module, a person's own
 * module is in no commit, and a new worktree has no packages or submodules.
 */
export function resolveModulePath({ layer }: ConfiguredHook, path: string, workspace: Workspace): string {
  if (layer === 'user') return resolve(userConfigDirectory(), path);
  const { root, standsFor = root, mainRoot } = workspace;
  return resolve([root, standsFor, mainRoot].find((each) => existsSync(resolve(each, path))) ?? standsFor, path);
}
