import { builtins } from '../../builtins/table.ts';
import type { ConfiguredHook } from '../../config/config.ts';
import { mergeLayers } from '../../config/merge-layers.ts';
import type { Subscription } from '../../providers/contracts/setup.ts';
import { listCallSubscriptions } from './call-subscriptions.ts';
import type { Checkout } from './checkouts.ts';
import type { LoadedProvider } from './loaded-provider.ts';
import {
  listBaseSubscriptions,
  listDeferralSubscriptions,
  listGitCoverSubscriptions,
  listHookSubscriptions,
  listRelaySubscriptions,
  listWaitingSubscriptions,
  mergeSubscriptions,
  subtractSubscriptions,
} from './subscriptions.ts';
import type { Wish } from './user-wishes.ts';

/** What one checkout's config asks of the committed file, and what more it asks for this person. */
export interface Needs {
  root: string;
  committed: Wish;
  personal: Wish;
}

export function listNeeds(loaded: LoadedProvider, { workspace, layers }: Checkout): Needs {
  const { name } = loaded.provider;
  const isShared = layers.repository?.providers?.includes(name);
  const isCommitted = isShared && loaded.setup.projectFile;
  const shared = isCommitted
    ? listSubscriptions(loaded, mergeLayers({ repository: layers.repository }, builtins).hooks)
    : [];
  const isListed = isShared || layers.local?.providers?.includes(name);
  const all = isListed ? listSubscriptions(loaded, mergeLayers(layers, builtins).hooks) : [];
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

/** Every native event, with its tools, on which the provider must call us for these hooks to work. */
export function listSubscriptions(
  { provider, setup }: LoadedProvider,
  hooks: readonly ConfiguredHook[],
): Subscription[] {
  return mergeSubscriptions(provider, [
    ...listBaseSubscriptions(provider, setup.fixedEntries),
    ...listCallSubscriptions(provider, hooks),
    ...listDeferralSubscriptions(provider, hooks),
    ...listGitCoverSubscriptions(provider, hooks),
    ...listRelaySubscriptions(provider, hooks),
    ...listWaitingSubscriptions(provider, hooks),
    ...listHookSubscriptions(provider, hooks),
  ]);
}
