import { isStoreError, query, type Store, transact } from '../../store/store.ts';
import { debugError } from '../../system/debug.ts';
import { readRegularFile } from '../../system/files.ts';
import { parseJsonObject } from '../../system/json.ts';
import { readSession, repositoryProvider, type Session, type SessionName, sessionKey } from '../session.ts';
import { type Generation, hasDied, readGeneration, refreshGeneration } from './generation.ts';
import { listEvents, type SessionEvent } from './history.ts';
import { listTasks, type Roster, subagentTaskId, type Task, toDescription } from './roster.ts';

export interface SessionStatus extends Pick<Session, 'provider' | 'id' | 'root' | 'startedAt' | 'updatedAt'> {
  /** The state of its child work: a session in the middle of a turn, with no child, is `idle`. */
  status: 'monitoring' | 'idle' | 'ended' | 'closed';
  tasks: Task[];
  /** Always false: child work can be watched, and not stopped. */
  supportsStopAll: false;
  overflow: boolean;
  turnOpen: boolean;
  generation?: { token: string; fence: number; pid?: number; owned: boolean; turn?: Roster['turn'] };
}

/** Reads a session's status and history. Both come from one view, so whoever sees `session-ended` sees no task. */
export function readStatus(name: SessionName): SessionStatus & { events: SessionEvent[] } {
  const key = sessionKey(name);
  endDeadGenerations([key]);
  return query((store) => {
    const session = readSession(store, key);
    if (!session) throw new Error(`unknown session "${name.id}".`);
    return { ...describeSession(store, session), events: listEvents(store, key) };
  });
}

/** Lists the conversations in one worktree, or in all. The latest to be active comes first. */
export function listStatuses(root: string | undefined): SessionStatus[] {
  const sql = 'SELECT * FROM sessions WHERE provider != ?1 AND (?2 IS NULL OR root = ?2) ORDER BY updatedAt DESC';
  const list = (store: Store): Session[] => store.all<Session>(sql, repositoryProvider, root ?? null);
  endDeadGenerations(query(list).map(({ key }) => key));
  return query((store) => list(store).map((session) => describeSession(store, session)));
}

function endDeadGenerations(sessions: readonly string[]): void {
  const dead = query((store) => sessions.flatMap((key) => readGeneration(store, key) ?? [])).filter(hasDied);
  try {
    for (const { session } of dead) transact((store) => refreshGeneration(store, session));
  } catch (error) {
    // The record is left as it is. An agent's sandbox makes the state read-only, and makes live processes look dead.
    if (!isStoreError(error)) throw error;
    debugError('recording that a session has died', error);
  }
}

function describeSession(store: Store, session: Session): SessionStatus {
  const { key, provider, id, root, startedAt, updatedAt } = session;
  const generation = readGeneration(store, key);
  const tasks = generation ? listTasks(generation.roster, session).map((task) => addPurpose(task, generation)) : [];
  return {
    provider,
    id,
    status: tasks.length > 0 ? 'monitoring' : statusWithoutTasks(session, generation),
    tasks,
    supportsStopAll: false,
    overflow: generation?.overflow ?? false,
    turnOpen: session.turnOpen === 1 || generation?.roster.turn?.status === 'open',
    root,
    startedAt,
    updatedAt,
    generation: generation && {
      token: generation.token,
      fence: generation.fence,
      pid: generation.agent?.pid,
      owned: generation.worker !== undefined,
      turn: generation.roster.turn,
    },
  };
}

function addPurpose(task: Task, { roster, name }: Generation): Task {
  const file = roster.threads.find(({ id }) => subagentTaskId(name, id) === task.id)?.file;
  const purpose = file?.endsWith('.json') && parseJsonObject(readRegularFile(file) ?? '')?.description;
  return typeof purpose === 'string' ? { ...task, purpose: toDescription(purpose) } : task;
}

function statusWithoutTasks({ endedAt }: Session, generation: Generation | undefined): SessionStatus['status'] {
  if (!generation) return endedAt === null ? 'idle' : 'ended';
  if (!generation.ended) return 'idle';
  return generation.worker && generation.ended.cause === 'requested-close' ? 'closed' : 'ended';
}
