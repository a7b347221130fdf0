import { existsSync } from 'node:fs';
import type { ConfiguredHook } from '../../config/config.ts';
import type { Workspace } from '../../git/workspace.ts';
import { areHooksOff, dropSwitchedOff } from '../../hooks/match/switches.ts';
import { resolveModulePath } from '../../hooks/run/actions/run-module.ts';
import { redirectToolPaths } from '../../hooks/run/tools/borrow-tools.ts';
import { lacksPackages, suggestInstalling } from '../../hooks/run/tools/missing-dependencies.ts';
import { buildSearchPath, type ToolSite } from '../../hooks/run/tools/project-tools.ts';
import type { Diagnosis } from '../../providers/contracts/diagnosis.ts';
import { displayPath } from '../../system/paths.ts';
import { findProgram } from '../../system/process/find-program.ts';

// Words that the shell itself knows.
const shellWords =
  /^(\.|break|case|cd|command|continue|eval|exec|exit|export|for|if|read|return|set|trap|type|ulimit|umask|unset|until|wait|while)$/;

/** Hooks that are wired and would still do nothing: switched off, or with nothing to run. */
export function checkRunnable(hooks: readonly ConfiguredHook[], workspace: Workspace): Diagnosis[] {
  if (areHooksOff())
    return [{ isBroken: true, problem: 'AGENTHOOKS=0 turns every hook off.', fix: 'unset AGENTHOOKS' }];
  const active = dropSwitchedOff(hooks, workspace);
  return hooks.flatMap((hook): Diagnosis[] => {
    if (!active.includes(hook))
      return [{ isBroken: false, problem: `${hook.name} is skipped in this shell.`, fix: 'unset AGENTHOOKS_SKIP' }];
    const site = { hook, workspace, directory: '.' };
    const missing = findMissingFile(site);
    if (!missing) return [];
    const fix = hook.run && lacksPackages(site) ? suggestInstalling(site) : 'Install it, or correct the hook';
    return [{ isBroken: true, problem: `${hook.name} needs ${missing}.`, fix }];
  });
}

/** Describes the hook's module, or its command's first word, if that is missing. Nothing is run to find out. */
function findMissingFile(site: ToolSite): string | undefined {
  const { hook, workspace } = site;
  const module = hook.module && resolveModulePath(hook, hook.module, workspace);
  if (module) return existsSync(module) ? undefined : `${displayPath(module)}, which does not exist`;
  const program = /^\s*([\w./-]+)(\s|$)/.exec(hook.run ?? '')?.[1];
  if (!program || shellWords.test(program) || hook.dir || hook.env?.PATH) return undefined;
  const isLent = redirectToolPaths(program, site) !== program;
  return findProgram(program, buildSearchPath(site, process.env), isLent ? workspace.mainRoot : workspace.root)
    ? undefined
    : `${program}, which is not ${program.includes('/') ? 'an executable file' : 'on PATH'}`;
}
