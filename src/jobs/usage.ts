import type { Usage } from '../providers/contracts/dispatch.ts';
import type { Job } from './job.ts';

/** What a job's agent has reported that it spent, over all its runs. */
export function readUsage({ details }: Job): Usage | undefined {
  return Object(details).usage;
}

/** The sum of these reports. It is undefined where they count nothing, as when a server gives no figures. */
export function addUsage(...reports: (Partial<Usage> | undefined)[]): Usage | undefined {
  const sum = (key: keyof Usage): number => reports.reduce((total, each) => total + (Number(each?.[key]) || 0), 0);
  const usage = {
    inputTokens: sum('inputTokens'),
    cachedTokens: sum('cachedTokens'),
    outputTokens: sum('outputTokens'),
    costUsd: Number(sum('costUsd').toFixed(6)) || undefined,
  };
  return Object.values(usage).some(Boolean) ? usage : undefined;
}

export function describeUsage(job: Job): string | undefined {
  const usage = readUsage(job);
  return usage && formatUsage(usage);
}

/** Such as `12,400 tokens in, 310 out, $0.04`. */
export function formatUsage({ inputTokens, outputTokens, costUsd }: Usage): string {
  const cost = costUsd === undefined ? '' : costUsd < 0.01 ? ', under $0.01' : `, $${costUsd.toFixed(2)}`;
  return `${inputTokens.toLocaleString('en')} tokens in, ${outputTokens.toLocaleString('en')} out${cost}`;
}
