// Which hooks make it worth tracking who changes a file.
import type { ConfiguredHook } from '../../../config/config.ts';
import { isStop } from '../../../protocol/event-names.ts';
import type { Provider } from '../../../providers/provider.ts';

interface HookSet {
  provider: Provider;
  hooks: readonly ConfiguredHook[];
}

/** The stop hooks, apart from the built-in guards, which find their own files. */
export function listStopHooks({ provider, hooks }: HookSet): ConfiguredHook[] {
  const isNativeStop = (name: string): boolean => isStop(provider.events[name.split(':')[1] ?? '']?.event);
  return hooks.filter(({ on, guard }) => !guard && on.some((name) => isStop(name) || isNativeStop(name)));
}

export function protectsWork({ hooks }: HookSet): boolean {
  return hooks.some(({ guard }) => guard === 'protect-work');
}

export function needsCallRecords(hookSet: HookSet): boolean {
  return protectsWork(hookSet) || listStopHooks(hookSet).length > 0;
}
