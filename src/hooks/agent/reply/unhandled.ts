import type { Workspace } from '../../../git/workspace.ts';
import { isBeforeTool, shorthands } from '../../../protocol/event-names.ts';
import type { ProviderCall } from '../../../providers/provider.ts';
import { ownTextPrefix } from '../../../sessions/lifecycle.ts';
import { createOptionalStore } from '../../../store/optional-store.ts';
import { debugError } from '../../../system/debug.ts';
import { loadConfigInForce } from '../../match/load-config.ts';
import { dropSwitchedOff } from '../../match/switches.ts';
import { logFiring } from '../../report/log-firing.ts';
import { locateWorkspace } from '../decode/locate-workspace.ts';
import { type Invocation, type Reply, renderReply } from './reply.ts';

/** Answers a call that failed before any hook could see it. That counts as a crash of each hook on that event, so `onError` decides. */
export function answerUnhandled(invocation: Invocation, cause: string, call: ProviderCall | undefined): Reply {
  const { provider } = invocation;
  const native = call?.native ?? invocation.native;
  const problem = `No hook ran: ${cause.replace(/\.$/, '')}.`;
  const message = `${ownTextPrefix} ${problem}`;
  let blocks = false;
  try {
    const sessionDirectory = provider.sessionDirectory();
    const workspace = locateWorkspace({ cwd: call?.cwd ?? sessionDirectory, path: undefined, sessionDirectory });
    blocks = !invocation.workerArgs && hasBlockingHook(invocation, native ?? '', workspace);
    const event = provider.events[native ?? '']?.event ?? 'unknown';
    logFiring(createOptionalStore(), {
      event: {
        ...{ provider: provider.name, event, native: native ?? '', session: { id: call?.sessionId ?? '' } },
        ...{ cwd: workspace.root, tool: call?.tool },
      },
      ...{ workspace, call, startedAt: Date.now(), results: [], notices: [problem], isUnhandled: true },
      verdict: { decision: blocks ? 'deny' : undefined },
    });
  } catch (error) {
    // What failed the call may fail this too, and the reply matters more.
    debugError('recording a failed call', error);
  }
  const reply = renderReply(
    provider,
    blocks ? { decision: 'deny', reason: message, message } : { message },
    native,
    call,
  );
  return { stdout: reply.stdout, stderr: `${message}\n` };
}

/** Whether a hook with `onError: block` is on this event. A stop never blocks here: uncounted, it would never end. */
function hasBlockingHook({ provider }: Invocation, native: string, workspace: Workspace): boolean {
  const event = provider.events[native]?.event;
  if (!event || !(isBeforeTool(event) || event === 'prompt')) return false;
  const isThisEvent = (name: string): boolean =>
    name === event || name === `${provider.name}:${native}` || (shorthands.get(name)?.events.includes(event) ?? false);
  const hooks = dropSwitchedOff(loadConfigInForce(workspace).hooks, workspace);
  return hooks.some((hook) => hook.onError === 'block' && hook.on.some(isThisEvent));
}
