// A scratch checkout is a repository of its own, which reads the person's objects and settings and has a copy of their
// refs. So it is in no list of worktrees, and nothing that a hook does with git there reaches the person's repository.
import { lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listDirectory, readTextIfPresent } from '../../system/files.ts';
import { quoteForGitConfig } from '../../system/text.ts';
import type { Workspace } from '../workspace.ts';

interface BorrowedRepository {
  source: Workspace;
  commit: string;
  /** HEAD names this branch, or by default the source's own, if that is at the commit. */
  branch: string | undefined;
  /** The source's, as `git for-each-ref` prints them in `refFormat`. */
  refs: string;
}

/** A line of `packed-refs`, behind a `*` for the branch that is checked out, or else a space. */
export const refFormat = '%(HEAD)%(objectname) %(refname)';

/** Holds our records in the checkout's git directory. Only it and the index are kept from one push to the next. */
export const notesFolder = 'agenthooks';

const ownSettings = `[core]
\tbare = false
\tlogAllRefUpdates = false
\thooksPath = /dev/null
\tfsmonitor = false
\tsplitIndex = false
\tignoreStat = false
\ttrustctime = true
\tcheckStat = default
[gc]
\tauto = 0
[maintenance]
\tauto = false
[submodule]
\trecurse = false
`;

/** Writes a checkout's git directory afresh, which undoes whatever an earlier hook did there. */
export function writeGitDirectory(root: string, repository: BorrowedRepository): void {
  const directory = join(root, '.git');
  const { source, commit, branch = /^\*\w+ refs\/heads\/(.+)/m.exec(repository.refs)?.[1] } = repository;
  const refs = repository.refs.replace(/^[ *]/gm, '');
  const { commonDirectory, gitDirectory = commonDirectory } = source;
  const readShared = (name: string): string | undefined => readTextIfPresent(join(commonDirectory, name));
  const sparse = readTextIfPresent(join(gitDirectory, 'info', 'sparse-checkout'));
  const attributes = readShared('info/attributes');
  const layoutFile = join(notesFolder, 'layout');
  const layout = JSON.stringify([sparse, attributes, readTextIfPresent(join(gitDirectory, 'config.worktree'))]);

  if (!lstatSync(directory, { throwIfNoEntry: false })?.isDirectory()) rmSync(directory, { force: true });
  // Start from nothing if the rules for which files are checked out, and how, have changed.
  if ((readTextIfPresent(join(directory, layoutFile)) ?? layout) !== layout) emptyDirectory(root);
  emptyDirectory(directory, [notesFolder, 'index']);
  const isOnBranch = branch !== undefined && `\n${refs}`.includes(`\n${commit} refs/heads/${branch}\n`);
  const files = {
    HEAD: `${isOnBranch ? `ref: refs/heads/${branch}` : commit}\n`,
    config: renderConfig(commonDirectory, gitDirectory, commit),
    'packed-refs': refs,
    shallow: readShared('shallow'),
    'objects/info/alternates': `${join(commonDirectory, 'objects')}\n`,
    'info/attributes': attributes,
    'info/sparse-checkout': sparse,
    [layoutFile]: layout,
  };
  mkdirSync(join(directory, 'refs'), { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    if (content === undefined) continue;
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
}

/** Has git ignore what the person has it ignore, and the paths that were brought in, whatever the commit's rules are. */
export function writeIgnoreRules(root: string, source: Workspace, brought: readonly string[]): void {
  const own = readTextIfPresent(join(source.commonDirectory, 'info', 'exclude'));
  mkdirSync(join(root, '.git', 'info'), { recursive: true });
  writeFileSync(join(root, '.git', 'info', 'exclude'), [own, ...brought.map(toIgnoreRule), ''].join('\n'));
}

export function emptyDirectory(directory: string, except: readonly string[] = []): void {
  for (const name of listDirectory(directory)) {
    if (!except.includes(name)) rmSync(join(directory, name), { recursive: true, force: true });
  }
}

/** Includes the person's settings, which may hold a token, and copies none. Git takes no format or worktree from an include. */
function renderConfig(commonDirectory: string, gitDirectory: string, commit: string): string {
  return `[core]
\trepositoryformatversion = 1
[extensions]
\tobjectformat = ${commit.length > 40 ? 'sha256' : 'sha1'}
[lfs]
\tstorage = ${quoteForGitConfig(join(commonDirectory, 'lfs'))}
[include]
\tpath = ${quoteForGitConfig(join(commonDirectory, 'config'))}
\tpath = ${quoteForGitConfig(join(gitDirectory, 'config.worktree'))}
${ownSettings}`;
}

export function toIgnoreRule(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, '\\$&').replaceAll('\n', '?')}`;
}
