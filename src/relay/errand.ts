import { logAsync } from '../detach/async-log.ts';
import type { Errand } from '../providers/contracts/relay.ts';
import { listUnboundVariables } from '../sessions/identity/unbound-environment.ts';
import { type Store, transact } from '../store/store.ts';
import { debug } from '../system/debug.ts';
import { renderEnvelope } from './envelope.ts';
import { createHost } from './host.ts';
import { isWithWorker, type Message } from './message.ts';
import { saveMessage, selectById } from './message-store.ts';
import { type AttemptEnding, cutShortStatus, endAttempt } from './ownership.ts';
import { mayResume, type Sending } from './route.ts';
import { type KnownTarget, readTarget } from './targets.ts';

export interface WorkerErrand extends Errand {
  target: KnownTarget;
  /**
   * Ends the attempt unless it has ended, with a status that says how far it got. `failure` is our own error, if there
   * was one.
   */
  cutShort(cause: 'timeout' | 'closed', failure?: string): void;
}

const stderrCharacters = 6000;

/**
 * Creates the errand through which a transport delivers one message. Each step is recorded in a transaction, and only
 * while the message is still this worker's.
 */
export function createErrand(message: Message, sending: Sending, signal: AbortSignal): WorkerErrand {
  const { id, images, attempt } = message;
  const target = transact((store) => readTarget(store, message));
  let stderr = '';
  const whileOwned = (work: (store: Store, current: Message) => void): boolean =>
    transact((store) => {
      const current = selectById(store, id);
      const isOwned = isWithWorker(current) && current.attempt.worker?.pid === process.pid;
      if (isOwned) work(store, current);
      return isOwned;
    });
  const end = (describe: (current: Message) => AttemptEnding): void => {
    whileOwned((store, current) => {
      const ending = describe(current);
      const isFailure = !['completed', 'skipped', 'handed-off'].includes(ending.status);
      const error = [stderr.trim().slice(-stderrCharacters).toWellFormed(), ending.error].filter(Boolean).join('\n');
      endAttempt(store, current, { ...ending, error: (isFailure && error) || undefined });
    });
  };
  return {
    messageId: id,
    envelope: renderEnvelope(message, message.target.provider, attempt.attachesImages),
    images,
    target,
    transport: attempt.transport ?? '',
    mayResume: mayResume(message),
    env: buildEnvironment(sending.depth),
    host: createHost(message, target, sending, signal),
    signal,
    advance(phase, { turnId, handOffTo } = {}) {
      const isOwned = whileOwned((store, current) => {
        debug(`${id} is ${phase}${handOffTo ? `, to be handed to the session's ${handOffTo}` : ''}`);
        Object.assign(current.attempt, { status: phase, phase, turnId });
        if (handOffTo) Object.assign(current.attempt, { transport: handOffTo, awaitsPrompt: true });
        saveMessage(store, current);
      });
      // Throwing stops the transport from sending. Once the turn has started, it is too late for that.
      if (!isOwned && phase !== 'started') throw new Error('the message is no longer with this worker');
    },
    finish: (result) =>
      end((current) =>
        result.status === 'failed' && current.attempt.status === 'started'
          ? { ...result, status: 'failed-after-start' }
          : result,
      ),
    cutShort: (cause, failure) =>
      end((current) => {
        const status = cutShortStatus(current, cause);
        return { status: failure && status === 'closed-before-start' ? 'failed' : status, error: failure };
      }),
    onStderr(text) {
      stderr = (stderr + text).slice(-2 * stderrCharacters);
    },
    log: (text) => logAsync('relay', `${id}: ${text}`),
  };
}

/**
 * The environment for the agent that the worker starts: ours, without what ties it to the sender. The worker may
 * descend from a git hook in another agent's shell, and the new agent is part of neither.
 */
function buildEnvironment(depth: number): NodeJS.ProcessEnv {
  const { env } = process;
  // These name a dispatch's temporary directory, which goes when its job settles.
  const ofDispatch = env.AGENTHOOKS_DISPATCH ? ['TMPDIR', 'GIT_CEILING_DIRECTORIES'] : [];
  // These include the switches with which the sender turned hooks off for one command. Hooks must not stay off in a
  // session that nobody watches.
  const isOfJob = (name: string): boolean =>
    /^AGENTHOOKS(_(JOB_ID|DISPATCH|GROUP|AGENT_LOG|REAL_HOME|COMMIT|SKIP|RUNNING))?$/.test(name) ||
    ofDispatch.includes(name);
  const kept = listUnboundVariables(env, '/').filter((name) => !isOfJob(name));
  return { ...Object.fromEntries(kept.map((name) => [name, env[name]])), AGENTHOOKS_DEPTH: String(depth) };
}
