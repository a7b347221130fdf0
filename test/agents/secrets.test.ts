import { describe, expect, test } from 'vitest';
import { maskOf, readState, value } from '../support/secrets.ts';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { honours } from './support/capabilities.ts';
import { read, shell, write } from './support/steps.ts';

describe.each(drivers)('$name', (driver) => {
  async function arrange() {
    const context = await createAgentSandbox(driver);
    // The PIN is too short to be masked, so it shows whether a read got through.
    context.sandbox.write('.env', `API_KEY=${value}\nPIN=pin4711\n`);
    context.sandbox.write('.env.example', 'API_KEY=fill-me-in\n');
    context.sandbox.write('start.sh', '. ./.env\necho "started with $API_KEY"\nexit "${1:-0}"\n');
    await context.sandbox.install({ providers: [driver.name], use: 'protect-secrets' });
    return context;
  }

  test('no direct read of .env succeeds, and its example can be read', async () => {
    const { agent, model } = await arrange();
    const commands = ['cat .env', 'head -5 < .env', 'grep -r PIN .', 'cat .e*', 'cat .env.example'];
    const turn = await agent.run([...(driver.name === 'codex' ? [] : [read('.env')]), ...commands.map(shell)]);
    expect(turn.answer, turn.output).toBe('done');
    expect(model.seen()).not.toContain('pin4711');
    expect(model.seen()).toContain('holds secrets');
    expect(model.seen()).toContain('fill-me-in');
  });

  test('a value that a program prints is masked, or else its leak is reported', async () => {
    const { sandbox, agent, model } = await arrange();
    const turn = await agent.run([shell('sh start.sh'), shell('true')]);
    expect(turn.answer, turn.output).toBe('done');
    const canMask = honours(driver, 'post-tool', 'output');
    expect(model.seen().includes(value)).toBe(!canMask);
    expect(model.seen().includes(`started with ${maskOf('API_KEY')}`)).toBe(canMask);
    expect(model.seen().includes('exit code is lost')).toBe(driver.name === 'codex');
    if (canMask) expect(readState(sandbox)).not.toContain(value);
    else {
      // Its hooks may run after the turn has gone on.
      await agent.run([], { resume: turn.sessionId });
      expect(model.seen()).toContain('The value of API_KEY reached the model');
    }
  });

  test.runIf(honours(driver, 'post-tool', 'output'))('so is one from a command that fails', async () => {
    const { agent, model } = await arrange();
    const turn = await agent.run([shell('sh start.sh 3')]);
    expect(model.seen().includes(value)).toBe(driver.name === 'claude');
    expect(model.seen().includes('The value of API_KEY reached the model'), turn.output).toBe(driver.name === 'claude');
  });

  test('the mask is not written to a file, nor is .env overwritten', async () => {
    const { sandbox, agent } = await arrange();
    await agent.run([
      write('config.js', `key = '${maskOf('API_KEY')}'\n`),
      shell('cp .env.example .env'),
      write('allowed', 'x\n'),
    ]);
    expect(['config.js', 'allowed'].map(sandbox.exists)).toEqual([false, true]);
    expect(sandbox.read('.env')).toContain(value);
  });
});
