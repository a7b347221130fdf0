import { join } from 'node:path';
import { expect, test } from 'vitest';
import { driveJobs, gate } from '../support/jobs.ts';
import { createRelaySandbox } from './support/relay.ts';

test("Claude's waiting entry takes a hook's result in the bypass mode, and nothing else", async () => {
  const hooks = { tests: { on: 'stop', async: true, relay: 'always', run: `${gate()}; echo broken; exit 1` } };
  const { sandbox, agent, send, status } = await createRelaySandbox('claude', { hooks });
  const { openGate } = driveJobs(sandbox);
  const readStops = () => JSON.parse(sandbox.read('.claude/settings.json')).hooks.Stop.map((group) => group.hooks[0]);
  const [, entry] = readStops();
  expect(entry.asyncRewake).toBe(true);
  expect((await sandbox.agenthooks(['install', '--check'])).exitCode).toBe(0);

  const inbox = join(sandbox.base, 'inbox');
  sandbox.write(inbox, '');
  const env = { CLAUDE_CODE_SESSION_ID: 'session-1', CLAUDE_CODE_MESSAGING_SOCKET: inbox };
  const bypass = { permission_mode: 'bypassPermissions' };
  const wait = (fields = {}, attended = '1') =>
    sandbox.run('sh', ['-c', entry.command], {
      input: JSON.stringify({ session_id: 'session-1', hook_event_name: 'Stop', ...bypass, ...fields }),
      env: { ...env, CLAUDE_CODE_SESSION_ATTENDED: attended },
    });
  await agent.prompt();
  await agent.stop(bypass, { env });
  expect(await send('from elsewhere')).toMatchObject({ reason: 'inbox-held' });
  // The job is still running, so each of these would hang if it waited.
  const quiet = { exitCode: 0, stdout: '', stderr: '' };
  expect(await wait({}, '0')).toMatchObject(quiet);
  expect(await wait({ permission_mode: 'default' })).toMatchObject(quiet);
  expect(await wait({ session_id: 'borrower' })).toMatchObject(quiet);
  sandbox.write(join(sandbox.home, '.claude/settings.json'), '{"crossSessionInbound": "hold"}');
  expect(await wait()).toMatchObject(quiet);
  sandbox.write(join(sandbox.home, '.claude/settings.json'), '{}');

  const waiters = Promise.all([wait(), wait()]);
  openGate();
  const woken = (await waiters).filter(({ exitCode }) => exitCode === 2);
  expect(woken).toMatchObject([{ stderr: expect.stringContaining('broken') }]);
  expect([woken[0].stderr.includes('from elsewhere'), (await status()).delivered]).toEqual([false, false]);

  await sandbox.install({ providers: ['claude'], hooks: {} }, ['--yes']);
  expect(readStops()).toMatchObject([{ command: expect.stringContaining('--provider claude --event Stop') }]);
});
