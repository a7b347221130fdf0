import { query } from '../store/store.ts';
import { findJob, type Job } from './job.ts';

export const depthLimit = 2;

/**
 * How deeply nested an agent started from this environment would be: 0 outside any dispatch. The parent job's record
 * counts beside AGENTHOOKS_DEPTH, since an agent can unset a variable.
 */
export function readDepth<Details extends { depth?: number }>(
  env: NodeJS.ProcessEnv,
): { depth: number; parent?: Job<Details> } {
  const { AGENTHOOKS_DEPTH: announced, AGENTHOOKS_JOB_ID: id } = env;
  const parent = id?.startsWith('agent-') ? query((store) => findJob<Details>(store, id)) : undefined;
  if (announced && !/^\d+$/.test(announced))
    throw new Error(`AGENTHOOKS_DEPTH must be a whole number, and is "${announced}".`);
  return {
    depth: Math.max(announced ? Number(announced) : -1, parent ? (parent.details?.depth ?? 0) : -1) + 1,
    parent,
  };
}
