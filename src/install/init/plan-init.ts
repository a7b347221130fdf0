import { compileFileGlobs } from '../../config/compile-globs.ts';
import { configNames } from '../../config/config-files.ts';
import type { Workspace } from '../../git/workspace.ts';
import { isGitEvent } from '../../protocol/event-names.ts';
import type { PlannedFile } from '../../system/edit/planned-files.ts';
import { isKnownFormatter } from './convert/commands.ts';
import type { Leftover } from './convert/conversion.ts';
import { convertTools, hasOtherHook } from './convert/convert-tools.ts';
import { detectGoHooks, detectRustHooks } from './detect/compiled.ts';
import { detectNodeHooks } from './detect/node.ts';
import { openProject, type Project } from './detect/project.ts';
import { detectProviders } from './detect/providers.ts';
import { detectPythonHooks } from './detect/python.ts';
import { formatter } from './detect/roles.ts';
import { type DraftHook, nameUniquely } from './draft/draft.ts';
import { renderConfig, renderLocalConfig } from './draft/render-config.ts';

export interface InitPlan {
  config: string;
  providers: string[];
  hooks: string[];
  /** The tools that hooks were taken from. */
  converted: string[];
  leftovers: Leftover[];
  notes: string[];
  /** The new configs first, then the edits to the old set-up. */
  files: PlannedFile[];
}

const [configName] = configNames.repository;

/** The built-in hooks that every new config gets. They need no tool and no git, so it starts with something that works. */
const starterGuards = ['protect-work', 'protect-secrets', 'protect-hooks'];

export async function planInit(workspace: Workspace): Promise<InitPlan> {
  const project = openProject(workspace);
  const providers = await detectProviders(project);
  const conversions = convertTools(project);
  const carried = conversions.flatMap(({ hooks }) => hooks).map(followEdits);
  const leftovers = conversions.flatMap((conversion) => conversion.leftovers);
  // Detect tools only if nothing was converted. A project that had hooks has chosen its own, and some would run twice.
  const own = carried.length > 0 ? carried : detectHooks(project, leftovers.length > 0);
  const hooks = nameUniquely(own.map(spareConfig), starterGuards);
  const config = renderConfig(providers, starterGuards, hooks);
  project.edits.edit(project.path(configName), () => config);
  const local = renderLocalConfig(hooks);
  if (local) project.edits.edit(project.path(configNames.local[0]), () => local);
  for (const { name, missing } of hooks)
    if (missing) project.notes.push(`"${name}" is commented out, because ${missing} is not installed.`);
  const files = project.edits.list().filter(({ before, after }) => before !== after);
  return {
    config,
    providers,
    hooks: [...hooks.filter(({ missing }) => !missing).map(({ name }) => name), ...starterGuards],
    converted: conversions
      .filter((each) => each.hooks.length > 0 || each.leftovers.length === 0)
      .map(({ tool }) => tool),
    leftovers,
    notes: project.notes,
    files: files.sort((a, b) => Number(a.before !== undefined) - Number(b.before !== undefined)),
  };
}

/** Hooks for the project's own tools. A git event that another hook tool handles is left to it. */
function detectHooks(project: Project, isGitTaken: boolean): DraftHook[] {
  const hooks = [detectNodeHooks, detectRustHooks, detectGoHooks, detectPythonHooks].flatMap((detect) =>
    detect(project),
  );
  const taken = [...new Set(hooks.flatMap(({ on = [] }) => on))].filter(
    (event) => isGitEvent(event) && (isGitTaken || hasOtherHook(project, event)),
  );
  if (taken.length > 0) project.notes.push(`Nothing was added on ${taken.join(' or ')}: another tool has hooks here.`);
  return hooks
    .map((hook) => ({ ...hook, on: hook.on?.filter((event) => !taken.includes(event)) }))
    .filter(({ on }) => on?.length);
}

/** Has a converted formatter run after an agent's edits too. */
function followEdits(hook: DraftHook): DraftHook {
  if (!hook.fix || hook.local || !isKnownFormatter(hook.run ?? '')) return hook;
  return { ...hook, on: formatter.on };
}

/** Excludes agenthooks.yaml from a formatter. Restyled in its first commit, the config would no longer be approved. */
function spareConfig(hook: DraftHook): DraftHook {
  const { run = '', files = [], exclude = [], dir } = hook;
  const isCovered = files.length === 0 || new RegExp(compileFileGlobs(files).source).test(configName);
  const isAtRisk = isCovered && !dir?.length && run.includes('{files}') && /prettier|dprint|fmt|format/.test(run);
  return isAtRisk ? { ...hook, exclude: [...exclude, configName] } : hook;
}
