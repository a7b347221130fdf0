import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describeError } from '../../system/errors.ts';
import { resolveRealPath, unlessMissing, writeFileAtomically } from '../../system/files.ts';
import type { Delivery } from '../types.ts';
import { readUntrustedFile } from './untrusted-file.ts';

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

function stageAnswer(path: string, answer: string): void {
  rmSync(path, { recursive: true, force: true });
  writeFileSync(path, answer, { mode: 0o600, flag: 'wx' });
}
