import { basename, relative } from 'node:path';
import { configNames } from '../../config/config-files.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { PlannedFile } from '../../system/edit/planned-files.ts';
import { convertibleTools, detectPreCommit, findHookTools, leaveTakenEvents } from './adopt.ts';
import { convertTools } from './convert/convert-tools.ts';
import type { Leftover } from './convert/shared/conversion.ts';
import { openProject, type Project } from './detect/project.ts';
import { detectProviders } from './detect/providers.ts';
import { addScripts } from './detect/scripts.ts';
import { detectTools } from './detect/tools.ts';
import { nameUniquely } from './draft/draft.ts';
import { renderConfig } from './draft/render-config.ts';

export interface InitPlan {
  config: string;
  providers: string[];
  hooks: string[];
  /** The other hook tools that keep git's events. */
  beside: string[];
  /** The tools that hooks were taken from. */
  converted: string[];
  leftovers: Leftover[];
  notes: string[];
  /** Our configs first, then the edits to the old set-up. */
  files: PlannedFile[];
}

const [configName] = configNames.repository;

/** The built-in hooks that every new config gets. They need no tool and no git, so it starts with something that works. */
const starterGuards = ['protect-work', 'protect-secrets', 'protect-hooks'];

/** Plans a new config unless `existing` names one, and with `convert` moves the other tools' hooks into it. */
export async function planInit(workspace: Workspace, convert: boolean, existing?: string): Promise<InitPlan> {
  const project = openProject(workspace);
  const tools = findHookTools(project);
  const { providers, hooks } = existing ? { providers: [], hooks: [] } : await draftConfig(project, tools);
  const configPath = existing ?? project.path(configName);
  const moved = convert ? convertTools(project, configPath) : { hooks: [], converted: [], leftovers: [] };
  const movable = tools.filter((tool) => convertibleTools.includes(tool));
  if (convert && movable.length === 0) project.notes.push('There is no lefthook, husky or lint-staged to convert.');
  if (!convert && movable.length > 0)
    project.notes.unshift(`\`agenthooks init --convert\` moves the hooks of ${movable.join(' and ')} over.`);
  const files = project.edits.list().filter(({ before, after }) => before !== after);
  return {
    config: project.read(relative(workspace.root, configPath)),
    providers,
    beside: tools.filter((tool) => !convert || !movable.includes(tool)),
    ...moved,
    hooks: [...hooks, ...moved.hooks],
    notes: project.notes,
    files: files.sort((a, b) => Number(isConfig(b)) - Number(isConfig(a))),
  };
}

async function draftConfig(project: Project, tools: readonly string[]): Promise<Pick<InitPlan, 'providers' | 'hooks'>> {
  const providers = await detectProviders(project);
  const detected = leaveTakenEvents(project, tools, [
    ...addScripts(project, detectTools(project)),
    ...detectPreCommit(project),
  ]);
  const hooks = nameUniquely(detected, starterGuards);
  const { builtin = [], own = [] } = Object.groupBy(
    hooks.filter(({ missing }) => !missing),
    ({ isBuiltin }) => (isBuiltin ? 'builtin' : 'own'),
  );
  const used = [...starterGuards, ...builtin.map(({ name }) => name)];
  project.edits.edit(project.path(configName), () => renderConfig(providers, used, hooks));
  for (const { name, missing } of hooks)
    if (missing) project.notes.push(`"${name}" is commented out, because ${missing} is not installed.`);
  return { providers, hooks: [...own.map(({ name }) => name), ...used] };
}

function isConfig({ path }: PlannedFile): boolean {
  return basename(path).startsWith('agenthooks.');
}
