import { findWorktree } from '../../git/workspace.ts';
import { providers } from '../../providers/table.ts';
import { isStoreError, query, type Store } from '../../store/store.ts';
import { debug, debugError } from '../../system/debug.ts';
import { usageError } from '../../system/errors.ts';
import { ancestors } from '../../system/process/processes.ts';
import { findSessionById, repositoryProvider, type SessionName, sessionKey } from '../session.ts';

/** The session that a command acts for. `id` is from `--session` or a call's metadata, and must be one we have seen. */
export function resolveSession(id?: string): SessionName {
  if (id !== undefined) return findNamedSession(id.trim());
  const enclosing = findEnclosingSession();
  debug(`acting for ${enclosing ? sessionKey(enclosing) : "the repository session, since this is no agent's shell"}`);
  return enclosing ?? { provider: repositoryProvider, id: findWorktree('.')?.root ?? process.cwd() };
}

/** The conversation whose shell this process runs in. When one agent runs inside another, the nearest. */
export function findEnclosingSession(): SessionName | undefined {
  const announced = providers.flatMap((provider) => {
    const id = provider.sessionVariable && process.env[provider.sessionVariable];
    if (!id) return [];
    return [{ provider, id: provider.subagentsChangeSessionVariable ? findConversation(provider.name, id) : id }];
  });
  for (const { pid, started, name } of ancestors()) {
    const sql =
      'SELECT provider, id FROM sessions WHERE pid = ? AND processStarted = ? AND endedAt IS NULL ORDER BY updatedAt DESC';
    const recorded = unlessStoreFails((store) => store.get<SessionName>(sql, pid, started));
    // The agent's variable wins over our record, since one process can hold many conversations.
    const match = announced.find(({ provider }) => provider.name === recorded?.provider || provider.isOwnProcess(name));
    if (match) return { provider: match.provider.name, id: match.id };
    if (recorded) return { ...recorded };
  }
  const [first] = announced;
  return first && { provider: first.provider.name, id: first.id };
}

/**
 * The conversation behind an id from a shell's variable. An id that no hook has seen is a subagent's, and stands for
 * the conversation of its process, even one that has reported its end.
 */
function findConversation(provider: string, id: string): string {
  const sql = `SELECT id FROM sessions WHERE provider = ?1 AND (id = ?2 OR (pid = ?3 AND processStarted = ?4))
    ORDER BY id = ?2 DESC, updatedAt DESC`;
  for (const { pid, started } of ancestors()) {
    const session = unlessStoreFails((store) => store.get<SessionName>(sql, provider, id, pid, started));
    if (session) return session.id;
  }
  return id;
}

function findNamedSession(id: string): SessionName {
  if (id === '') throw usageError('--session expects a session id, and got an empty one.');
  const session = query((store) => findSessionById(store, id));
  if (!session) throw new Error(`unknown session "${id}".`);
  return { ...session };
}

function unlessStoreFails<Result>(work: (store: Store) => Result): Result | undefined {
  try {
    return query(work);
  } catch (error) {
    if (!isStoreError(error)) throw error;
    debugError('looking up the current session', error);
    return undefined;
  }
}
