import { expect, test } from 'vitest';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { shell } from './support/steps.ts';

test.each(drivers)('$name hears once that a stop gate lacks its dependencies, and can then stop', async (driver) => {
  const { sandbox, agent, model, install } = await createAgentSandbox(driver);
  sandbox.write('package.json', JSON.stringify({ devDependencies: { checker: '1' } }));
  sandbox.write('package-lock.json', '{}');
  await install({ types: { on: 'stop', files: '*.ts', run: 'checker' } });
  await sandbox.commitAll();
  const turn = await agent.run([shell('echo x > a.ts')]);
  expect(turn.exitCode, turn.output).toBe(0);
  expect(model.requests.map(({ text }) => text.includes('Run `npm ci`'))).toEqual([false, false, true]);
});
