// A project's secret values: those in its secret files that no commit has made public. They live only in memory.
import { basename, dirname } from 'node:path';
import { type Listing, listFolder, listNearbyFolders } from '../../secrets/find-files.ts';
import { listShown, maskText } from '../../secrets/mask.ts';
import type { SecretSource } from '../../secrets/mask-stream.ts';
import { isSecretFile, readSecretFile } from '../../secrets/secret-files.ts';
import { listSecrets, type Secret, shortestSecret } from '../../secrets/values.ts';
import { debugError } from '../../system/debug.ts';
import { homeDirectory, isInside } from '../../system/paths.ts';
import { splitOnNul, tryGit } from '../run-git.ts';
import { findWorktree, type Workspace, workspaceAt } from '../workspace.ts';

export interface ProjectSecrets extends SecretSource {
  /** Masks the project's secret values, and all well-known tokens. */
  mask(text: string): string;
}

/** Picks the secret files from some folders. */
export type PickFiles = (listings: readonly Listing[]) => string[];

// A job can run for hours, and its project gain a secret meanwhile.
const freshMs = 1000;
const mostFilesToConfirm = 200;

export const pickSecretFiles: PickFiles = (listings) =>
  listings.flatMap(({ suspects }) => suspects).filter(isSecretFile);

let findOwnPick: (workspace: Workspace) => PickFiles = () => pickSecretFiles;

/** Hands in how to find a project's own choice of secret files, which is in its config. */
export function useSecretSettings(find: typeof findOwnPick): void {
  findOwnPick = find;
}

/** The secrets of the worktree that holds this directory, or of the directory itself. */
export function openSecretsAround(directory: string): ProjectSecrets {
  return openProjectSecrets(findWorktree(directory) ?? workspaceAt(directory), directory);
}

/** Nothing is read until a text is given, and git starts only once a text shows one of the values. */
export function openProjectSecrets(workspace: Workspace, cwd = workspace.root, given?: PickFiles): ProjectSecrets {
  let pick = given;
  let loaded: { secrets: Secret[]; at: number } | undefined;
  const isCommitted = new Map<string, boolean>();
  const listCandidates = (): Secret[] => {
    if (!loaded || Date.now() - loaded.at > freshMs) {
      pick ??= findOwnPick(workspace);
      const files = [...new Set(pick(listProjectFolders(workspace, cwd)))];
      const secrets = files.flatMap((path) => listSecrets(basename(path), readSecretFile(path) ?? ''));
      loaded = { secrets, at: Date.now() };
    }
    return loaded.secrets;
  };
  const findShown = (text: string): Secret[] => {
    const shown = text.length < shortestSecret ? [] : listShown(text, listCandidates());
    const unknown = shown.map(({ value }) => value).filter((value) => !isCommitted.has(value));
    const committed = searchHead(workspace, unknown);
    for (const value of unknown) isCommitted.set(value, committed.includes(value));
    return shown.filter(({ value }) => !isCommitted.get(value));
  };
  return { listCandidates, findShown, mask: (text) => maskText(text, findShown(text)) };
}

/** The folders near the top of the worktree and of its main checkout, and those from `cwd` up, however deep. */
function listProjectFolders({ root, mainRoot }: Workspace, cwd: string): Listing[] {
  // Below the home directory are other projects, and folders that macOS asks the person about.
  const listings = [...new Set([root, mainRoot])].flatMap((top) =>
    isInside(top, homeDirectory()) ? listFolder(top) : listNearbyFolders(top),
  );
  for (let folder = cwd; folder !== root && isInside(root, folder); folder = dirname(folder))
    listings.push(listFolder(folder));
  return listings;
}

/** Those of the values that HEAD holds, as one text. The worktree is searched first, since that unpacks nothing. */
function searchHead({ root, gitDirectory }: Workspace, values: readonly string[]): string {
  const input = values.filter((value) => !value.includes('\n')).join('\n');
  if (!gitDirectory || input === '') return '';
  const grep = (...args: string[]): Buffer =>
    tryGit(['--literal-pathspecs', 'grep', '--no-color', '-I', '-F', '-f', '-', ...args], { cwd: root, input }).stdout;
  try {
    const files = splitOnNul(grep('-l', '-z')).slice(0, mostFilesToConfirm);
    return files.length === 0 ? '' : grep('-h', '-o', 'HEAD', '--', ...files).toString();
  } catch (error) {
    // Every value then counts as secret.
    debugError('looking for values in tracked files', error);
    return '';
  }
}
