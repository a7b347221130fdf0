import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { areWorkersGone, hasUnsettledJobs } from '../support/jobs.ts';
import { createSandbox } from '../support/sandbox.ts';
import { waitUntil } from '../support/waiting.ts';

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 100 });

/** A custom agent whose prompt is the shell script that it runs. A read-only notice or a request for a result is cut off. */
const scriptAgent = {
  command: 'sh',
  fixedArgs: ['-c', 'eval "$(printf "%s\\n" "$0" | grep -v -e "^This is a read-only" -e "^When you are done")"'],
};

const reporter = `console.log(JSON.stringify({
  args: process.argv.slice(1), stdin: fs.readFileSync(0, 'utf8'), cwd: process.cwd(), env: process.env }))`;

/** A custom agent that prints how it was started. */
export const reportingAgent = { command: process.execPath, fixedArgs: ['-e', reporter, '--'] };

/** Adds `dispatch` and its kin to a sandbox, and ends whatever jobs the test leaves. */
export function withDispatch(sandbox) {
  const json = async (args, options?) => {
    const { stdout, stderr } = await sandbox.agenthooks([args[0], '--json', ...args.slice(1)], options);
    expect(stdout, stderr).not.toBe('');
    return JSON.parse(stdout);
  };
  const listJobs = () => json(['job', 'list', '--all']);
  onTestFinished(async () => {
    if (hasUnsettledJobs(sandbox)) {
      for (const { id, settled } of await listJobs()) if (!settled) await sandbox.agenthooks(['job', 'kill', id]);
      await eventually(async () => expect((await listJobs()).filter(({ settled }) => !settled)).toEqual([]));
    }
    await waitUntil(() => areWorkersGone(sandbox));
  });
  return {
    ...sandbox,
    dispatch: (args, options?) => sandbox.agenthooks(['dispatch', ...args], options),
    /** The settled job, or with `--dry-run` the plan. */
    dispatchJson: (args, options?) => json(['dispatch', ...args], options),
    report: async (args, options?) => JSON.parse((await json(['dispatch', ...args], options)).details.answer),
    listJobs,
    /** The settled job, once its result has been relayed too. */
    async waitForJob(id) {
      const [job] = (await json(['job', 'wait', id])).jobs;
      await waitUntil(() => areWorkersGone(sandbox, id));
      return job;
    },
    listRuns: () => (existsSync(join(sandbox.state, 'runs')) ? readdirSync(join(sandbox.state, 'runs')) : []),
  };
}

/** A sandbox with the agents `script` and `reporter`, and any others, approved. */
export async function createDispatchSandbox(agents = {}, hooks = {}) {
  const sandbox = withDispatch(await createSandbox());
  await sandbox.install({ providers: [], agents: { script: scriptAgent, reporter: reportingAgent, ...agents }, hooks });
  await sandbox.commitAll();
  return sandbox;
}
