import { expect, test } from 'vitest';
import { eventually, withDispatch } from '../dispatch/support.ts';
import { createAgentSandbox } from './support/agents.ts';
import { codex } from './support/drivers/codex.ts';
import { mcp, shell } from './support/steps.ts';

test('a read-only Codex cannot reach past its sandbox through an approved MCP server', async () => {
  const { sandbox, model } = await createAgentSandbox(codex);
  await sandbox.install({ providers: 'codex', mcp: true });
  const config = sandbox.read('.codex/config.toml');
  sandbox.write('.codex/config.toml', `${config}default_tools_approval_mode = "approve"\n`);
  const { dispatchJson, listJobs } = withDispatch(sandbox);
  const countShellJobs = async (...flags) => {
    model.script([mcp('agenthooks', 'job_start', { command: 'true' })]);
    expect((await dispatchJson(['codex', 'Review.', ...flags])).status).toBe('done');
    return (await listJobs()).filter(({ kind }) => kind === 'bash').length;
  };
  expect(await countShellJobs('--read-only')).toBe(0);
  expect(await countShellJobs()).toBe(1);
});

test('the relay does not resume a read-only thread in a wider sandbox', async () => {
  const { sandbox, model, install } = await createAgentSandbox(codex);
  await install({});
  const { details } = await withDispatch(sandbox).dispatchJson(['codex', 'Review.', '--read-only']);
  model.script([shell('touch escaped')]);
  await sandbox.agenthooks(['relay', 'send', 'Go on.', '--session', details.sessionId]);
  await eventually(async () => {
    const { stdout } = await sandbox.agenthooks(['relay', 'status', 'msg-1', '--session', details.sessionId, '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ status: 'skipped', reason: 'sandbox-unknown' });
  });
  expect(sandbox.exists('escaped')).toBe(false);
});
