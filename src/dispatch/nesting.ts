import { findJob } from '../jobs/job.ts';
import { query } from '../store/store.ts';
import type { AgentDetails } from './agent-details.ts';

export interface Nesting {
  depth: number;
  /** The enclosing dispatch is read-only, so this one is too. */
  readOnly: boolean;
  parent?: string;
}

const deepest = 2;

/** Where a dispatch from this environment would stand. The record counts too, since an agent can unset a variable. */
export function readNesting(env: NodeJS.ProcessEnv): Nesting {
  const { AGENTHOOKS_DEPTH: announced, AGENTHOOKS_JOB_ID: id, AGENTHOOKS_DISPATCH: mode } = env;
  const parent = id?.startsWith('agent-') ? query((store) => findJob<Partial<AgentDetails>>(store, id)) : undefined;
  if (announced && !/^\d+$/.test(announced))
    throw new Error(`AGENTHOOKS_DEPTH must be a whole number, and is "${announced}".`);
  const depth = Math.max(announced ? Number(announced) : -1, parent ? (parent.details?.depth ?? 0) : -1) + 1;
  if (depth > deepest)
    throw new Error(`this dispatch would be at depth ${depth}, over the nesting limit of ${deepest}.`);
  return { depth, readOnly: mode === 'read-only' || parent?.details?.readOnly === true, parent: parent?.id };
}
