import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describeError } from '../../system/errors.ts';
import { makePrivateDirectory } from '../../system/paths.ts';
import { seedBuildCache } from '../plan/build-cache.ts';
import { proveWritable } from '../plan/roots.ts';
import type { LaunchPlan } from '../types.ts';
import { buildHome } from './build-home.ts';

/** Makes the directories that the plan names. */
export async function prepareLaunch(plan: LaunchPlan): Promise<void> {
  const { scratch, buildCache, configDirectory, home, directory, deliveries, env } = plan;
  if (buildCache) seedBuildCache(buildCache);
  for (const root of [scratch, ...(buildCache ? [buildCache.path] : [])]) {
    try {
      proveWritable(makePrivateDirectory(root));
    } catch (error) {
      throw new Error(`the writable root ${root} cannot be written: ${describeError(error)}`);
    }
  }
  for (const [path, text] of Object.entries(plan.files ?? {})) writeFileSync(path, text, { mode: 0o600 });
  if (configDirectory) makePrivateDirectory(configDirectory);
  if (home) await buildHome(home, directory);
  if (env.AGENTHOOKS_AGENT_LOG) writeFileSync(env.AGENTHOOKS_AGENT_LOG, '', { mode: 0o600 });
  for (const { written } of deliveries) mkdirSync(dirname(written), { recursive: true });
}
