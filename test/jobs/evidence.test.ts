import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { contextOf, createCaller } from '../support/agent-events.ts';
import { createJobSandbox, gate } from '../support/jobs.ts';

const own = ['--session', 'session-1'];
const changed = 'exit 0; changed while it ran: made.txt';

async function openTurn(hooks = {}) {
  const jobs = await createJobSandbox(hooks);
  const agent = createCaller(jobs.sandbox);
  await agent.prompt();
  return {
    ...jobs,
    agent,
    change: () => jobs.finish('touch made.txt', ...own),
    read: async (id) => (await jobs.json('output', id, ...own)).evidence,
    nextTurn: async (fields = {}) => contextOf(await agent.send('UserPromptSubmit', { prompt: 'go', ...fields })) ?? '',
  };
}

test('lists what changed while the job ran, committed or not, and nothing from before', async () => {
  const { sandbox, start, settled } = await createJobSandbox();
  for (const name of ['edited', 'removed']) sandbox.write(name, 'old');
  await sandbox.commitAll();
  sandbox.write('dirty-before', '');
  const id = await start('echo new > edited; rm removed; touch "é c"; git add "é c"; git commit -qm x');
  expect((await settled(id)).changedPaths).toEqual(['edited', 'removed', 'é c']);
});

test('changes are unknown without git, and in a record of another version', async () => {
  const { sandbox, change, finish, read, nextTurn } = await openTurn();
  const id = await change();
  const database = new DatabaseSync(join(sandbox.state, 'state.db'), { timeout: 5000 });
  database.exec(`UPDATE jobs SET evidence = '{"version":99,"paths":[]}'`);
  database.close();
  expect(await read(id)).toBe('exit 0; changes unknown');
  rmSync(sandbox.path('.git'), { recursive: true });
  expect(await read(await finish('true', ...own))).toBe('exit 0; changes unknown');
  expect((await nextTurn()).match(/changes unknown/g)).toHaveLength(2);
});

test('is shown once in a turn, and never again once the turn has ended', async () => {
  const { agent, change, read, nextTurn } = await openTurn();
  const id = await change();
  expect([await read(id), await read(id)]).toEqual([changed, undefined]);
  await agent.stop();
  expect([await nextTurn(), await read(id)]).toEqual(['', undefined]);
});

test.for(['Interrupt', 'StopFailure', 'SubagentStop', undefined])(
  'a turn that ends by %s commits nothing',
  async (native) => {
    const { agent, change, read, nextTurn } = await openTurn();
    const id = await change();
    await read(id);
    if (native) await agent.send(native, native === 'SubagentStop' ? { agent_id: 'a', agent_type: 'worker' } : {});
    expect(await nextTurn()).toContain(changed);
    expect(await read(id)).toBeUndefined();
    await agent.stop();
    expect(await nextTurn()).toBe('');
  },
);

test('a blocked stop commits nothing', async () => {
  const { agent, change, read, nextTurn } = await openTurn({ gate: { on: 'stop', run: 'false' } });
  await read(await change());
  expect((await agent.stop()).decision).toBe('block');
  expect(await nextTurn()).toContain(changed);
});

test('a stop does not commit what nobody was shown', async () => {
  const { agent, change, nextTurn } = await openTurn();
  await change();
  await agent.stop();
  expect(await nextTurn()).toContain(changed);
});

test('reading a killed job that has not settled leases nothing', async () => {
  const { start, printed, job, read, openGate, settled } = await openTurn();
  const id = await start(`trap '' TERM; touch made.txt; echo ready; ${gate()}`, ...own);
  await printed(id, 'ready');
  await job('kill', id, ...own);
  const early = JSON.parse((await job('output', id, '--json', ...own)).stdout);
  expect([early.status, early.evidence !== undefined]).toEqual(['killed', early.settled]);
  openGate();
  await settled(id);
  expect(early.evidence ?? (await read(id))).toContain('made.txt');
});

test('plan mode reads output, but leases and commits nothing', async () => {
  const { agent, finish, json, job, read, nextTurn } = await openTurn();
  const id = await finish('touch made.txt; echo hello', ...own);
  const plan = { permission_mode: 'plan' };
  expect(await nextTurn(plan)).not.toContain('made.txt');
  expect(await json('output', id, ...own)).toSatisfy(({ output, evidence }) => output === 'hello' && !evidence);
  expect((await job('ack', id, ...own)).stderr).toContain('plan mode');
  await agent.shell('ls', { permission_mode: 'default' });
  expect(await read(id)).toBe(changed);
  await agent.stop(plan);
  expect(await nextTurn({ permission_mode: 'default' })).toContain(changed);
});

test('ack commits by hand, but not before the job has settled', async () => {
  const { change, start, job, nextTurn } = await openTurn();
  expect((await job('ack', await change(), ...own)).exitCode).toBe(0);
  expect(await nextTurn()).toBe('');
  expect((await job('ack', await start(gate(), ...own), ...own)).stderr).toContain('has not settled');
});
