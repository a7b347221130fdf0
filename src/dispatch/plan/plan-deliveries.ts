import { dirname, join, resolve } from 'node:path';
import { resolveRealPath } from '../../system/files.ts';
import { isInside } from '../../system/paths.ts';
import type { Delivery, DispatchRequest } from '../types.ts';
import type { AgentDefinition } from './find-agent.ts';

interface RunPlace {
  agent: AgentDefinition;
  directory: string;
  scratch: string;
  contained: boolean;
}

/** Decides where `--output` and `--result-file` are written first: in place, or staged in the scratch directory. */
export function planDeliveries(
  { outputFile, resultFile, readOnly }: DispatchRequest,
  { agent, directory, scratch, contained }: RunPlace,
): Delivery[] {
  const plan = (option: Delivery['option'], path: string, stagedName: string, fromAnswer: boolean): Delivery => {
    const requested = resolve(directory, path);
    // A path outside the directory is staged too, since an agent's own sandbox ends there.
    const isStaged = readOnly || contained || fromAnswer || !isInside(directory, requested);
    const parent = resolveRealPath(dirname(requested));
    return { option, requested, parent, written: isStaged ? join(scratch, stagedName) : requested, fromAnswer };
  };
  const cannotWrite = readOnly === true && !agent.writesWhenReadOnly;
  return [
    ...(outputFile === undefined ? [] : [plan('output', outputFile, 'agent-output.txt', !agent.writesAnswerFile)]),
    ...(resultFile === undefined ? [] : [plan('result file', resultFile, 'agent-result.md', cannotWrite)]),
  ];
}
