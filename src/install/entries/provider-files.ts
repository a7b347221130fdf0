// Decides which of a provider's settings files get which entries: the committed one, the local one and the user's.
import { findApprovalsName } from '../../config/clone-identity.ts';
import type { Config, Layers } from '../../config/config.ts';
import { type Workspace, workspaceAt } from '../../git/workspace.ts';
import type { SetupRequest } from '../../providers/contracts/setup.ts';
import type { Plan } from '../plan.ts';
import { isInEveryCheckout, isLocalInMainCheckout, isOwnCheckout, listOtherCheckouts } from './checkouts.ts';
import { isOnThisMachine, type LoadedProvider } from './loaded-provider.ts';
import { listNeeds, listSubscriptions } from './needs.ts';
import { planSettingsEdits } from './settings-edits.ts';
import { mergeSubscriptions } from './subscriptions.ts';
import { readWishes, type Wish, writeWishes } from './user-wishes.ts';

export interface ProviderPlan extends Plan {
  /** Stores what the plan assumed, once it has been applied. */
  remember(): void;
}

/**
 * Plans a provider's files for one workspace. The committed file follows the repository's config alone. The person's
 * own files get the rest, and a copy of everything where the provider would miss the committed file. With no layers,
 * everything of ours goes. With `reconsiders`, it checks afresh whether some checkout lacks the committed file. Only
 * `install` does that, or committing the file would change the plan and make `doctor` fail.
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
  return planSettingsEdits(loaded, [{ scope: 'project', workspace, ...committed, trust: false }]);
}

/** Plans what `install --user` writes. Without a config, that goes. */
export function planUserFile(loaded: LoadedProvider, config: Config | undefined, trust: boolean): ProviderPlan {
  const wish = {
    subscriptions: config ? listSubscriptions(loaded, config.hooks) : [],
    mcp: config?.layers.user?.mcp ?? false,
  };
  return planWithUserFile(loaded, [], { owner: 'user', wish, trust });
}

/** Plans the requests and, if this owner has a part in it, the user's file, which gets the wishes of all owners. */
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
    ...planSettingsEdits(loaded, [...requests, ...userRequests]),
    remember: () => writeWishes(provider.name, wishes),
  };
}
