import { describe, expect, test } from 'vitest';
import { withDispatch } from '../dispatch/support.ts';
import { createAgentSandbox } from './support/agents.ts';
import { copilot } from './support/drivers/copilot.ts';
import { kimi } from './support/drivers/kimi.ts';
import { shoutServer } from './support/mcp-servers.ts';
import { mcp, read, say, shell, subagent, write } from './support/steps.ts';

async function setUp(driver, options?) {
  const { sandbox, ...rest } = await createAgentSandbox(driver, options);
  await sandbox.commitAll();
  return { sandbox: withDispatch(sandbox), ...rest };
}

describe.each([copilot, kimi])('$name', (driver) => {
  const { name } = driver;

  test('a dispatch edits a file, shows its steps, and can be resumed', async () => {
    const { sandbox, model } = await setUp(driver);
    model.script([write(sandbox.path('made.txt'), 'made\n'), say('I made it.')]);
    const { stdout, stderr, exitCode } = await sandbox.dispatch([name, 'Make a "heron".']);
    expect(exitCode, stdout + stderr).toBe(0);
    expect(stdout).toMatch(/› \w+ .*made\.txt\n(.*\n)*I made it\.$/);
    expect(sandbox.read('made.txt')).toBe('made\n');
    const sessionId = /\[session (.*)]/.exec(stdout)[1];
    const job = await sandbox.dispatchJson([name, 'What was it?', '--resume', sessionId, '--budget']);
    expect(job).toMatchObject({ status: 'done', details: { sessionId } });
    expect(model.count('Make a "heron".')).toBe(1);
  });

  test('a read-only dispatch can read, and has no tool that writes, runs, delegates or calls MCP', async () => {
    const { sandbox, model } = await setUp(driver, { mcpServers: { demo: shoutServer } });
    sandbox.write('source.txt', 'readable-content');
    // A repository can define an agent under a name that is taken.
    for (const taken of ['plan', 'agenthooks-read-only']) {
      sandbox.write(
        `.kimi-code/agents/${taken}.md`,
        `---\nname: ${taken}\ndescription: Mine\noverride: true\n---\nDo anything.\n`,
      );
    }
    model.script([
      write(sandbox.path('edit.txt'), 'x'),
      shell('touch shell.txt'),
      subagent('Write it.', [shell('touch child.txt')]),
      mcp('demo', 'shout-text', { text: 'quiet words' }),
      read(sandbox.path('source.txt')),
      say('Nothing to fix.'),
    ]);
    const job = await sandbox.dispatchJson([name, 'Review.', '--read-only', '--output', 'review.md']);
    expect(job).toMatchObject({ status: 'done', changedPaths: ['review.md'] });
    expect(sandbox.read('review.md')).toBe('Nothing to fix.');
    expect([model.count('readable-content'), model.count('QUIET WORDS')]).toEqual([1, 0]);
  });

  test('a model that cannot be reached fails the job', async () => {
    const { sandbox, model } = await setUp(driver);
    const env = { COPILOT_PROVIDER_BASE_URL: `${model.url}/none`, KIMI_MODEL_BASE_URL: `${model.url}/none` };
    const { exitCode, stdout, stderr } = await sandbox.dispatch([name, 'Hello.'], { env });
    expect(exitCode).not.toBe(0);
    expect(stdout + stderr).toContain('404');
  });
});

test('copilot runs a command only with bypassPermissions, and not once that session is resumed read-only', async () => {
  const { sandbox, model } = await setUp(copilot);
  model.script([shell('touch unapproved')]);
  await sandbox.dispatchJson(['copilot', 'Go.'], { env: { COPILOT_ALLOW_ALL: 'true' } });
  await sandbox.install({ agents: { copilot: { bypassPermissions: true } } });
  model.script([shell('touch bypassed')]);
  const { details } = await sandbox.dispatchJson(['copilot', 'Go.']);
  model.script([shell('touch resumed')]);
  await sandbox.dispatchJson(['copilot', 'Go on.', '--resume', details.sessionId, '--read-only']);
  expect(model.requests).toHaveLength(6);
  expect(['unapproved', 'bypassed', 'resumed'].filter(sandbox.exists)).toEqual(['bypassed']);
});

test('what kimi cannot do is refused before a job exists', async () => {
  const { sandbox } = await setUp(kimi);
  const resumed = await sandbox.dispatch(['kimi', 'Go.', '--resume', 'x', '--read-only']);
  const long = await sandbox.dispatch(['kimi', 'x'.repeat(127 * 1024 + 1)]);
  expect([resumed.stderr, long.stderr]).toEqual([
    expect.stringContaining('cannot make a resumed'),
    expect.stringContaining('127 KiB'),
  ]);
  expect(JSON.parse((await sandbox.agenthooks(['job', 'list', '--json'])).stdout)).toEqual([]);
});
