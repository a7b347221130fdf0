import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listUnmatchableEvents } from '../config/check-hook.ts';
import type { ConfigOnDisk } from '../config/config-on-disk.ts';
import type { Workspace } from '../git/workspace.ts';
import { isGitEvent } from '../protocol/event-names.ts';
import { providers } from '../providers/table.ts';
import { isInside } from '../system/paths.ts';
import { planIgnoring, planUnignoring } from './clone/ignore-local-files.ts';
import { checkNestedConfigs } from './clone/nested-configs.ts';
import { type LoadedProvider, loadProviders } from './entries/loaded-provider.ts';
import { type ProviderPlan, planCommittedFiles, planProjectFiles, planUserFile } from './entries/provider-files.ts';
import { staysWired } from './git/homes.ts';
import { planGitWiring } from './git/plan-wiring.ts';
import { mergePlans, type Plan } from './plan.ts';

/** What to write outside our own state. Without a workspace, the user's files. Without a config, what to take out. */
export async function planInstall(
  workspace: Workspace | undefined,
  config: ConfigOnDisk | undefined,
  trust: boolean,
): Promise<ProviderPlan> {
  const loaded = await loadProviders();
  const providerPlans = loaded.map((each) =>
    workspace
      ? planProjectFiles(each, workspace, config?.layers ?? {}, trust, true)
      : planUserFile(each, config && isWantedByUser(each, config) ? config : undefined, trust),
  );
  const plan = mergePlans(providerPlans);
  // An uninstall leaves the files in the checkout while another home has it installed, since they serve that one too.
  const isShared = workspace !== undefined && !config && staysWired(workspace);
  if (isShared) plan.changes = plan.changes.filter(({ path }) => !isInCheckout(workspace, path));
  const gitPlans: Partial<Plan>[] = [];
  if (workspace?.gitDirectory) {
    gitPlans.push(planGitWiring(workspace, config));
    if (config) gitPlans.push(planIgnoring(workspace, listLocalFiles(workspace, config, loaded, plan)));
    else if (!isShared) gitPlans.push(planUnignoring(workspace));
  }
  return {
    ...mergePlans([
      plan,
      ...gitPlans,
      { notes: workspace && config ? describeHooksThatNeverRun(workspace, config) : [] },
    ]),
    remember() {
      for (const each of providerPlans) if (each.problems.length === 0) each.remember();
    },
  };
}

/** The changes to the files that a team commits. */
export async function planCommitted(workspace: Workspace, { layers }: ConfigOnDisk): Promise<Plan> {
  return mergePlans((await loadProviders()).map((each) => planCommittedFiles(each, workspace, layers)));
}

function isInCheckout({ root, mainRoot }: Workspace, path: string): boolean {
  return isInside(root, path) || isInside(mainRoot, path);
}

function isWantedByUser({ provider }: LoadedProvider, { layers }: ConfigOnDisk): boolean {
  return layers.user?.providers?.includes(provider.name) ?? existsSync(provider.hookSettings.home());
}

function listLocalFiles(
  { root, mainRoot }: Workspace,
  { sources }: ConfigOnDisk,
  loaded: LoadedProvider[],
  { changes }: Plan,
): string[] {
  const isWritten = (name: string): boolean =>
    changes.some(({ action, path }) => action !== 'remove' && [join(root, name), join(mainRoot, name)].includes(path));
  const settings = loaded.flatMap(({ setup }) => setup.localFile ?? []).filter(isWritten);
  return sources.local ? [basename(sources.local.path), ...settings] : settings;
}

/** Notes on hooks that would be installed and never run, which is the commonest complaint about hook tools. */
function describeHooksThatNeverRun(workspace: Workspace, { hooks, layers, basePaths }: ConfigOnDisk): string[] {
  const events = hooks.filter(({ layer }) => layer !== 'user').flatMap(({ on }) => on);
  const listed = Object.values(layers).flatMap((layer) => layer.providers ?? []);
  const notes = hooks.flatMap((hook) =>
    listUnmatchableEvents(hook).map(({ key, message }) => `hooks.${hook.name}.${key}: ${message}`),
  );
  if (listed.length === 0 && events.some((event) => !isGitEvent(event))) {
    notes.push(
      `No agent runs these hooks yet. List yours in the config: providers: [${providers.map(({ name }) => name).join(', ')}]`,
    );
  }
  if (!workspace.gitDirectory && events.some(isGitEvent))
    notes.push('This folder is not a git repository. After `git init`, run `agenthooks install` again.');
  return [...notes, ...checkNestedConfigs(workspace, basePaths).map(({ problem, fix }) => `${problem} ${fix}.`)];
}
