// Turns another tool's order of running into `after` and `waitFor`.
import type { ConvertedHook } from './conversion.ts';

export interface Group {
  /** Both of the last two run one step after another. `piped` also stops at a failure. */
  mode: 'parallel' | 'sequential' | 'piped';
  steps: Step[];
}

export type Step = ConvertedHook | Group;

/** A step's hooks, each with the ids of those that it directly follows. */
export function arrange(step: Step, after: string[] = [], waitFor: string[] = []): ConvertedHook[] {
  if (!('steps' in step)) return [{ ...step, after, waitFor }];
  let previous: ConvertedHook[] = [];
  return step.steps.flatMap((each) => {
    let hooks: ConvertedHook[];
    if (step.mode === 'parallel' || previous.length === 0) hooks = arrange(each, after, waitFor);
    else if (step.mode === 'piped') hooks = arrange(each, listLast(previous, ['after']));
    else hooks = arrange(each, after, listLast(previous, ['after', 'waitFor']));
    if (hooks.length > 0) previous = hooks;
    return hooks;
  });
}

/** The ids that no other of these hooks follows. To follow those is to follow them all. */
function listLast(hooks: readonly ConvertedHook[], keys: readonly ('after' | 'waitFor')[]): string[] {
  const followed = hooks.flatMap((hook) => keys.flatMap((key) => hook[key] ?? []));
  return hooks.map(({ id }) => id).filter((id) => !followed.includes(id));
}
