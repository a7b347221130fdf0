import type { ConfigInForce } from '../../../config/config-in-force.ts';
import type { Workspace } from '../../../git/workspace.ts';
import type { Verdict } from '../../../protocol/verdict.ts';
import type { Provider, ProviderCall } from '../../../providers/provider.ts';
import { mapStrings } from '../../../system/json.ts';
import type { KeepWiring } from '../../git/run-git-hook.ts';

/** What the command line of an entry says about a call. */
export interface Invocation {
  provider: Provider;
  native: string | undefined;
  /** Which settings file the entry is in, for providers that run each. */
  entry: string;
  /** Set by `--async`: the same arguments without that flag. */
  workerArgs?: string[];
  loaded?: LoadedAhead;
  keepWiring?: KeepWiring;
}

/** The installed workspace around a directory, and its config, read since the call began. */
export interface LoadedAhead {
  cwd: string;
  workspace: Workspace;
  config: ConfigInForce;
}

export interface Reply {
  stdout: string;
  stderr: string;
  /** To be called once stdout has reached the provider. */
  onWritten?(): void;
}

/** Encodes a verdict for the provider. A message that it would not show on this event goes to stderr, for its own logs. */
export function renderReply(
  provider: Provider,
  verdict: Verdict,
  native: string | undefined,
  call?: ProviderCall,
): Reply {
  const showsMessage = (native && provider.events[native]?.honours.includes('message')) ?? true;
  const sent = showsMessage ? verdict : { ...verdict, message: undefined };
  const isEmpty = Object.values(sent).every((value) => value === undefined);
  const stdout = isEmpty ? provider.noOpinion : provider.encode(mendTexts(sent), native ?? '', call);
  return { stdout: stdout && `${stdout}\n`, stderr: !showsMessage && verdict.message ? `${verdict.message}\n` : '' };
}

/** Replaces half emojis, which `slice` can leave. Strict JSON parsers refuse a whole reply over one, deny and all. */
function mendTexts(verdict: Verdict): Verdict {
  return mapStrings(verdict, (text) => text.toWellFormed());
}
