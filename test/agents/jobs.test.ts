import { describe, expect, test } from 'vitest';
import { driveJobs, gate } from '../support/jobs.ts';
import { executable } from '../support/sandbox.ts';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { codex } from './support/drivers/codex.ts';
import { mcp, shell } from './support/steps.ts';

const mcpServers = { agenthooks: { command: executable, args: ['mcp'] } };
// The test's HOME is in the temporary directory, which Codex would otherwise leave writable.
const readOnlyHome = ['-c', 'sandbox_workspace_write.exclude_slash_tmp=true'];
// What a person would settle interactively: Claude asks before any MCP tool, and Codex may not wait for a slow server.
const serverFlags = {
  claude: ['--allowedTools', 'mcp__agenthooks'],
  codex: ['-c', 'mcp_servers.agenthooks.required=true'],
};
const commit = 'echo a > a.txt && git add a.txt && git commit -qm Change';

async function setUp(driver, hooks, options = {}) {
  const made = await createAgentSandbox(driver, { mcpServers, ...options });
  await made.install(hooks);
  await made.sandbox.commitAll();
  return { ...made, ...driveJobs(made.sandbox) };
}

describe.for(drivers)('$name', (driver) => {
  test("async hooks outlive the agent's exit, and know the session that caused them", async () => {
    const { agent, list, openGate, logOf } = await setUp(driver, {
      review: { on: 'post-commit', async: true, run: `${gate()}; echo reviewed {files}` },
      tests: { on: 'stop', async: true, run: `${gate()}; echo tested {files}` },
    });
    const { sessionId, exitCode } = await agent.run([shell(commit)]);
    const session = `${driver.name}:${sessionId}`;
    expect(exitCode).toBe(0);
    expect(await list()).toMatchObject([
      { status: 'running', target: session },
      { status: 'running', session },
    ]);
    openGate();
    expect([await logOf('bash-1'), await logOf('bash-2')]).toEqual(['reviewed a.txt\n', 'tested a.txt\n']);
  });

  test('the agent starts jobs from its shell and reads one through MCP; the other ends with the session', async () => {
    const { agent, model, find, settled } = await setUp(driver, {});
    const { sessionId } = await agent.run([
      shell(`${executable} job start -- 'touch made.txt; echo answer $((6 * 7))'`),
      shell(`${executable} job start -- sleep 600`),
      mcp('agenthooks', 'job_output', { job_id: 'bash-1', wait: true }),
    ]);
    expect(model.seen()).toContain('answer 42');
    expect(model.seen()).toMatch(/changed while it ran: made.txt\].{1,2}\[status: done\]/s);
    expect(await find('bash-1')).toMatchObject({ session: `${driver.name}:${sessionId}`, committed: true });
    if (driver.can.endHeadless === false) expect(await find('bash-2')).toMatchObject({ status: 'running' });
    else expect(await settled('bash-2')).toMatchObject({ status: 'killed', reason: 'its session ended' });
  });

  test('the server that install registers reads the jobs of the session', async () => {
    const { sandbox, agent, model } = await createAgentSandbox(driver);
    await sandbox.install({ providers: [driver.name], mcp: true });
    driveJobs(sandbox);
    const start = shell(`${executable} job start -- 'echo answer $((6 * 7))'`);
    await agent.run([start, mcp('agenthooks', 'job_output', { job_id: 'bash-1', wait: true })], {
      flags: serverFlags[driver.name],
    });
    expect(model.seen()).toContain('answer 42');
  });

  test('the next prompt tells the model of a job that it never read', async () => {
    const { agent, model, settled } = await setUp(driver, {});
    const { sessionId } = await agent.run([
      mcp('agenthooks', 'job_start', { command: 'exit 3', label: 'build' }),
      () => settled('bash-1').then(() => shell('true')),
    ]);
    await agent.run([], { resume: sessionId });
    expect(model.count('Job bash-1 (build) finished unread: failed')).toBe(1);
  });
});

describe("in Codex's workspace-write sandbox", () => {
  const confined = { sandboxMode: 'workspace-write' };

  test('job start fails and names the MCP tool, which works', async () => {
    const { agent, model, list } = await setUp(codex, {}, confined);
    await agent.run([
      shell(`${executable} job start -- true`),
      mcp('agenthooks', 'job_start', { command: 'echo answer $((6 * 7))' }),
      mcp('agenthooks', 'job_output', { job_id: 'bash-1', wait: true }),
    ]);
    expect(model.seen()).toContain('would die with the command. Call the job_start tool');
    expect(model.seen()).toContain('answer 42');
    expect(await list()).toHaveLength(1);
  });

  test('the shell can read a job, without taking its worker for gone or moving the cursor', async () => {
    const { agent, model, printed } = await setUp(codex, {}, confined);
    await agent.run(
      [
        mcp('agenthooks', 'job_start', { command: `echo answer $((6 * 7)); ${gate()}` }),
        () => printed('bash-1', 'answer').then(() => shell(`${executable} job output bash-1`)),
        mcp('agenthooks', 'job_output', { job_id: 'bash-1' }),
      ],
      { flags: readOnlyHome },
    );
    expect(model.seen()).toContain('--offset 10 reads on]\n[status: running]');
    expect(model.count('answer 42')).toBe(2);
  });

  test("a commit's background hook is started by the session's next hook", async () => {
    const hooks = { review: { on: 'post-commit', async: true, run: `${gate()}; echo reviewed {files}` } };
    const { sandbox, agent, model, list, openGate, logOf } = await setUp(codex, hooks, confined);
    const { sessionId } = await agent.run([shell(commit), shell(`${executable} job list`)], {
      flags: ['--add-dir', sandbox.path('.git'), ...readOnlyHome],
    });
    expect(model.seen()).toContain("review will be started by the session's next hook");
    expect(await list()).toMatchObject([{ status: 'running', target: `codex:${sessionId}` }]);
    openGate();
    expect(await logOf('bash-1')).toBe('reviewed a.txt\n');
  });
});
