import {
  closeSync,
  constants,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { debugError } from '../../system/debug.ts';
import { describeError, errorCode } from '../../system/errors.ts';
import { resolveRealPath, unlessMissing, writeFileAtomically } from '../../system/files.ts';
import { isInside } from '../../system/paths.ts';
import type { AgentDefinition } from '../plan/find-agent.ts';
import type { Delivery, DispatchRequest } from '../types.ts';

/** Decides where `--output` and `--result-file` are written first: in place, or staged in the scratch directory. */
export function planDeliveries(
  { outputFile, resultFile, readOnly }: DispatchRequest,
  {
    agent,
    directory,
    scratch,
    contained,
  }: { agent: AgentDefinition; directory: string; scratch: string; contained: boolean },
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

export interface DeliveryReport {
  warnings: string[];
  /** Messages for the files that could not be delivered. Each names the staged file, which must then be kept. */
  failures: string[];
}

export function deliverResults(deliveries: readonly Delivery[], answer: string): DeliveryReport {
  const report: DeliveryReport = { warnings: [], failures: [] };
  for (const { option, requested, parent, written, fromAnswer } of deliveries) {
    try {
      if (fromAnswer) stageAnswer(written, answer);
      const content = readUntrustedFile(written, (descriptor) => readFileSync(descriptor));
      if (!content || content.toString().trim() === '') {
        const problem = content ? 'is blank' : 'is missing or not a regular file';
        report.warnings.push(`the agent's ${option} ${problem}, so nothing was delivered to ${requested}.`);
      } else if (written !== requested) {
        // We write with more rights than the agent had, so a link that it planted must not steer us.
        if (resolveRealPath(dirname(requested)) !== parent) throw new Error('its directory now leads somewhere else');
        mkdirSync(parent, { recursive: true });
        writeFileAtomically(requested, content, (unlessMissing(() => statSync(requested))?.mode ?? 0o644) & 0o777);
      }
    } catch (error) {
      report.failures.push(
        `could not write ${requested}: ${describeError(error)}. The ${option} is kept at ${written}`,
      );
    }
  }
  return report;
}

/** Reads a path that the agent controls, if it is a regular file. A link could lead to a secret, and a FIFO hang. */
export function readUntrustedFile<Value>(path: string, read: (descriptor: number) => Value): Value | undefined {
  let descriptor: number;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') debugError(`opening ${path}`, error);
    return undefined;
  }
  try {
    return fstatSync(descriptor).isFile() ? read(descriptor) : undefined;
  } finally {
    closeSync(descriptor);
  }
}

function stageAnswer(path: string, answer: string): void {
  rmSync(path, { recursive: true, force: true });
  writeFileSync(path, answer, { mode: 0o600, flag: 'wx' });
}
