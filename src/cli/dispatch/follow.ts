import type { AgentDetails } from '../../dispatch/run/agent-details.ts';
import type { Job } from '../../jobs/job.ts';
import { readJobLog } from '../../jobs/job-log.ts';
import { killJob } from '../../jobs/kill-job.ts';
import { takeEvidence } from '../../jobs/leases.ts';
import { waitUntilSettled } from '../../jobs/wait-for-jobs.ts';
import { transact } from '../../store/store.ts';
import { MiB } from '../../system/limits.ts';
import { whileInterruptible } from '../../system/process/interruption.ts';

/**
 * Starts a job and prints its output until it settles. Ctrl-C kills the job. The job's cursor does not move, so `job
 * output` still has it all.
 */
export function followJob(
  start: () => Job,
  print: (bytes: Buffer) => void,
): Promise<{ job: Job<AgentDetails>; evidence?: string }> {
  return whileInterruptible(async (signal) => {
    let job = start();
    signal.addEventListener('abort', () => transact((store) => killJob(store, job, `its caller got ${signal.reason}`)));
    for (let offset = 0; ; ) {
      const { bytes, size } = readJobLog(job, offset, MiB);
      print(bytes);
      offset += bytes.length;
      if (offset < size) continue;
      if (job.settledAt !== null) break;
      [job = job] = await waitUntilSettled([job], { timeoutMs: 100 });
    }
    return { job: job as Job<AgentDetails>, evidence: transact((store) => takeEvidence(store, job.session, job)) };
  });
}
