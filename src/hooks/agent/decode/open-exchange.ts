import type { Provider, ProviderCall } from '../../../providers/provider.ts';
import { findCaller } from '../../../providers/table.ts';
import { sessionKey } from '../../../sessions/session.ts';
import { createOptionalStore } from '../../../store/optional-store.ts';
import { debug } from '../../../system/debug.ts';
import { describeError } from '../../../system/errors.ts';
import type { BoundedInput } from '../../../system/stdio.ts';
import { loadConfigInForce } from '../../match/load-config.ts';
import { dropSwitchedOff } from '../../match/switches.ts';
import type { Invocation, LoadedAhead } from '../reply/reply.ts';
import { createEvent } from './create-event.ts';
import type { Exchange } from './exchange.ts';
import { locateWorkspace } from './locate-workspace.ts';

export interface DecodedPayload {
  /** The real caller, which need not be the provider that the entry names. */
  provider: Provider;
  payload: unknown;
  call: ProviderCall;
}

export function decodeInput({ provider: owner, native }: Invocation, input: BoundedInput): DecodedPayload {
  const payload = parsePayload(input);
  const provider = findCaller(owner, payload);
  let call: ProviderCall;
  try {
    call = provider.decode(payload, native);
  } catch (error) {
    throw new Error(`the payload is not one of ${provider.title}'s: ${describeError(error)}`);
  }
  if (Object.hasOwn(provider.events, call.native)) return { provider, payload, call };
  throw new Error(
    `${JSON.stringify(call.native.slice(0, 60))} is not a ${provider.title} event that this version knows`,
  );
}

/** Finds the workspace and the config that a decoded payload belongs to. */
export function openExchange({ provider, payload, call }: DecodedPayload, loaded?: LoadedAhead): Exchange {
  const startedAt = Date.now();
  const [cwd, path] = [call.cwd, call.paths[0]];
  const workspace =
    loaded?.cwd === cwd && path === undefined
      ? loaded.workspace
      : locateWorkspace({ cwd, path, sessionDirectory: provider.sessionDirectory() });
  debug(`event ${provider.name}:${call.native}${call.tool ? ` on ${call.tool.name}` : ''}, in ${workspace.root}`);
  const config = loaded?.workspace.root === workspace.root ? loaded.config : loadConfigInForce(workspace);
  return {
    provider,
    call,
    event: createEvent(provider, call, workspace.root, payload),
    workspace,
    config,
    hooks: dropSwitchedOff(config.hooks, workspace),
    session: sessionKey({ provider: provider.name, id: call.sessionId }),
    store: createOptionalStore(),
    startedAt,
    claims: [],
    notices: [],
  };
}

function parsePayload({ bytes, overLimit }: BoundedInput): unknown {
  if (overLimit) throw new Error('the payload is over the limit of 32 MiB');
  // The launcher's shell drops NULs on the way to a warm worker, and both ways must give one reply.
  const text = new TextDecoder().decode(bytes).replaceAll('\0', '');
  if (text.trim() === '') throw new Error('the payload on stdin is empty');
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the payload, which may hold a secret.
    throw new Error('the payload is not complete JSON');
  }
}
