import { findApprovalsName } from '../../config/clone-identity.ts';
import type { Config, ConfiguredHook, Layers } from '../../config/config.ts';
import { mergeLayers } from '../../config/merge-layers.ts';
import { type Workspace, workspaceAt } from '../../git/workspace.ts';
import type { ProviderSetup, SetupRequest, Subscription } from '../../providers/contracts/setup.ts';
import type { Provider } from '../../providers/provider.ts';
import type { PlannedFiles } from '../../system/edit/planned-files.ts';
import { describeError } from '../../system/errors.ts';
import { findProgram } from '../../system/process/find-program.ts';
import { mergePlans, type Plan, planEdits } from '../plan.ts';
import {
  type Checkout,
  isInEveryCheckout,
  isLocalInMainCheckout,
  isOwnCheckout,
  listOtherCheckouts,
} from './checkouts.ts';
import { isInUse } from './provider-use.ts';
import {
  listBaseSubscriptions,
  listDeferralSubscriptions,
  listGitCoverSubscriptions,
  listHookSubscriptions,
  listRelaySubscriptions,
  mergeSubscriptions,
  subtractSubscriptions,
} from './subscriptions.ts';
import { readWishes, type Wish, writeWishes } from './user-wishes.ts';

export interface LoadedProvider {
  provider: Provider;
  setup: ProviderSetup;
}

export interface ProviderPlan extends Plan {
  /** Stores what the plan assumed, once it has been applied. */
  remember(): void;
}

/** What one checkout's config asks of the committed file, and what more it asks for this person. */
interface Needs {
  root: string;
  committed: Wish;
  personal: Wish;
}

/**
 * The committed file follows the repository's config alone. The person's own files get the rest, and a copy of
 * everything where the provider would miss the committed file. With no layers, everything of ours goes.
 * Only `install` `reconsiders` whether some checkout lacks that file, so that a commit never makes `doctor` fail.
 */
export function planProjectFiles(
  loaded: LoadedProvider,
  workspace: Workspace,
  layers: Layers,
  trust: boolean,
  reconsiders = false,
): ProviderPlan {
  const { provider, setup } = loaded;
  const { projectFile, localFile } = setup;
  const { root, mainRoot } = workspace;
  const owner = findApprovalsName(workspace);
  const others = Object.keys(layers).length > 0 ? listOtherCheckouts(workspace) : [];
  const here = listNeeds(loaded, { workspace, layers });
  const clone = [here, ...others.map((each) => listNeeds(loaded, each))];
  const everything = mergeSubscriptions(
    provider,
    clone.flatMap(({ committed, personal }) => [...committed.subscriptions, ...personal.subscriptions]),
  );
  const requests: SetupRequest[] = [{ scope: 'project', workspace, ...here.committed, trust }];
  const local: SetupRequest = { scope: 'local', workspace, ...here.personal, trust };
  const wish: Wish = localFile ? { subscriptions: [], mcp: false } : here.personal;

  const hasLocalCopy = localFile !== undefined && isLocalInMainCheckout(localFile, workspace);
  if (localFile && (!hasLocalCopy || root !== mainRoot)) requests.push(local);
  if (hasLocalCopy) {
    const committed = clone.find((each) => each.root === mainRoot)?.committed.subscriptions;
    requests.push({ ...local, workspace: workspaceAt(mainRoot), subscriptions: everything, committed });
  }

  const stoodIn = readWishes(provider.name)[owner]?.standsIn;
  const isCommitted = clone.some(({ committed }) => committed.subscriptions.length > 0);
  const isCovered = hasLocalCopy && isOwnCheckout(workspace);
  if (projectFile && isCommitted && !isCovered && (stoodIn || isOnThisMachine(loaded))) {
    wish.standsIn =
      setup.missesSubdirectories || (reconsiders ? !isInEveryCheckout(projectFile, workspace, others) : stoodIn);
    if (wish.standsIn) wish.subscriptions = everything;
  }
  const plan = planWithUserFile(loaded, requests, { owner, wish, trust });
  if (wish.standsIn && !stoodIn) {
    const place = setup.missesSubdirectories ? 'a subdirectory' : `a worktree without ${projectFile}`;
    plan.notes.push(`${provider.title}: Your own settings have a copy of the entries, for a session in ${place}.`);
  }
  return plan;
}

/** What `install --check` compares: the files that are the same for everyone. */
export function planCommittedFiles(loaded: LoadedProvider, workspace: Workspace, layers: Layers): Plan {
  const { committed } = listNeeds(loaded, { workspace, layers });
  return planRequests(loaded, [{ scope: 'project', workspace, ...committed, trust: false }]);
}

/** Without a config, what `install --user` wrote goes. */
export function planUserFile(loaded: LoadedProvider, config: Config | undefined, trust: boolean): ProviderPlan {
  const wish = { subscriptions: config ? subscribe(loaded, config.hooks) : [], mcp: config?.layers.user?.mcp ?? false };
  return planWithUserFile(loaded, [], { owner: 'user', wish, trust });
}

function planWithUserFile(
  loaded: LoadedProvider,
  requests: SetupRequest[],
  { owner, wish, trust }: { owner: string; wish: Wish; trust: boolean },
): ProviderPlan {
  const { provider } = loaded;
  const known = readWishes(provider.name);
  const wishes = { ...known, [owner]: wish };
  const isAffected = owner === 'user' || owner in known || wish.mcp || wish.subscriptions.length > 0;
  const subscriptions = mergeSubscriptions(
    provider,
    Object.values(wishes).flatMap((each) => each.subscriptions),
  );
  const mcp = Object.values(wishes).some((each) => each.mcp);
  const userRequests: SetupRequest[] = isAffected
    ? [{ scope: 'user', workspace: undefined, subscriptions, mcp, trust }]
    : [];
  return {
    ...planRequests(loaded, [...requests, ...userRequests]),
    remember: () => writeWishes(provider.name, wishes),
  };
}

function planRequests({ provider, setup }: LoadedProvider, requests: readonly SetupRequest[]): Plan {
  const problems: string[] = [];
  // A broken MCP file, or a broken file of the person's own, must not cost them the committed entries.
  const attempt = (edit: () => string[] | undefined): string[] => {
    try {
      return edit() ?? [];
    } catch (error) {
      problems.push(describeError(error));
      return [];
    }
  };
  const register = (request: SetupRequest, files: PlannedFiles): string[] =>
    attempt(() => setup.registerMcpServer?.(request, files));
  const configure = (request: SetupRequest, files: PlannedFiles): string[] =>
    request.scope === 'project' || requests.length === 1
      ? setup.configure(request, files)
      : attempt(() => setup.configure(request, files));
  // The server comes last and goes first, so that the file that brought a new folder is the one to take it away.
  const edits = planEdits((files) => [
    ...requests.filter(({ mcp }) => !mcp).flatMap((request) => register(request, files)),
    ...requests.flatMap((request) => configure(request, files)),
    ...requests.filter(({ mcp }) => mcp).flatMap((request) => register(request, files)),
  ]);
  const plan = mergePlans([edits, { problems }]);
  const label = (text: string): string => `${provider.title}: ${text}`;
  return { ...plan, notes: [...new Set(plan.notes)].map(label), problems: plan.problems.map(label) };
}

function listNeeds(loaded: LoadedProvider, { workspace, layers }: Checkout): Needs {
  const { name } = loaded.provider;
  const isShared = layers.repository?.providers?.includes(name);
  const isCommitted = isShared && loaded.setup.projectFile;
  const shared = isCommitted ? subscribe(loaded, mergeLayers({ repository: layers.repository }).hooks, workspace) : [];
  const isListed = isShared || layers.local?.providers?.includes(name);
  const all = isListed ? subscribe(loaded, mergeLayers(layers).hooks, workspace) : [];
  const isMcpShared = Boolean(isShared && layers.repository?.mcp);
  return {
    root: workspace.root,
    committed: { subscriptions: shared, mcp: isMcpShared },
    personal: {
      subscriptions: subtractSubscriptions(all, shared),
      mcp: !isMcpShared && Boolean(isListed && (layers.local?.mcp ?? layers.repository?.mcp)),
    },
  };
}

function isOnThisMachine({ provider, setup }: LoadedProvider): boolean {
  return isInUse(setup) || findProgram(provider.name, process.env.PATH) !== undefined;
}

function subscribe(
  { provider, setup }: LoadedProvider,
  hooks: readonly ConfiguredHook[],
  workspace?: Workspace,
): Subscription[] {
  // Without git, a stop hook can learn what changed only from the edits themselves.
  const watched =
    workspace && !workspace.gitDirectory
      ? hooks.filter(({ on }) => on.includes('stop')).map((hook) => ({ ...hook, on: ['post-edit'] }))
      : [];
  return mergeSubscriptions(provider, [
    ...listBaseSubscriptions(provider, setup.fixedEntries),
    ...listDeferralSubscriptions(provider, hooks),
    ...listGitCoverSubscriptions(provider, hooks),
    ...listRelaySubscriptions(provider, hooks),
    ...listHookSubscriptions(provider, [...hooks, ...watched]),
  ]);
}
