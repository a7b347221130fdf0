import type { ConfiguredHook, Layers } from '../config/config.ts';
import { mergeLayers } from '../config/merge-layers.ts';
import type { Workspace } from '../git/workspace.ts';
import type { Provider } from '../providers/provider.ts';
import type { ProviderSetup, SetupRequest, Subscription } from '../providers/setup.ts';
import { hashedName } from '../system/hash.ts';
import { mergePlans, type Plan, planEdits } from './plan.ts';
import {
  listBaseSubscriptions,
  listHookSubscriptions,
  listRelaySubscriptions,
  mergeSubscriptions,
  subtractSubscriptions,
} from './subscriptions.ts';
import { readWishes, writeWishes } from './user-wishes.ts';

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
  const shared = isShared ? subscribe(loaded, mergeLayers({ repository: layers.repository }).hooks, workspace) : [];
  const all =
    isShared || layers.local?.providers?.includes(name) ? subscribe(loaded, mergeLayers(layers).hooks, workspace) : [];
  const personal = subtractSubscriptions(all, shared);
  const requests: SetupRequest[] = [{ scope: 'project', workspace, subscriptions: shared, trust }];
  if (loaded.setup.localFile) {
    return {
      ...planRequests(loaded, [...requests, { scope: 'local', workspace, subscriptions: personal, trust }]),
      remember: () => {},
    };
  }
  return planWithUserFile(loaded, requests, {
    owner: hashedName(workspace.commonDirectory),
    subscriptions: personal,
    trust,
  });
}

/** Without hooks, what `install --user` wrote goes. */
export function planUserFile(
  loaded: LoadedProvider,
  hooks: readonly ConfiguredHook[] | undefined,
  trust: boolean,
): ProviderPlan {
  return planWithUserFile(loaded, [], { owner: 'user', subscriptions: hooks ? subscribe(loaded, hooks) : [], trust });
}

function planWithUserFile(
  loaded: LoadedProvider,
  requests: SetupRequest[],
  wish: { owner: string; subscriptions: Subscription[]; trust: boolean },
): ProviderPlan {
  const { provider } = loaded;
  const { owner, trust } = wish;
  const known = readWishes(provider.name);
  const wishes = { ...known, [owner]: wish.subscriptions };
  const isAffected = owner === 'user' || owner in known || wish.subscriptions.length > 0;
  const subscriptions = mergeSubscriptions(provider, Object.values(wishes).flat());
  const userRequests: SetupRequest[] = isAffected
    ? [{ scope: 'user', workspace: undefined, subscriptions, trust }]
    : [];
  return {
    ...planRequests(loaded, [...requests, ...userRequests]),
    remember: () => writeWishes(provider.name, wishes),
  };
}

function planRequests({ provider, setup }: LoadedProvider, requests: readonly SetupRequest[]): Plan {
  const plan = mergePlans([planEdits((files) => requests.flatMap((request) => setup.configure(request, files)))]);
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
    ...listRelaySubscriptions(provider, hooks),
    ...listHookSubscriptions(provider, [...hooks, ...watched]),
  ]);
}
