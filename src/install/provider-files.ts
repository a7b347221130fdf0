import type { Config, ConfiguredHook, Layers } from '../config/config.ts';
import { mergeLayers } from '../config/merge-layers.ts';
import type { Workspace } from '../git/workspace.ts';
import type { Provider } from '../providers/provider.ts';
import type { ProviderSetup, SetupRequest, Subscription } from '../providers/setup.ts';
import { describeError } from '../system/errors.ts';
import { hashedName } from '../system/hash.ts';
import type { PlannedFiles } from '../system/planned-files.ts';
import { mergePlans, type Plan, planEdits } from './plan.ts';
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

/** The committed file follows the repository's config alone. With no layers, everything of ours goes. */
export function planProjectFiles(
  loaded: LoadedProvider,
  workspace: Workspace,
  layers: Layers,
  trust: boolean,
): ProviderPlan {
  const { name } = loaded.provider;
  const isShared = layers.repository?.providers?.includes(name);
  const isCommitted = isShared && !loaded.setup.hasUserHooksOnly;
  const shared = isCommitted ? subscribe(loaded, mergeLayers({ repository: layers.repository }).hooks, workspace) : [];
  const isListed = isShared || layers.local?.providers?.includes(name);
  const all = isListed ? subscribe(loaded, mergeLayers(layers).hooks, workspace) : [];
  const isMcpShared = Boolean(isShared && layers.repository?.mcp);
  const personal: Wish = {
    subscriptions: subtractSubscriptions(all, shared),
    mcp: !isMcpShared && Boolean(isListed && (layers.local?.mcp ?? layers.repository?.mcp)),
  };
  const requests: SetupRequest[] = [{ scope: 'project', workspace, subscriptions: shared, mcp: isMcpShared, trust }];
  if (loaded.setup.localFile) {
    return {
      ...planRequests(loaded, [...requests, { scope: 'local', workspace, ...personal, trust }]),
      remember: () => {},
    };
  }
  return planWithUserFile(loaded, requests, { owner: hashedName(workspace.commonDirectory), wish: personal, trust });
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
  // A broken MCP file must not cost the person their hooks.
  const register = (request: SetupRequest, files: PlannedFiles): string[] => {
    try {
      return setup.registerMcpServer?.(request, files) ?? [];
    } catch (error) {
      problems.push(describeError(error));
      return [];
    }
  };
  // The server comes last and goes first, so that the file that brought a new folder is the one to take it away.
  const edits = planEdits((files) => [
    ...requests.filter(({ mcp }) => !mcp).flatMap((request) => register(request, files)),
    ...requests.flatMap((request) => setup.configure(request, files)),
    ...requests.filter(({ mcp }) => mcp).flatMap((request) => register(request, files)),
  ]);
  const plan = mergePlans([edits, { problems }]);
  const label = (text: string): string => `${provider.title}: ${text}`;
  return { ...plan, notes: plan.notes.map(label), problems: plan.problems.map(label) };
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
