// Takes a checkpoint at each prompt, and at the stop reports the work that has vanished from it. That catches what no
// parser sees, such as a script's deletions.
import { listUncommitted, readStatus } from '../../../../git/changes/status.ts';
import { findWorktree } from '../../../../git/workspace.ts';
import type { Verdict } from '../../../../protocol/verdict.ts';
import { whoChanged } from '../../../../sessions/authorship/who-changed.ts';
import { ownTextPrefix } from '../../../../sessions/lifecycle.ts';
import {
  forgetTurnCheckpoints,
  listCheckpointedRoots,
  readTurnCheckpoint,
  type TurnCheckpoint,
  writeTurnCheckpoint,
} from '../../../../sessions/turn/turn-checkpoints.ts';
import { listSome, quoteIfNeeded } from '../../../../system/text.ts';
import type { AgentCall, GuardCall } from '../../../guard.ts';
import { saveWork, type WorkFile } from '../save-work.ts';
import { findVanished, type VanishedFile, type WatchedTree } from './find-vanished.ts';

const mostNamed = 8;

/** Starts a turn with a checkpoint. If the last turn was interrupted before its stop, it first reports what that lost. */
export function checkpointAtPrompt(call: GuardCall, agent: AgentCall): Verdict {
  const verdict = reportVanished(call, agent, ({ hasStopped }) => !hasStopped);
  agent.store.attempt((transaction) => forgetTurnCheckpoints(transaction, agent.session));
  checkpointTurn(call, agent, 'before a prompt');
  return verdict;
}

/** Saves a worktree's uncommitted files, for the stop to compare it with. */
export function checkpointTurn(
  call: WatchedTree & Pick<GuardCall, 'covers'>,
  { session, store }: AgentCall,
  reason: string,
): void {
  const { workspace, covers } = call;
  const place = { session, root: workspace.root };
  // First, so that a save that fails is not tried again at each tool call.
  store.attempt((transaction) =>
    writeTurnCheckpoint(transaction, place, { at: Date.now(), hasStopped: false, notes: [] }),
  );
  const status = call.readStatus();
  const files: WorkFile[] = listUncommitted(status).filter(({ path }) => covers(path));
  const saved = saveWork(workspace, files, reason);
  if (!saved) return;
  const leftOut = new Set(saved.leftOut.map(({ path }) => path));
  const held = files.filter(({ path }) => !leftOut.has(path));
  store.attempt((transaction) => {
    const authorship = whoChanged(transaction, session, workspace, held);
    const notes = held.flatMap(({ path, committed }): TurnCheckpoint['notes'] => {
      const { own, owner } = authorship.get(path) ?? {};
      const note = { base: committed?.id, owner: owner?.session, isExcused: own && true };
      return Object.values(note).some(Boolean) ? [[path, note]] : [];
    });
    writeTurnCheckpoint(transaction, place, { id: saved.id, at: status.at, hasStopped: false, notes });
  });
}

/** Tells the person, once, of the work in the turn's checkpoints that is gone and was not the session's own. */
export function reportVanished(
  call: GuardCall,
  { session, store }: AgentCall,
  isDue: (checkpoint: TurnCheckpoint) => boolean = () => true,
): Verdict {
  const roots = store.attempt((transaction) => listCheckpointedRoots(transaction, session)) ?? [];
  const isHere = (root: string): boolean => root === call.workspace.root;
  // This worktree comes first, since the commands for the others change directory.
  const messages = [...roots.filter(isHere), ...roots.filter((root) => !isHere(root))].flatMap((root) => {
    const place = { session, root };
    const checkpoint = store.attempt((transaction) => readTurnCheckpoint(transaction, place));
    if (!checkpoint?.id || !isDue(checkpoint)) return [];
    const { id } = checkpoint;
    const tree = isHere(root) ? call : openTree(root);
    const vanished = tree ? findVanished(tree, { ...checkpoint, id }, store) : [];
    const told = vanished.map(({ path }): TurnCheckpoint['notes'][number] => [path, { isExcused: true }]);
    const updated = { ...checkpoint, hasStopped: true, notes: [...checkpoint.notes, ...told] };
    store.attempt((transaction) => writeTurnCheckpoint(transaction, place, updated));
    return vanished.length > 0 ? describeVanished(id, vanished, isHere(root) ? undefined : root) : [];
  });
  return messages.length > 0 ? { message: messages.join('\n') } : {};
}

/** Undefined for a worktree that has been removed. */
function openTree(root: string): WatchedTree | undefined {
  const workspace = findWorktree(root);
  return workspace?.root === root ? { workspace, readStatus: () => readStatus(root) } : undefined;
}

function describeVanished(id: string, vanished: readonly VanishedFile[], elsewhere: string | undefined): string {
  const paths = [...new Set(vanished.map(({ path }) => path))];
  const lost = new Set(vanished.filter(({ version }) => !version).map(({ path }) => path));
  const onlyStaged = paths.filter((path) => !lost.has(path));
  return [
    `${ownTextPrefix} Uncommitted work that was not this session's own is gone${elsewhere ? ` from ${elsewhere}` : ''}: ${listSome(paths, mostNamed)}. To bring it back:`,
    ...(elsewhere ? [`  cd ${quoteIfNeeded(elsewhere)}`] : []),
    ...renderRestore(id, [...lost], []),
    ...renderRestore(id, onlyStaged, ['--staged']),
  ].join('\n');
}

/** With too many paths to name, it restores them all. That can be undone. */
function renderRestore(id: string, paths: readonly string[], flags: readonly string[]): string[] {
  if (paths.length === 0) return [];
  const named = paths.length > 5 * mostNamed ? [] : paths.map((path) => quoteIfNeeded(path.replace(/^-/, './-')));
  return [`  ${['agenthooks checkpoint restore', id, ...flags, ...named].join(' ')}`];
}
