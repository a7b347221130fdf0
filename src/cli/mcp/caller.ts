import { type Viewer, viewAs } from '../../jobs/visibility.ts';
import { findProvider, providers } from '../../providers/table.ts';
import { resolveSession } from '../../sessions/identity/current-session.ts';
import { findSessionById, findSuccessor, readSession, type SessionName, sessionKey } from '../../sessions/session.ts';
import { query } from '../../store/store.ts';
import { ancestors } from '../../system/process/processes.ts';

export interface McpCaller {
  viewer: Viewer;
  /** Where the session is working. */
  cwd: string;
  /** Our environment, plus the session variable that the agent's own shell commands have. */
  env: NodeJS.ProcessEnv;
}

/**
 * Finds the session that a tool call comes from. Ask on each call: one server can outlast a conversation, or serve
 * several.
 */
export function identifyCaller(metadata: Record<string, unknown> | undefined): McpCaller {
  const id = [metadata?.sessionId, metadata?.threadId].find((each) => typeof each === 'string' && each.trim() !== '');
  const name = typeof id === 'string' ? nameSession(id) : findCurrentConversation();
  const variable = findProvider(name.provider)?.sessionVariable;
  return {
    viewer: viewAs(name),
    cwd: query((store) => readSession(store, sessionKey(name)))?.cwd ?? process.cwd(),
    env: { ...process.env, ...(variable && { [variable]: name.id }) },
  };
}

/**
 * Finds the provider of a session id. With no record, as when no hooks are installed, it is that of the agent that
 * started us.
 */
function nameSession(id: string): SessionName {
  const isRecorded = query((store) => findSessionById(store, id));
  for (const { name } of isRecorded ? [] : ancestors()) {
    const provider = providers.find((each) => each.isOwnProcess(name));
    if (provider) return { provider: provider.name, id };
  }
  return resolveSession(id);
}

/** The conversation that our agent is in now. Our environment names the one it was in when it started us. */
function findCurrentConversation(): SessionName {
  const name = resolveSession();
  return query((store) => findSuccessor(store, sessionKey(name))) ?? name;
}
