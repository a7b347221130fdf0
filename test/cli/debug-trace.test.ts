import { expect, test } from 'vitest';
import { createCaller } from '../support/agent-events.ts';
import { createSandbox } from '../support/sandbox.ts';

const env = { AGENTHOOKS_DEBUG: '1' };

test('the trace says why a message took its route, and does not quote it', async () => {
  const sandbox = await createSandbox();
  await createCaller(sandbox).prompt();
  const { stdout, stderr } = await sandbox.agenthooks(['relay', 'send', 'hunter2', '--session', 'session-1'], { env });
  expect(stderr).toContain('direct delivery of msg-1 ends as skipped (session-busy), so it waits in the outbox');
  expect(stderr).not.toContain('hunter2');
  expect(stdout).not.toContain('debug');
});

test('the trace names a job and its owner, and does not quote its command', async () => {
  const sandbox = await createSandbox();
  const { stdout, stderr } = await sandbox.agenthooks(['job', 'start', '--', 'echo hunter2'], { env });
  await sandbox.agenthooks(['job', 'wait', 'bash-1']);
  expect(stdout).toBe('bash-1');
  expect(stderr).toContain('job bash-1 is created for repository:');
  expect(stderr).not.toContain('hunter2');
});
