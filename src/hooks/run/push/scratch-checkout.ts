import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  type ClaimedFolder,
  claimKeptFolder,
  claimTemporaryFolder,
  removeFolder,
} from '../../../git/scratch/kept-checkouts.ts';
import { type CheckoutRequest, updateCheckout } from '../../../git/scratch/update-checkout.ts';
import type { Workspace } from '../../../git/workspace.ts';
import { debug, debugError } from '../../../system/debug.ts';
import { listDirectory, readRegularFile, resolveRealPath } from '../../../system/files.ts';
import { isInside, statePath } from '../../../system/paths.ts';

export interface ScratchCheckout {
  workspace: Workspace;
  release(): void;
}

const manifests = [
  'Cargo.toml',
  'go.mod',
  'go.work',
  'package.json',
  'pnpm-workspace.yaml',
  'pyproject.toml',
  'composer.json',
];

/**
 * Claims a checkout of the commit: the kept one, or a temporary one where the state is read-only or full. Throws if
 * there can be neither. `commands` are those that will run there.
 */
export async function openScratchCheckout(
  request: CheckoutRequest,
  commands: readonly string[],
  signal: AbortSignal | undefined,
): Promise<ScratchCheckout> {
  const { source } = request;
  const fill = async ({ path, release }: ClaimedFolder): Promise<ScratchCheckout> => {
    // Some tools name a project after its folder.
    const root = join(path, 'tree', basename(source.root) || 'root');
    try {
      mkdirSync(root, { recursive: true });
      await updateCheckout(root, request);
      linkNeighbours(root, source.root, commands);
    } catch (error) {
      // It may be damaged, or fill the disk. One that was only cut short is finished by the next push.
      if (!isOver()) removeFolder(dirname(root));
      release();
      throw error;
    }
    debug(`push: ${request.commit} is checked out in ${root}`);
    // Only a linked worktree borrows the main checkout's tools.
    const mainRoot = source.mainRoot === source.root ? root : source.mainRoot;
    return {
      workspace: { ...source, root, gitDirectory: join(root, '.git'), mainRoot, standsFor: source.root },
      release,
    };
  };
  const isOver = (): boolean =>
    signal?.aborted === true || Date.now() >= (request.deadline ?? Number.POSITIVE_INFINITY);

  try {
    // From inside the worktree, tools that search upwards would find its files.
    if (!isInside(source.root, resolveRealPath(statePath()))) return await fill(claimKeptFolder(source));
  } catch (error) {
    if (isOver()) throw error;
    debugError('updating the kept scratch checkout', error);
  }
  return fill(claimTemporaryFolder());
}

/** Links what the project or a command names as `../name`, such as a path dependency, beside the checkout too. */
function linkNeighbours(root: string, worktree: string, commands: readonly string[]): void {
  const texts = [...commands, ...manifests.map((name) => readRegularFile(join(root, name)))];
  const names = new Set(texts.join('\n').match(/(?<=(?<![\w./])\.\.\/)\w[\w.-]*/g));
  for (const name of new Set([...names, ...listDirectory(dirname(root))]).difference(new Set([basename(root)]))) {
    const [original, link] = [join(dirname(worktree), name), join(dirname(root), name)];
    rmSync(link, { recursive: true, force: true });
    if (names.has(name) && existsSync(original)) symlinkSync(original, link);
  }
}
