import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { shell } from './support/steps.ts';

const events = ['session-start', 'prompt', 'pre-shell', 'post-shell', 'stop'];
const recordEvents = (scope) =>
  Object.fromEntries(events.map((on) => [`${scope}-${on}`, { on, run: `echo ${on} >> ${scope}.log` }]));
const onceEach = `${events.join('\n')}\n`;

describe.each(drivers)('$name', (driver) => {
  async function installForUser(sandbox) {
    const config = { providers: [driver.name], hooks: recordEvents('user') };
    sandbox.write(join(sandbox.home, '.config/agenthooks/config.yaml'), JSON.stringify(config));
    await sandbox.agenthooks(['install', '--user'], { reject: true });
  }

  test('a user entry serves a repository that has no config', async () => {
    const { sandbox, agent } = await createAgentSandbox(driver);
    await installForUser(sandbox);
    await agent.run([shell('true')]);
    expect(sandbox.read('user.log')).toBe(onceEach);
  });

  test('a project entry and a user entry together run each hook once', async () => {
    const { sandbox, agent, install } = await createAgentSandbox(driver);
    await installForUser(sandbox);
    await install(recordEvents('project'));
    await agent.run([shell('true')]);
    expect(sandbox.read('user.log')).toBe(onceEach);
    expect(sandbox.read('project.log')).toBe(onceEach);
  });
});
