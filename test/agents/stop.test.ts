import { describe, expect, test } from 'vitest';
import { createAgentSandbox, drivers } from './support/agents.ts';
import { hold, say, shell, write } from './support/steps.ts';

const neverPasses = { gate: { on: 'stop', run: 'echo The gate is still red.; exit 1' } };

describe.each(drivers.filter(({ can }) => can.continueAgain !== false))('$name', (driver) => {
  test('a failing stop hook sees a file written by shell, and continues the turn until it passes', async () => {
    const { sandbox, agent, model, install } = await createAgentSandbox(driver);
    sandbox.write('committed.ts', 'BROKEN\n');
    const run = "printf '<%s>' {files} >> checked; ! grep -H BROKEN {files}";
    await install({ types: { on: 'stop', files: '*.ts', run } });
    await sandbox.commitAll();
    sandbox.write('dirty-before.ts', 'BROKEN\n');
    const turn = await agent.run([
      shell('echo BROKEN > made.ts'),
      say('Finished.'),
      shell('echo fine > made.ts'),
      say('Repaired.'),
    ]);
    expect(turn.answer, turn.output).toBe('Repaired.');
    expect(model.requests[2].text).toContain('made.ts:BROKEN');
    expect(sandbox.read('checked')).toBe('<made.ts><made.ts>');
  });

  test('one that always denies lets go after three continuations, and has three more for the next prompt', async () => {
    const { agent, model, install } = await createAgentSandbox(driver);
    await install({ gate: { on: 'stop', deny: 'The gate is still red.' } });
    const turn = await agent.run();
    expect(turn.exitCode, turn.output).toBe(0);
    expect(model.requests).toHaveLength(4);
    expect(model.requests[1].text).toContain('The gate is still red.');
    await agent.run([], { resume: turn.sessionId });
    expect(model.requests).toHaveLength(8);
  });

  test('a tool call between two stops does not reset the count', async () => {
    const { sandbox, agent, install } = await createAgentSandbox(driver);
    await install(neverPasses);
    const attempts = [0, 1, 2, 3, 4, 5].flatMap((n) => [shell(`echo ${n} >> attempts`), say(`Attempt ${n}.`)]);
    const turn = await agent.run(attempts);
    expect(turn.answer, turn.output).toBe('Attempt 3.');
    expect(sandbox.read('attempts')).toBe('0\n1\n2\n3\n');
  });
});

test.each(drivers)('$name: two sessions in one worktree answer only for their own files', async (driver) => {
  const { sandbox, agent, model, install } = await createAgentSandbox(driver);
  await install({ list: { on: 'stop', files: '*.ts', run: 'echo {files} >> ../checked' } });
  sandbox.write('generate.sh', 'echo generated > "$1.ts"\n');
  await sandbox.commitAll();
  const midTurn = hold();
  model.scriptFor('First task.', [write('one.ts', '1\n'), shell('sh generate.sh made-by-one'), midTurn.step]);
  model.scriptFor('Second task.', [write('two.ts', '2\n'), shell('sh generate.sh made-by-two'), say('Done.')]);
  const first = agent.run([], { prompt: 'First task.' });
  await midTurn.reached;
  const second = await agent.run([], { prompt: 'Second task.' });
  sandbox.write('by-the-person.ts', '');
  midTurn.release();
  for (const turn of [await first, second]) expect(turn.exitCode, turn.output).toBe(0);
  expect(sandbox.read('../checked')).toBe('made-by-two.ts two.ts\nmade-by-one.ts one.ts\n');
});
