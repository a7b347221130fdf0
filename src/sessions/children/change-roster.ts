import type { Store } from '../../store/store.ts';
import { debug } from '../../system/debug.ts';
import { limit, MiB } from '../../system/limits.ts';
import type { SessionName } from '../session.ts';
import { type Generation, writeGeneration } from './generation.ts';
import { appendEvents, type RosterChange } from './history.ts';
import { isLive, listTasks, type Roster, subagentTaskId } from './roster.ts';
import { forgetOldest, interruptConversation } from './update-roster.ts';

const commandOverheadBytes = 256;

/** Stores the edited roster together with its events. False when it is over budget, and then none of the edit is kept. */
export function changeRoster(store: Store, generation: Generation, edit: (roster: Roster) => void): boolean {
  const roster = structuredClone(generation.roster);
  edit(roster);
  if (!isAdmissible(generation.roster, roster)) {
    debug(`${generation.session} has more child work than can be tracked`);
    refuse(store, generation);
    return false;
  }
  appendEvents(store, generation, listChanges(generation.roster, roster, generation.name));
  forgetOldest(roster);
  writeGeneration(store, { ...generation, roster });
  return true;
}

/**
 * Whether the edited roster is within the limits. Only growth can be refused, so an ending or a repeat always passes.
 */
function isAdmissible(before: Roster, after: Roster): boolean {
  const fits = (measure: (roster: Roster) => number, most: number): boolean =>
    measure(after) <= most || measure(after) <= measure(before);
  return fits(countLiveSubagents, limit('liveSubagents', 128)) && fits(sumCommandBytes, limit('liveCommandBytes', MiB));
}

function countLiveSubagents({ threads }: Roster): number {
  return threads.filter(isLive).length;
}

function sumCommandBytes({ commands }: Roster): number {
  return commands.reduce((sum, command) => sum + Buffer.byteLength(JSON.stringify(command)) + commandOverheadBytes, 0);
}

/**
 * Records that a child was refused. A relay worker's server is then closed, since it must not run work that we cannot
 * follow. Any other process is not ours to stop, and is only marked.
 */
function refuse(store: Store, generation: Generation): void {
  if (generation.worker) {
    interruptConversation(generation.roster, generation.name);
    writeGeneration(store, { ...generation, closing: { cause: 'unexpected-exit', reason: 'admission-failed' } });
  } else {
    writeGeneration(store, { ...generation, overflow: true });
  }
}

function listChanges(before: Roster, after: Roster, session: SessionName): RosterChange[] {
  const [was, now] = [listTasks(before, session), listTasks(after, session)];
  const [wasIds, nowIds] = [new Set(was.map(({ id }) => id)), new Set(now.map(({ id }) => id))];
  const gone = was
    .filter(({ id }) => !nowIds.has(id))
    .map((task): RosterChange => {
      const outcome = after.threads.find(({ id }) => subagentTaskId(session, id) === task.id)?.outcome;
      return outcome ? { type: 'ended', task, outcome } : { type: 'removed', task };
    });
  return [...gone, ...now.filter(({ id }) => !wasIds.has(id)).map((task): RosterChange => ({ type: 'live', task }))];
}
