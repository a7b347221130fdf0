// Turns a call and its hooks' results into a row of the log.
import type { ConfigInForce } from '../../config/config-in-force.ts';
import { openProjectSecrets } from '../../git/repository/project-secrets.ts';
import type { Workspace } from '../../git/workspace.ts';
import type { HookEvent } from '../../protocol/event.ts';
import type { Verdict } from '../../protocol/verdict.ts';
import type { ProviderCall } from '../../providers/provider.ts';
import { maskText, withoutColors } from '../../secrets/mask.ts';
import { maskCredentials } from '../../secrets/mask-credentials.ts';
import type { Secret } from '../../secrets/values.ts';
import type { FiredHook, Firing } from '../../store/firings.ts';
import { shorten } from '../../system/text.ts';
import { findSecretsPick } from '../match/read-guards.ts';
import type { HookResult } from '../run/context.ts';

/** A hook's result, or what became of its background job. */
export type LoggedHook = Pick<HookResult, 'hook' | 'durationMs'> &
  Partial<Omit<HookResult, 'status'>> & { status: string };

export interface FiringSummary {
  event: Pick<HookEvent, 'provider' | 'event' | 'native' | 'session' | 'cwd' | 'tool'>;
  workspace: Workspace;
  /** Saves loading it again. */
  config?: ConfigInForce;
  call?: Pick<ProviderCall, 'subagent' | 'paths'>;
  startedAt: number;
  results: readonly LoggedHook[];
  verdict?: Verdict;
  notices?: readonly string[];
  /** The call failed before any hook could see it. */
  isUnhandled?: boolean;
}

const keptCharacters = 2000;
const keptPaths = 10;
// Credentials are looked for by their place only in this much of a text, which is far more than is kept.
const searchedCharacters = 40_000;

export function draftFiring(summary: FiringSummary): Firing {
  const { event, workspace, call, startedAt, results, verdict: { decision, reason } = {}, notices = [] } = summary;
  const isRefused = decision === 'deny' || decision === 'ask';
  // After the fact, or in a typed run that describes no call, a deny only says that a check failed.
  const isDenied =
    isRefused && (event.provider !== 'manual' || !!call) && !/^post-|^tool-error$|stop$/.test(event.event);
  const troubled = results.filter(
    ({ status, verdict }) => /^(failed|crashed)/.test(status) || verdict?.decision === 'ask',
  );
  const hasTexts = isRefused || troubled.length > 0 || summary.isUnhandled;
  const secrets = hasTexts || notices.length > 0 ? listSecrets(summary) : [];
  // Masking comes before cutting, which could leave a part of a secret that nothing recognises.
  const mask = (text: string): string => withoutColors(maskText(text, secrets)).plain.trim();
  const keep = (text: string | undefined): string | undefined =>
    text ? shorten(maskCredentials(shorten(mask(text), searchedCharacters)), keptCharacters) : undefined;
  const keepEnd = (text: string | undefined): string | undefined => {
    const masked = text ? maskCredentials(mask(text).slice(-searchedCharacters)) : '';
    return masked.length > keptCharacters ? `…${masked.slice(1 - keptCharacters).toWellFormed()}` : masked || undefined;
  };
  const describeHook = (result: LoggedHook): FiredHook => {
    const { hook, status, cached, skipped, durationMs, savedMs, verdict, cause, output } = result;
    return {
      name: hook.name,
      status: cached ? 'cached' : skipped ? 'skipped' : status,
      durationMs,
      savedMs,
      decision: verdict?.decision,
      ...(troubled.includes(result) && { cause: keep(cause), reason: keep(verdict?.reason), output: keepEnd(output) }),
    };
  };
  return {
    at: startedAt,
    provider: event.provider,
    event: event.event,
    native: event.native,
    root: workspace.root,
    session: event.session.id || undefined,
    subagent: call?.subagent,
    tool: event.tool?.name,
    decision,
    ...(hasTexts && {
      command: keep(event.tool?.command),
      paths: call?.paths.length ? call.paths.slice(0, keptPaths).flatMap((path) => keep(path) ?? []) : undefined,
      reason: troubled.length === 0 ? keep(reason) : undefined,
    }),
    durationMs: Date.now() - startedAt,
    hooks: results.map(describeHook),
    notes: notices.flatMap((notice) => keep(notice) ?? []),
    isDenied,
    hasFailed: summary.isUnhandled || troubled.some((result) => hasFailed(result, isDenied)),
    isQuiet: !decision && notices.length === 0 && results.every(isSilentGuard),
  };
}

/** Committed values too, since telling them apart would start git. */
function listSecrets({ workspace, event, config }: FiringSummary): readonly Secret[] {
  return openProjectSecrets(workspace, event.cwd, config && findSecretsPick(workspace, config)).listCandidates();
}

function hasFailed({ status, verdict, cause }: LoggedHook, isDenied: boolean): boolean {
  return status !== 'passed' && !(isDenied && verdict?.decision === 'deny' && !cause);
}

function isSilentGuard({ hook, status, verdict = {} }: LoggedHook): boolean {
  return hook.guard !== undefined && status === 'passed' && !Object.values(verdict).some(Boolean);
}
