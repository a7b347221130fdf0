import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createCaller, decisionOf } from '../../support/agent-events.ts';
import { createSandbox } from '../../support/sandbox.ts';

const listing = (name, settings = {}) => ({
  on: 'stop',
  files: '*.ts',
  run: `echo {files} > ../${name}; ! [ -e ../${name}.fails ]`,
  ...settings,
});
const setUp = async (hooks, provider = 'claude') => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: provider, hooks });
  for (const name of ['clean.ts', 'dirty.ts', 'doomed.ts']) sandbox.write(name, 'old');
  await sandbox.commitAll();
  const takeListing = (name) => {
    const text = sandbox.exists(`../${name}`) ? sandbox.read(`../${name}`).trim() : undefined;
    rmSync(sandbox.path(`../${name}`), { force: true });
    return text;
  };
  return { sandbox, agent: createCaller(sandbox, provider), takeListing };
};

test.each(['claude', 'codex'])(
  '%s: a hook that always fails on new changes continues the turn three times for each prompt',
  async (provider) => {
    const { sandbox, agent } = await setUp({ gate: { on: 'stop', run: 'echo red; exit 1' } }, provider);
    for (const prompt of ['first', 'second']) {
      await agent.prompt(prompt);
      for (let round = 0; round < 3; round++) {
        sandbox.write('dirty.ts', `${prompt} ${round}`);
        const reason = expect.stringContaining('[agenthooks] gate failed (exit 1):\nred\n\nYou changed dirty.ts.');
        expect(await agent.stop()).toEqual({ decision: 'block', reason });
      }
      sandbox.write('dirty.ts', 'once more');
      expect(await agent.stop()).toEqual({ systemMessage: expect.stringMatching(/continued 3 times[\s\S]*red/) });
    }
  },
);

test("only the person's prompt resets the count", async () => {
  const { agent } = await setUp({ gate: { on: ['stop', 'subagent-stop'], deny: 'More.' } });
  for (let round = 0; round < 3; round++) await agent.stop();
  await agent.prompt('<task-notification>done</task-notification>');
  await agent.prompt('[agenthooks] gate: More.');
  await agent.send('UserPromptSubmit', { prompt: 'task', agent_id: 'child', agent_type: 'worker' });
  expect(decisionOf(await agent.stop())).toBeUndefined();
  expect(decisionOf(await agent.send('SubagentStop', { agent_id: 'child', agent_type: 'worker' }))).toBe('block');
  expect(await agent.send('SubagentStop', { agent_id: 'compaction', agent_type: '' })).toEqual({});
});

test("a hook sees what the session changed by any means, and not the person's earlier work", async () => {
  const { sandbox, agent, takeListing } = await setUp({ check: listing('check') });
  sandbox.write('dirty.ts', 'by the person');
  await agent.prompt();
  sandbox.write('committed.ts', 'new');
  await sandbox.commitAll();
  sandbox.write('clean.ts', 'edited');
  sandbox.write('sub/untracked.ts', 'new');
  sandbox.write('notes.md', 'new');
  rmSync(sandbox.path('doomed.ts'));
  await agent.stop();
  expect(takeListing('check')).toBe('clean.ts committed.ts sub/untracked.ts');

  sandbox.write('dirty.ts', 'by the person, between turns');
  await agent.prompt();
  await agent.stop();
  expect(takeListing('check')).toBeUndefined();
});

test('each hook keeps its files until it passes', async () => {
  const { sandbox, agent, takeListing } = await setUp({ green: listing('green'), red: listing('red') });
  sandbox.write('../red.fails', '');
  await agent.prompt();
  sandbox.write('a.ts', '');
  expect(decisionOf(await agent.stop())).toBe('block');
  sandbox.write('b.ts', '');
  rmSync(sandbox.path('../red.fails'));
  expect(await agent.stop()).toEqual({});
  expect([takeListing('green'), takeListing('red')]).toEqual(['b.ts', 'a.ts b.ts']);
});

test("an interrupted turn's changes are checked at the next stop", async () => {
  const { sandbox, agent, takeListing } = await setUp({ check: listing('check') });
  await agent.prompt();
  await agent.stop();
  await agent.prompt();
  sandbox.write('a.ts', '');
  await agent.send('Interrupt', {}, { args: ['--async'] });
  await agent.prompt();
  await agent.stop();
  expect(takeListing('check')).toBe('a.ts');
});

test("a fixer's own rewriting does not fire it again, and a deletion fires a whole-project check", async () => {
  const { sandbox, agent, takeListing } = await setUp({
    format: listing('format', { fix: true, run: 'echo {files} > ../format; for f in {files}; do echo >> "$f"; done' }),
    types: listing('types', { run: 'echo ran > ../types' }),
  });
  await agent.prompt();
  sandbox.write('a.ts', '');
  await agent.stop();
  expect([takeListing('format'), takeListing('types')]).toEqual(['a.ts', 'ran']);
  await agent.prompt('<task-notification>');
  rmSync(sandbox.path('doomed.ts'));
  await agent.stop();
  expect([takeListing('format'), takeListing('types')]).toEqual([undefined, 'ran']);
});
