import type { Dependencies } from '../../../../builtins/tools/tool.ts';
import type { ConfiguredHook } from '../../../../config/config.ts';
import { query } from '../../../../store/store.ts';
import { debug } from '../../../../system/debug.ts';
import { describeError } from '../../../../system/errors.ts';
import type { Target } from '../../../match/select-hooks.ts';
import { findCachedPass, readCachedReads } from '../cached-passes.ts';
import { type DiskView, memoize } from './disk-view.ts';
import { type NamedPasses, namePasses, type Surroundings, type Unit } from './keys/name-passes.ts';
import { findChangedRead } from './reads/reads.ts';

export interface Lookup extends NamedPasses {
  /** The units that have no pass. */
  pending: Unit[];
  /** The longest of the runs that passed the others. */
  savedMs: number;
}

/** Finds what a tool has passed already in one directory. Undefined where the cache cannot be used. */
export async function lookUp(
  hook: ConfiguredHook,
  dependencies: Dependencies,
  target: Target,
  context: Surroundings,
  view: DiskView,
): Promise<Lookup | undefined> {
  try {
    const { site, units } = await namePasses(hook, dependencies, target, context, view);
    if (process.env.AGENTHOOKS_CACHE === '0') return { site, units, pending: units, savedMs: 0 };
    const passes = query((store) => units.map(({ key }) => findCachedPass(store, key)));
    const isCurrent = memoize(async (id) => {
      const record = query((store) => readCachedReads(store, id));
      const changed = record === undefined ? 'its record' : await findChangedRead(record, site);
      if (changed) debug(`hook ${hook.name}: a cached pass is void, because ${changed} changed`);
      return !changed;
    });
    const durations = await Promise.all(
      passes.map(async (pass) => (pass && (!pass.reads || (await isCurrent(pass.reads))) ? pass.durationMs : -1)),
    );
    const pending = units.filter((_, index) => durations[index] === -1);
    return { site, units, pending, savedMs: Math.max(0, ...durations) };
  } catch (error) {
    return explainDoubt(hook, error);
  }
}

export function explainDoubt({ name }: ConfiguredHook, error: unknown): undefined {
  debug(`hook ${name}: not cached, because ${describeError(error)}`);
}
