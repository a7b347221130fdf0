import type { Command } from 'cac';
import { dropAllCheckpoints, dropCheckpoint } from '../../checkpoints/drop.ts';
import { takeOverShelf } from '../../checkpoints/shelf.ts';
import type { Workspace } from '../../git/workspace.ts';
import { usageError } from '../../system/errors.ts';
import { requirePerson } from '../setup/persons-decision.ts';
import { type JsonOption, printResult, refuseRepeats, withJsonOption } from '../shared/command.ts';
import type { CommandGroup } from '../shared/command-group.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import { parseCount } from '../shared/text-arguments.ts';
import { printCheckpointList } from './list.ts';
import { restoreAndReport } from './restore.ts';
import { printComparison } from './show.ts';

interface CheckpointOptions extends JsonOption {
  '--': string[];
  all?: boolean;
  limit?: string;
  to?: string;
  staged?: boolean;
  yes?: boolean;
}

const pageLength = 50;

export const checkpointCommands: CommandGroup = {
  description: 'Saved copies of uncommitted work: list, show, restore, drop',
  register(cli) {
    const add = (name: string, description: string): Command => withJsonOption(cli.command(name, description));
    add('list [...path]', "List this clone's checkpoints, or those that hold a file or folder")
      .usage('list [options] [path]')
      .option('--all', 'Of every clone, deleted ones too')
      .option('--limit <count>', `How many of the latest to show (default: ${pageLength})`)
      .example('  agenthooks checkpoint list src/app.ts')
      .action(list);
    add('show <id> [...paths]', 'Print a diff from a checkpoint to the files as they are now')
      .example('  agenthooks checkpoint show 3fa91c07be')
      .action(show);
    add('restore <id> [...paths]', "Write a checkpoint's files, after saving what they overwrite")
      .option('--to <dir>', 'Write them in this directory instead of the worktree')
      .option('--staged', 'Where a file has both versions, write the staged one')
      .example('  agenthooks checkpoint restore 3fa91c07be src/app.ts')
      .action(restore);
    add('drop [...id]', 'Delete a checkpoint for good')
      .usage('drop <id> | --all')
      .option('--all', 'Delete all checkpoints, of every clone')
      .option('--yes', "Do it from an agent's shell")
      .example('  agenthooks checkpoint drop 3fa91c07be')
      .action(drop);
  },
};

function list(words: string[], options: CheckpointOptions): number {
  const paths = [...words, ...options['--']];
  if (paths.length > 1) throw usageError(`checkpoint list expects at most one path, and got ${paths.length}.`);
  const count = parseCount('--limit', options.limit ?? pageLength);
  return printCheckpointList(prepare(options), { all: options.all, path: paths[0], count }, options);
}

function show(id: string, paths: string[], options: CheckpointOptions): number {
  return printComparison(prepare(options), id, [...paths, ...options['--']], options);
}

function restore(id: string, paths: string[], options: CheckpointOptions): number {
  const { to, staged } = options;
  // An unset variable in a script must not mean the current directory.
  if (to === '') throw usageError('--to expects a directory.');
  return restoreAndReport(prepare(options), { id, paths: [...paths, ...options['--']], to, staged }, options);
}

function drop(ids: string[], options: CheckpointOptions): void {
  if (ids.length !== (options.all ? 0 : 1)) throw usageError('checkpoint drop expects either one id or --all.');
  const [id] = ids;
  requirePerson(options, 'deleting saved work', `checkpoint drop ${id ?? '--all'}`);
  const workspace = prepare(options);
  if (id === undefined) dropAllCheckpoints(workspace);
  else dropCheckpoint(workspace, id);
  const line = id === undefined ? "Dropped every clone's checkpoints." : `Dropped checkpoint ${id}.`;
  printResult(options, { dropped: id ?? 'all' }, [line]);
}

/** Checks the options, takes over the shelf, and returns the workspace that the command is about. */
function prepare(options: CheckpointOptions): Workspace {
  refuseRepeats(options, ['all', 'limit', 'to', 'staged']);
  const workspace = findCurrentWorkspace();
  takeOverShelf(workspace);
  return workspace;
}
