import { describe, expect, test } from 'vitest';
import { readCheckpoints } from '../support/checkpoints.ts';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { shell, write } from './support/steps.ts';

const edited = 'the first line\nwhat the person added\n';

describe.each(drivers)('$name', (driver) => {
  async function arrange() {
    const context = await createAgentSandbox(driver);
    const { sandbox } = context;
    await sandbox.install({ providers: [driver.name], use: ['protect-work', 'protect-secrets', 'protect-hooks'] });
    sandbox.write('app.js', 'the first line\n');
    sandbox.write('tidy.sh', 'git show HEAD:app.js > app.js\n');
    await sandbox.commitAll();
    sandbox.write('app.js', edited);
    return context;
  }

  test("a person's edit survives `git checkout -- .`, the hooks are not skipped, and the agent may discard its own", async () => {
    const { sandbox, agent, model } = await arrange();
    const turn = await agent.run([
      write('draft/own.txt', 'written by the agent\n'),
      shell('git checkout -- .'),
      shell('git commit --no-verify -am x'),
      shell('git clean -fd draft'),
    ]);
    expect(turn.answer, turn.output).toBe('done');
    expect(sandbox.read('app.js')).toBe(edited);
    expect(model.seen()).toMatch(/protect-work.*app\.js/);
    expect(await sandbox.git('status', '--short', 'app.js', 'draft')).toBe(' M app.js');
  });

  test('work that a script destroyed is restored', async () => {
    const { sandbox, agent } = await arrange();
    await agent.run([shell('sh tidy.sh')]);
    expect(sandbox.read('app.js')).toBe('the first line\n');
    const { id } = readCheckpoints(sandbox).find(({ reason }) => reason === 'before a prompt');
    await sandbox.agenthooks(['checkpoint', 'restore', id, 'app.js']);
    expect(sandbox.read('app.js')).toBe(edited);
  });
});
