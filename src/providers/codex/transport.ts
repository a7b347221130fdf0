import { join } from 'node:path';
import { homeDirectory } from '../../system/paths.ts';
import { getVersion } from '../../system/version.ts';
import type { Errand, Transport } from '../contracts/relay.ts';
import { adoptVariables } from '../shared/relay-variables.ts';
import { type AppServer, isRefusal, startAppServer } from './app-server.ts';
import { placeVariables } from './home.ts';
import { readSandboxParameters } from './last-sandbox.ts';
import { escapeMentions } from './mentions.ts';
import { type TurnWatch, watchTurns } from './turn-watch.ts';

export const transport: Transport = { takesImages: true, chooseRoute: () => ({ transport: 'app-server' }), deliver };

async function deliver(errand: Errand): Promise<void> {
  errand.advance('starting');
  const turns = watchTurns(errand);
  const server = await startAppServer(errand, (notification) => {
    errand.host.observe(notification);
    turns.observe(notification);
  });
  try {
    await Promise.race([converse(errand, server, turns), server.over]);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    errand.finish({ status: 'failed', error: error.message });
  } finally {
    await errand.host.close(server.child);
  }
}

async function converse(errand: Errand, server: AppServer, turns: TurnWatch): Promise<void> {
  const threadId = errand.target.id;
  const clientInfo = { name: 'agenthooks', version: getVersion() };
  await server.request('initialize', { clientInfo, capabilities: { experimentalApi: true } });
  server.notify('initialized');

  errand.advance('resuming');
  const { thread } = await server.request<{ thread?: { path?: string | null } }>('thread/read', { threadId });
  const sandbox = await readSandboxParameters(thread?.path);
  if (!sandbox) return errand.finish({ status: 'skipped', reason: 'sandbox-unknown' });
  const { HOME: user = homeDirectory(), CODEX_HOME } = adoptVariables(errand, placeVariables);
  const text = escapeMentions(errand.envelope, errand.target.cwd, { user, codex: CODEX_HOME || join(user, '.codex') });
  const input = [{ type: 'text', text }, ...errand.images.map((path) => ({ type: 'localImage', path }))];
  if (!(await tryResuming(server, { threadId, excludeTurns: true, ...sandbox }))) {
    errand.advance('connecting', { handOffTo: 'queue' });
    await server.request('thread/queue/add', { threadId, input, clientUserMessageId: errand.messageId });
    return errand.finish({ status: 'handed-off', durable: true });
  }
  // The resume worked, so the thread was closed, whatever our records say.
  if (!errand.mayResume) return errand.finish({ status: 'skipped', reason: 'session-ended' });

  errand.advance('connecting');
  errand.host.attach(server.child);
  const { status, error } = await turns.follow(server.request('turn/start', { threadId, input }));
  if (status !== 'completed') {
    return errand.finish({ status: 'failed-after-start', error: error?.message ?? `the turn ended as ${status}` });
  }
  errand.finish({ status });
  await errand.host.outlastChildren(server.child);
}

/**
 * Resumes the thread. False when another process has it, which only the error's text tells, since Codex gives all its
 * errors one code.
 */
async function tryResuming(server: AppServer, params: object): Promise<boolean> {
  try {
    await server.request('thread/resume', params);
    return true;
  } catch (error) {
    if (isRefusal(error) && error.message.includes('already has an active writer')) return false;
    throw error;
  }
}
