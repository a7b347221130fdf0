// The order that `after` and `waitFor` give the hooks of one stack of layers.
import { type ConfiguredHook, hookKey } from './config.ts';

export const orderKeys = ['after', 'waitFor'] as const;

type OrderedHook = Pick<ConfiguredHook, 'name' | 'layer' | 'after' | 'waitFor' | 'predecessors'>;

/** Gives each hook its predecessors. Indirect ones count, so that a chain holds when a hook in it has nothing to do. */
export function addPredecessors<Hook extends OrderedHook>(hooks: Hook[]): Hook[] {
  const byName = new Map(hooks.map((hook) => [hook.name, hook]));
  const reach = (start: Hook, keys: readonly (typeof orderKeys)[number][]): Set<Hook> => {
    const reached = new Set([start]);
    for (const hook of reached)
      for (const name of keys.flatMap((key) => hook[key] ?? [])) reached.add(byName.get(name) ?? start);
    reached.delete(start);
    return reached;
  };
  return hooks.map((hook) => {
    if (!hook.after && !hook.waitFor) return hook;
    const required = reach(hook, ['after']);
    const entries = [...reach(hook, orderKeys)].map((each) => [
      hookKey(each),
      required.has(each) ? 'must-pass' : 'must-end',
    ]);
    return { ...hook, predecessors: Object.fromEntries(entries) };
  });
}
