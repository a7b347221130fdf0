import type { ConfiguredHook } from '../../config/config.ts';
import { isCommitGate } from '../../hooks/git/run-on-staged.ts';
import { isBackgroundHook, isFileGuard, isGuard, listCoveredClasses } from '../../hooks/match/select-hooks.ts';
import type { ToolClass } from '../../protocol/event.ts';
import {
  type AgentEventName,
  isBeforeTool,
  type Shorthand,
  shorthands,
  toolClasses,
  toolEvents,
} from '../../protocol/event-names.ts';
import type { Subscription } from '../../providers/contracts/setup.ts';
import { type Provider, takesContextAfterTools } from '../../providers/provider.ts';

// Sessions and turns are tracked whether or not a hook wants these.
const bookkeepingEvents: readonly AgentEventName[] = [
  'session-start',
  'session-end',
  'prompt',
  'stop',
  'subagent-start',
  'subagent-stop',
];

/** The events that we need with no hook at all. With `fixedEntries`, every one that has a common name. */
export function listBaseSubscriptions(provider: Provider, fixedEntries: boolean): Subscription[] {
  return Object.entries(provider.events)
    .filter(([, { event, endsTurn }]) => endsTurn || (event && (fixedEntries || bookkeepingEvents.includes(event))))
    .map(([native]) => ({ native }));
}

export function listHookSubscriptions(provider: Provider, hooks: readonly ConfiguredHook[]): Subscription[] {
  return hooks.flatMap((hook) =>
    hook.on.flatMap((name) => {
      const shorthand = shorthands.get(name);
      return Object.entries(provider.events).flatMap(([native, { event, also }]): Subscription[] => {
        const isNamed = name === event || also?.some((each) => each === name) || name === `${provider.name}:${native}`;
        if (!isNamed && !(event && shorthand?.events.includes(event))) return [];
        const tools = event && toolEvents.includes(event) ? listTools(provider, hook, event, shorthand) : undefined;
        return tools?.length === 0 ? [] : [{ native, tools }];
      });
    }),
  );
}

/**
 * The end of every tool call, if a hook may relay a result: it reaches a busy session after its next call of any tool.
 * An idle one may need an entry that waits after its stop.
 */
export function listRelaySubscriptions(provider: Provider, hooks: readonly ConfiguredHook[]): Subscription[] {
  if (!hooks.some((hook) => isBackgroundHook(hook) && hook.relay !== 'never')) return [];
  return Object.entries(provider.events).flatMap(([native, { event, honours }]): Subscription[] => {
    if (event === 'stop' && provider.relay?.wakesFromHook) return [{ native, wakes: true }];
    return (event === 'post-tool' || event === 'tool-error') && honours.includes('context') ? [{ native }] : [];
  });
}

/** The end of each tool call before which a hook may give context, for a provider that can take it only afterwards. */
export function listDeferralSubscriptions(provider: Provider, hooks: readonly ConfiguredHook[]): Subscription[] {
  if (!takesContextAfterTools(provider)) return [];
  const speakers = hooks.filter(
    ({ context, module, output }) => (context ?? module) !== undefined || output === 'json',
  );
  const after = Object.keys(provider.events).filter((native) => provider.events[native]?.event === 'post-tool');
  return listHookSubscriptions(provider, speakers)
    .filter(({ native }) => provider.events[native]?.defersContext)
    .flatMap(({ tools }) => after.map((native) => ({ native, tools })));
}

/**
 * The shell events that stand in for git's hooks, for a provider that turns those off. A gate needs the start of each
 * command, and `post-commit` its end as well.
 */
export function listGitCoverSubscriptions(provider: Provider, hooks: readonly ConfiguredHook[]): Subscription[] {
  if (!provider.skipsGitHooks) return [];
  const standIns = (name: string): string[] => {
    if (name === 'post-commit') return ['pre-shell', 'post-shell'];
    return name === 'pre-commit' || name === 'pre-push' ? ['pre-shell'] : [];
  };
  return listHookSubscriptions(
    provider,
    hooks.map((hook) => ({ ...hook, on: hook.on.flatMap(standIns) })),
  );
}

/** The start of each call that may touch a file, if a commit's hooks may hide unstaged work: such a call must wait. */
export function listWaitingSubscriptions(provider: Provider, hooks: readonly ConfiguredHook[]): Subscription[] {
  const gate = hooks.find((hook) => !isBackgroundHook(hook) && !isGuard(hook) && hook.on.some(isCommitGate));
  return gate ? listHookSubscriptions(provider, [{ ...gate, on: ['pre-read', 'pre-edit', 'pre-shell'] }]) : [];
}

/** One subscription for each native event, in the provider's order, so that a config always renders the same bytes. */
export function mergeSubscriptions(provider: Provider, subscriptions: readonly Subscription[]): Subscription[] {
  return Object.keys(provider.events).flatMap((native) => {
    const wanted = subscriptions.filter((subscription) => subscription.native === native);
    if (wanted.length === 0) return [];
    if (wanted.some(({ wakes }) => wakes)) return { native, wakes: true };
    if (wanted.some(({ tools }) => !tools)) return { native };
    return { native, tools: [...new Set(wanted.flatMap(({ tools = [] }) => tools))].sort() };
  });
}

export function subtractSubscriptions(
  wanted: readonly Subscription[],
  covered: readonly Subscription[],
): Subscription[] {
  return wanted.flatMap(({ native, tools, wakes }): Subscription[] => {
    const cover = covered.find((subscription) => subscription.native === native);
    if (wakes && !cover?.wakes) return [{ native, wakes }];
    if (cover && !cover.tools) return [];
    const missing = tools?.filter((tool) => !cover?.tools?.includes(tool));
    return missing?.length === 0 ? [] : [{ native, tools: missing }];
  });
}

/** The narrowest set of native tools that holds every call the hook could match. Undefined for all. */
function listTools(
  provider: Provider,
  hook: ConfiguredHook,
  event: AgentEventName,
  shorthand: Shorthand | undefined,
): string[] | undefined {
  const namesOf = (...classes: ToolClass[]): string[] => classes.flatMap((each) => provider.tools[each] ?? []);
  if (shorthand) return namesOf(...listCoveredClasses(hook, shorthand));
  if (hook.command) return namesOf('shell');
  if (hook.tool?.includes('other')) return undefined;
  const selected = hook.tool?.flatMap((selector) => {
    const toolClass = selector.startsWith('mcp:') ? 'mcp' : toolClasses.find((each) => each === selector);
    return toolClass ? namesOf(toolClass) : [selector];
  });
  if (selected || !(hook.files ?? hook.dir) || hook.guard) return selected;
  return [...namesOf('read', 'edit', 'search'), ...(isFileGuard(hook) && isBeforeTool(event) ? namesOf('shell') : [])];
}
