// Checkpoints stand behind the guards, for what no parser sees: one at each prompt, and a look at the stop.
import type { Verdict } from '../../../../protocol/verdict.ts';
import { whoChanged } from '../../../../sessions/authorship/who-changed.ts';
import { ownTextPrefix } from '../../../../sessions/lifecycle.ts';
import {
  readTurnCheckpoint,
  type TurnCheckpoint,
  writeTurnCheckpoint,
} from '../../../../sessions/turn/turn-checkpoints.ts';
import { quoteIfNeeded } from '../../../../system/text.ts';
import type { AgentCall, GuardCall } from '../../../guard.ts';
import { saveWork, type WorkFile } from '../save-work.ts';
import { findVanished, type VanishedFile } from './find-vanished.ts';

const mostNamed = 8;

/** Also tells what the last turn lost, if that was interrupted. */
export function checkpointAtPrompt(call: GuardCall, agent: AgentCall): Verdict {
  const { workspace, covers } = call;
  const { session, store } = agent;
  const place = { session, root: workspace.root };
  const last = store.attempt((transaction) => readTurnCheckpoint(transaction, place));
  const verdict = last && !last.hasStopped ? reportVanished(call, agent) : {};
  store.attempt((transaction) => writeTurnCheckpoint(transaction, place, undefined));

  const { at, tracked, untracked } = call.readStatus();
  const files: WorkFile[] = [...tracked, ...untracked.map((path) => ({ path }))].filter(({ path }) => covers(path));
  const saved = saveWork(workspace, files, 'before a prompt');
  if (!saved) return verdict;
  const leftOut = new Set(saved.leftOut.map(({ path }) => path));
  const held = files.filter(({ path }) => !leftOut.has(path));
  store.attempt((transaction) => {
    const authorship = whoChanged(transaction, session, workspace, held);
    const notes = held.flatMap(({ path, committed }): TurnCheckpoint['notes'] => {
      const { own, owner } = authorship.get(path) ?? {};
      const note = { base: committed?.id, owner: owner?.session, isExcused: own && true };
      return Object.values(note).some(Boolean) ? [[path, note]] : [];
    });
    writeTurnCheckpoint(transaction, place, { id: saved.id, at, hasStopped: false, notes });
  });
  return verdict;
}

/** Tells the person, once, of the work in the prompt's checkpoint that is gone and was not the session's own. */
export function reportVanished(call: GuardCall, { session, store }: AgentCall): Verdict {
  const place = { session, root: call.workspace.root };
  const checkpoint = store.attempt((transaction) => readTurnCheckpoint(transaction, place));
  if (!checkpoint) return {};
  const vanished = findVanished(call, checkpoint, store);
  const told = vanished.map(({ path }): TurnCheckpoint['notes'][number] => [path, { isExcused: true }]);
  const updated = { ...checkpoint, hasStopped: true, notes: [...checkpoint.notes, ...told] };
  store.attempt((transaction) => writeTurnCheckpoint(transaction, place, updated));
  return vanished.length > 0 ? { message: describeVanished(checkpoint.id, vanished) } : {};
}

function describeVanished(id: string, vanished: readonly VanishedFile[]): string {
  const paths = [...new Set(vanished.map(({ path }) => path))];
  const more = paths.length > mostNamed ? ` and ${paths.length - mostNamed} more` : '';
  const lost = new Set(vanished.filter(({ version }) => !version).map(({ path }) => path));
  const onlyStaged = paths.filter((path) => !lost.has(path));
  return [
    `${ownTextPrefix} Uncommitted work that was not this session's own is gone: ${paths.slice(0, mostNamed).join(', ')}${more}. To bring it back:`,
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
