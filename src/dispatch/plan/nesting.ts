import { depthLimit, readDepth } from '../../jobs/depth.ts';
import type { AgentDetails } from '../run/agent-details.ts';

export interface Nesting {
  depth: number;
  /** The enclosing dispatch is read-only, so this one is too. */
  readOnly: boolean;
  parent?: string;
}

/** Where a dispatch from this environment would stand. */
export function readNesting(env: NodeJS.ProcessEnv): Nesting {
  const { depth, parent } = readDepth<Partial<AgentDetails>>(env);
  if (depth > depthLimit)
    throw new Error(`this dispatch would be at depth ${depth}, over the nesting limit of ${depthLimit}.`);
  const readOnly = env.AGENTHOOKS_DISPATCH === 'read-only' || parent?.details?.readOnly === true;
  return { depth, readOnly, parent: parent?.id };
}
