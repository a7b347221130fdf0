import { readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { approvalDirectory, readInForce } from '../../config/approvals.ts';
import { configDirectories, configNames, findConfigPaths } from '../../config/config-files.ts';
import type { ConfigInForce } from '../../config/config-in-force.ts';
import { isReview, listGitEvents } from '../../config/reviews.ts';
import { readWorkingBranch } from '../../git/repository/history.ts';
import { makeSharedDirectory } from '../../git/repository/shared-files.ts';
import type { Workspace } from '../../git/workspace.ts';
import { debugError } from '../../system/debug.ts';
import { readTextIfPresent, unlessMissing, writeFileAtomically } from '../../system/files.ts';
import { homeDirectory } from '../../system/paths.ts';
import { quoteForShell } from '../../system/text.ts';
import { matchesBranch } from '../match/conditions.ts';
import { loadConfigInForce } from '../match/load-config.ts';

/** In a worktree's git directory. */
export const idleFolder = 'agenthooks/idle';

interface WatchedFile {
  path: string;
  modifiedMs: number | undefined;
}

/**
 * Loads the config, and leaves a shell snippet by which the shims can tell, without starting us, that a hook has
 * nothing to do. It holds for as long as each config file keeps its modification time, or stays absent.
 */
export function loadAndRecordIdleHooks(workspace: Workspace): ConfigInForce {
  // Looked at first, so that an edit during the load voids the record.
  const watched = watchConfigFiles(workspace);
  const config = loadConfigInForce(workspace);
  watched.push(...config.basePaths.map(watchFile));
  if (!workspace.gitDirectory) return config;
  const directory = join(workspace.gitDirectory, idleFolder);
  try {
    if (followsFromFiles(workspace, config)) writeRecord(directory, workspace, config, watched);
    else rmSync(directory, { recursive: true, force: true });
  } catch (error) {
    // The git directory is read-only in some sandboxes. Without a record, the shims just start us.
    debugError('saving the idle record', error);
  }
  return config;
}

function watchConfigFiles(workspace: Workspace): WatchedFile[] {
  return (['repository', 'local', 'user'] as const)
    .flatMap((layer) =>
      configDirectories(layer, workspace).flatMap((directory) =>
        configNames[layer].map((name) => join(directory, name)),
      ),
    )
    .map(watchFile);
}

function watchFile(path: string): WatchedFile {
  return { path, modifiedMs: unlessMissing(() => statSync(path, { throwIfNoEntry: false }))?.mtimeMs };
}

/**
 * Whether the config files alone decide what a hook does, so that a record can stand for it. They do not while there
 * is a notice to repeat, or when the file is missing, since what that means depends on the commit that is checked out.
 */
function followsFromFiles(workspace: Workspace, { notices, layers }: ConfigInForce): boolean {
  if (notices.length > 0) return false;
  const hasOwnFile = layers.repository !== undefined && findConfigPaths('repository', workspace.root).length > 0;
  return hasOwnFile || !readInForce(approvalDirectory(workspace), 'repository');
}

/** Shell that gives up if the git hook has work. One whose hooks are all for other branches has none while HEAD stays. */
function renderEventTest(workspace: Workspace, { hooks }: ConfigInForce): string {
  const branch = hooks.some((hook) => hook.branch) ? readWorkingBranch(workspace) : '';
  const isForOthers = (event: string): boolean =>
    event !== 'pre-push' &&
    // A review's findings may be on any branch.
    !hooks.some((hook) => isReview(hook) && listGitEvents(hook).includes(event)) &&
    hooks.every((hook) => !hook.on.includes(event) || (hook.branch && !matchesBranch(hook.branch, branch)));
  const events = new Set(hooks.flatMap(listGitEvents));
  const { busy = [], elsewhere } = Object.groupBy(events, (event) =>
    branch && isForOthers(event) ? 'elsewhere' : 'busy',
  );
  const isSameHead = `read -r head <"$git_directory/HEAD" && [ "$head" = ${quoteForShell(`ref: refs/heads/${branch}`)} ]`;
  const onBranch = elsewhere ? ` ${elsewhere.join('|')}) ${isSameHead} || return 1 ;;` : '';
  return `case $hook in ${[...busy, '""'].join('|')}) return 1 ;;${onBranch} esac`;
}

function writeRecord(directory: string, workspace: Workspace, config: ConfigInForce, watched: WatchedFile[]): void {
  const { root } = workspace;
  // The shell can only compare one file's time with another's, so two empty files bracket each time.
  const brackets: number[] = [];
  const conditions = watched.map(({ path, modifiedMs }) => {
    if (modifiedMs === undefined) return `[ ! -e ${quoteForShell(path)} ]`;
    const bracket = [Math.floor(modifiedMs) - 1, Math.ceil(modifiedMs) + 1];
    brackets.push(...bracket);
    // bash 3.2 compares whole seconds. It would miss a second edit within the same one, so that second must be over.
    return `modified_between ${quoteForShell(path)} ${bracket.join(' ')} && [ "$idle/${bracket[1]}" -ot "$idle/check" ]`;
  });
  const script = [
    renderEventTest(workspace, config),
    // A container can have the same path as its host, and another home with other approvals.
    [`[ . -ef ${quoteForShell(root)} ]`, `[ "$HOME" = ${quoteForShell(homeDirectory())} ]`, ...conditions].join(
      ' &&\n',
    ),
    '',
  ].join('\n');
  const record = join(directory, 'check');
  if (readTextIfPresent(record) === script) {
    utimesSync(record, new Date(), new Date());
    return;
  }
  makeSharedDirectory(directory);
  for (const name of readdirSync(directory)) if (/^-?\d+$/.test(name)) rmSync(join(directory, name));
  for (const time of brackets) {
    writeFileSync(join(directory, String(time)), '');
    utimesSync(join(directory, String(time)), new Date(time), new Date(time));
  }
  writeFileAtomically(record, script, 0o644);
}
