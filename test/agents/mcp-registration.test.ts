import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createAgentSandbox } from './support/agents.ts';
import { claude } from './support/drivers/claude.ts';
import { codex } from './support/drivers/codex.ts';
import { gemini } from './support/drivers/gemini.ts';
import { opencode } from './support/drivers/opencode.ts';
import { shell } from './support/steps.ts';

describe.for([claude, codex, gemini, opencode])('$name', (driver) => {
  const providers = [driver.name];
  const isListed = async (sandbox) =>
    /agenthooks\b.*\s.*\/bin\/sh/.test((await sandbox.run(driver.program, ['mcp', 'list'], { all: true })).all);

  test.for([
    { file: 'agenthooks.yaml', args: [] },
    { file: 'agenthooks.local.yaml', args: [] },
    { file: '../../home/.config/agenthooks/config.yaml', args: ['--user'] },
  ])('lists the server that $file registers, until it is uninstalled', async ({ file, args }) => {
    const { sandbox } = await createAgentSandbox(driver);
    sandbox.write(file, JSON.stringify({ providers, mcp: true }));

    await sandbox.agenthooks(['install', ...args], { reject: true });
    expect(await isListed(sandbox)).toBe(true);
    await sandbox.agenthooks(['uninstall', ...args], { reject: true });
    expect(await isListed(sandbox)).toBe(false);
  });

  test('starts the server through a launcher that is not in the default place', async () => {
    const { sandbox, agent } = await createAgentSandbox(driver);
    const state = join(sandbox.base, 'other state');
    sandbox.env.AGENTHOOKS_HOME = state;
    await sandbox.install({ providers, mcp: true });
    const launcher = join(state, 'launcher');
    sandbox.write(launcher, `echo "$* in $PWD" >>"$HOME/launched"\n${sandbox.read(launcher)}`);

    await agent.run([shell('true')]);

    expect(sandbox.read(join(sandbox.home, 'launched')).split('\n')).toContain(`mcp in ${sandbox.root}`);
  });

  test('a teammate without agenthooks works on', async () => {
    const author = await createAgentSandbox(driver);
    await author.sandbox.install({ providers, mcp: true });
    await author.sandbox.commitAll();
    const { sandbox, agent } = await createAgentSandbox(driver);
    await sandbox.git('pull', '-q', author.sandbox.root);

    const { exitCode } = await agent.run([shell('touch ran')]);

    expect([exitCode, sandbox.exists('ran'), sandbox.exists(sandbox.state)]).toEqual([0, true, false]);
  });
});
