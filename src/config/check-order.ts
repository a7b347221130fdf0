import type { HookSettings, Layer } from './config.ts';
import type { DescribedIssue } from './describe-issue.ts';
import { orderKeys } from './order.ts';
import { suggest } from './suggest.ts';

type Hooks = ReadonlyMap<string, HookSettings>;

/** What is wrong with the names under `after` and `waitFor` in one file. `hooks` also has those that it merges over. */
export function checkOrder(layer: Layer, hooks: Hooks): DescribedIssue[] {
  return Object.entries(layer.hooks ?? {}).flatMap(([name, own]) =>
    orderKeys.flatMap((key) =>
      (own[key] ?? []).flatMap((earlier, index) => {
        const message = findProblem(name, earlier, hooks);
        return message ? { path: ['hooks', name, key, index], message } : [];
      }),
    ),
  );
}

function findProblem(name: string, earlier: string, hooks: Hooks): string | undefined {
  const hook = hooks.get(earlier);
  if (!hook) {
    const others = [...hooks.keys()].filter((each) => each !== name);
    const meant = suggest(earlier, others);
    const list = earlier.includes(',')
      ? 'Write several as a list: [a, b].'
      : `The others are: ${others.join(', ') || 'none'}.`;
    return `there is no hook "${earlier}". ${meant ? `Did you mean "${meant}"?` : list}`;
  }
  const cycle = findChain(earlier, name, hooks);
  if (cycle) return `this order is a cycle: ${[name, ...cycle].join(' after ')}.`;
  return hook.async || hook.agent !== undefined
    ? `${earlier} runs in the background, so no hook can wait for it.`
    : undefined;
}

/** The shortest chain of names from one hook back to another that comes before it. */
function findChain(from: string, to: string, hooks: Hooks): string[] | undefined {
  const chains = new Map([[from, [from]]]);
  for (const [name, chain] of chains) {
    for (const next of orderKeys.flatMap((key) => hooks.get(name)?.[key] ?? []))
      if (!chains.has(next)) chains.set(next, [...chain, next]);
  }
  return chains.get(to);
}
