import { expect, test } from 'vitest';
import { createCaller } from '../../support/agent-events.ts';
import { createSandbox } from '../../support/sandbox.ts';

test("it shows this worktree's sessions, jobs, messages and unapproved changes", async () => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: 'claude' });
  expect((await sandbox.agenthooks(['status'])).stdout).toBe('Nothing is running or waiting.');

  await createCaller(sandbox).prompt();
  const { stdout: id } = await sandbox.agenthooks(['job', 'start', '--label', 'nap', '--', 'sleep', '60']);
  await sandbox.agenthooks(['relay', 'send', 'a finding']);
  sandbox.write('agenthooks.yaml', 'providers: codex');
  const [{ stdout }, elsewhere] = [
    await sandbox.agenthooks(['status']),
    await sandbox.agenthooks(['status', '--json'], { cwd: sandbox.home }),
  ];
  await sandbox.agenthooks(['job', 'kill', id]);
  await sandbox.agenthooks(['job', 'wait', id]);

  expect(stdout).toMatch(
    /not approved.*\nSessions:\n {2}claude session-1: .*\nJobs:\n {2}bash-1 +running.*nap\nMessages:\n {2}msg-1 .*pending.*\n +a finding$/,
  );
  expect(JSON.parse(elsewhere.stdout)).toEqual({
    notices: [],
    hidden: [],
    findings: [],
    unreviewed: [],
    sessions: [],
    jobs: [],
    messages: [],
  });
});
