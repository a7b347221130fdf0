import type { Config } from '../../config/config.ts';
import type { Workspace } from '../../git/workspace.ts';
import { isBackgroundHook } from '../../hooks/match/select-hooks.ts';
import { isGitEvent } from '../../protocol/event-names.ts';
import type { Diagnosis } from '../../providers/contracts/diagnosis.ts';
import { timeoutSecondsOf } from '../../providers/provider.ts';
import { formatDuration } from '../../system/text.ts';
import { isInUse, type LoadedProvider } from '../entries/loaded-provider.ts';
import { planProjectFiles } from '../entries/provider-files.ts';
import { listHookSubscriptions } from '../entries/subscriptions.ts';
import { readWishes } from '../entries/user-wishes.ts';
import { catchAsFinding, describeDrift, type Section } from './section.ts';

/** Checks one provider. Undefined for one that the config does not list and this person does not use. */
export function checkProvider(
  loaded: LoadedProvider,
  workspace: Workspace,
  config: Config,
  lastFired: Section['lastFired'],
): Section | undefined {
  const { provider, setup } = loaded;
  const { name, title } = provider;
  const { layers } = config;
  const hasUserEntries = 'user' in readWishes(name);
  if (!hasUserEntries && ![layers.repository, layers.local].some((layer) => layer?.providers?.includes(name))) {
    if (!isInUse(loaded)) return undefined;
    const unlisted = {
      isBroken: false,
      problem: 'You use it, and the config does not list it.',
      fix: `Add ${name} to "providers", then run \`agenthooks install\``,
    };
    return { name, title, wired: false, trusted: false, lastFired, findings: [unlisted] };
  }
  const plan = planProjectFiles(loaded, workspace, layers, false);
  const drift = describeDrift(plan);
  const untrusted: Diagnosis[] =
    planProjectFiles(loaded, workspace, layers, true).changes.length > plan.changes.length
      ? [
          {
            isBroken: true,
            isTrust: true,
            problem: 'It does not trust our entries, and skips them in silence.',
            fix: 'agenthooks install',
          },
        ]
      : [];
  const own =
    plan.problems.length > 0 ? [] : catchAsFinding(() => setup.diagnose?.({ workspace, hasUserEntries }) ?? []);
  // Missing trust counts as broken only if this person uses the provider. A team lists some that not everyone starts.
  const isPresent = lastFired !== null || isInUse(loaded);
  const findings = [
    ...drift,
    ...untrusted,
    ...own.map((each) => (each.isTrust && !isPresent ? { ...each, isBroken: false } : each)),
    ...checkFit(loaded, config),
  ];
  return {
    name,
    title,
    wired: drift.length === 0,
    trusted: !findings.some(({ isTrust }) => isTrust),
    lastFired,
    findings,
  };
}

/**
 * Finds hooks that want an event which this provider lacks, or more time than it gives.
 * A built-in hook's own events are no finding: they are chosen to cover every provider between them.
 */
function checkFit({ provider }: LoadedProvider, { hooks, layers }: Config): Diagnosis[] {
  return hooks.flatMap((hook) =>
    hook.on
      .filter((event) => !isGitEvent(event) && !event.includes(':'))
      .flatMap((event): Diagnosis[] => {
        const [subscription] = listHookSubscriptions(provider, [{ ...hook, on: [event] }]);
        if (!subscription) {
          if (Object.values(layers).some(({ use }) => use?.[hook.name]?.includes(event))) return [];
          return [
            {
              isBroken: false,
              problem: `${hook.name} never fires here on ${event}.`,
              fix: 'Add an event that this agent has, if the hook is for it too',
            },
          ];
        }
        const { native } = subscription;
        const allowedMs = timeoutSecondsOf(provider, native) * 1000;
        if (provider.events[native]?.detached || isBackgroundHook(hook) || (hook.timeout ?? 0) <= allowedMs) return [];
        const problem = `${hook.name} is ended on ${event} before its timeout: this agent waits ${formatDuration(allowedMs)}.`;
        return [{ isBroken: false, problem, fix: 'Give it `async: true`' }];
      }),
  );
}
