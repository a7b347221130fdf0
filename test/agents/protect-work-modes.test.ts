// Claude Code's modes that skip its own questions must not skip ours.
import { expect, test } from 'vitest';
import { waitUntil } from '../support/waiting.ts';
import { createAgentSandbox, endWithTest } from './support/agents.ts';
import { claude } from './support/drivers/claude.ts';
import { shell } from './support/steps.ts';

async function arrange() {
  const context = await createAgentSandbox(claude);
  const { sandbox } = context;
  sandbox.write('app.js', 'committed\n');
  await sandbox.install({ providers: 'claude', use: 'protect-work' });
  await sandbox.commitAll();
  sandbox.write('app.js', 'edited\n');
  // Claude refuses the bypass mode to root without this.
  sandbox.env.IS_SANDBOX = '1';
  return context;
}

test.each(['default', 'acceptEdits', 'dontAsk', 'bypassPermissions'])(
  "headless in the mode %s, the person's edit survives",
  async (mode) => {
    const { sandbox, agent, model } = await arrange();
    await agent.run([shell('git checkout -- .')], { flags: ['--permission-mode', mode] });
    expect(sandbox.read('app.js')).toBe('edited\n');
    expect(model.seen()).toContain('discards uncommitted work');
  },
);

test.skipIf(process.platform !== 'linux')('in a terminal, the bypass mode still asks', async () => {
  const { sandbox, model } = await arrange();
  sandbox.write(`${sandbox.home}/.claude/settings.json`, '{"skipDangerousModePermissionPrompt":true}');
  model.script([shell('git checkout -- .')]);
  const command = 'stty cols 200 rows 50; exec claude --permission-mode bypassPermissions Go.';
  const terminal = sandbox.run('script', ['-qec', command, '/dev/null'], { stdin: 'pipe', env: { TERM: 'xterm' } });
  endWithTest(terminal);
  let screen = '';
  terminal.stdout.on('data', (chunk) => {
    screen += chunk;
  });
  await waitUntil(() => screen.includes('uncommitted') && screen.includes('proceed'));
  expect(sandbox.read('app.js')).toBe('edited\n');
});
