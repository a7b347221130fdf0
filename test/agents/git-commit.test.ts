import { expect, test } from 'vitest';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { shell } from './support/steps.ts';

test.for(drivers)("$name: a pre-commit hook stops the agent's own commit, and the model sees why", async (driver) => {
  const { sandbox, agent, model, install } = await createAgentSandbox(driver);
  await install({ lint: { on: 'pre-commit', files: '*.ts', run: '! grep -H BROKEN {files}' } });
  await sandbox.commitAll();
  await agent.run([
    shell('echo BROKEN > a.ts && git add a.ts'),
    shell('git commit -m Broken'),
    shell('echo fine > a.ts && git add a.ts'),
    shell('git commit -m Fine'),
  ]);
  expect(model.count('a.ts:BROKEN')).toBe(1);
  expect(await sandbox.git('log', '--format=%s')).toBe('Fine\nArrange');
});
