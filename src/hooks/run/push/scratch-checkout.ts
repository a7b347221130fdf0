import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  type ClaimedFolder,
  claimKeptFolder,
  claimTemporaryFolder,
  keptFolder,
  removeFolder,
} from '../../../git/scratch/kept-checkouts.ts';
import { linkNeighbours } from '../../../git/scratch/neighbours.ts';
import { type CheckoutRequest, checkOutCommit, completeCheckout } from '../../../git/scratch/update-checkout.ts';
import type { WorktreeState } from '../../../git/scratch/worktree-state.ts';
import type { Workspace } from '../../../git/workspace.ts';
import { debug, debugError } from '../../../system/debug.ts';
import { readRegularFile, resolveRealPath } from '../../../system/files.ts';
import { isInside, statePath } from '../../../system/paths.ts';
import { createScratchEnvironment } from './scratch-environment.ts';

export interface ScratchCheckout {
  workspace: Workspace;
  env: NodeJS.ProcessEnv;
  release(): void;
}

export interface PreparedCheckout {
  /**
   * Gives the kept checkout, or a temporary one where the state is read-only or full. Throws if there can be neither.
   * `commands` are those that will run there.
   */
  open(state: WorktreeState, commands: readonly string[]): Promise<ScratchCheckout>;
  dropIfUnused(): Promise<void>;
}

/** A claimed folder that holds the commit's files. */
interface StartedCheckout {
  complete: PreparedCheckout['open'];
  drop(): void;
}

// This file is in a kept folder if the last push needed the checkout. It holds the commit that hooks ran on there.
const neededMark = 'needed';

/**
 * Stands ready to check the commit out. If the last push needed that, it starts at once, and so runs beside the
 * `git status` that tells whether this one does.
 */
export function prepareScratchCheckout(request: CheckoutRequest, signal: AbortSignal | undefined): PreparedCheckout {
  const { source, deadline = Number.POSITIVE_INFINITY } = request;
  const isOver = (): boolean => signal?.aborted === true || Date.now() >= deadline;
  const startKept = (): Promise<StartedCheckout | undefined> =>
    startCheckout(request, () => claimKeptFolder(source), isOver).catch(
      (error) => void debugError('updating the kept checkout', error),
    );

  let early = existsSync(join(keptFolder(source, 1), neededMark)) ? startKept() : undefined;
  return {
    async open(state, commands) {
      // From inside the worktree, tools that search upwards would find its files.
      const starting = early ?? (isInside(source.root, resolveRealPath(statePath())) ? undefined : startKept());
      early = undefined;
      const kept = await (await starting)
        ?.complete(state, commands)
        .catch((error) => debugError('completing the kept checkout', error));
      if (kept) return kept;
      if (isOver()) throw new Error('it was cut short');
      return (await startCheckout(request, claimTemporaryFolder, isOver)).complete(state, commands);
    },
    dropIfUnused: async () => (await early)?.drop(),
  };
}

/** Claims a folder, and checks the commit out there. After a failure, of this or of `complete`, the claim is released. */
async function startCheckout(
  request: CheckoutRequest,
  claim: () => ClaimedFolder,
  isOver: () => boolean,
): Promise<StartedCheckout> {
  const { source } = request;
  const { path, release } = claim();
  // Some tools name a project after its folder.
  const root = join(path, 'tree', basename(source.root) || 'root');
  const giveUp = (error: unknown): never => {
    // It may be damaged, or fill the disk. One that was only cut short is finished by the next push.
    if (!isOver()) removeFolder(dirname(root));
    release();
    throw error;
  };
  const own = { ...request, keepsOutput: readRegularFile(join(path, neededMark)) === request.commit };
  const checkOut = async () => {
    mkdirSync(root, { recursive: true });
    return checkOutCommit(root, own);
  };
  const checkedOut = await checkOut().catch(giveUp);
  const complete = async (state: WorktreeState, commands: readonly string[]): Promise<ScratchCheckout> => {
    await completeCheckout(root, { ...own, ...checkedOut, state });
    linkNeighbours(root, source.root, commands);
    const { env, copies } = createScratchEnvironment(request.env, { from: source.root, to: root }, state.ignored);
    writeFileSync(join(path, neededMark), request.commit);
    debug(`push: ${request.commit} is checked out in ${root}`);
    // Only a linked worktree borrows the main checkout's tools.
    const mainRoot = source.mainRoot === source.root ? root : source.mainRoot;
    return {
      workspace: { ...source, root, gitDirectory: join(root, '.git'), mainRoot, standsFor: source.root },
      env,
      release() {
        for (const copy of copies) removeFolder(copy);
        release();
      },
    };
  };
  return {
    complete: (...given) => complete(...given).catch(giveUp),
    drop() {
      removeFolder(join(path, neededMark));
      release();
    },
  };
}
