// What we store, relay or send on is masked, with or without `protect-secrets`.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createDispatchSandbox } from '../dispatch/support.ts';
import { createRelaySandbox } from '../relay/support/relay.ts';
import { contextOf, createCaller } from '../support/agent-events.ts';
import { readCheckpoints } from '../support/checkpoints.ts';
import { createJobSandbox, gate } from '../support/jobs.ts';
import { createSecretsSandbox, maskOf, readState, token, value } from '../support/secrets.ts';

const dotenv = `API_KEY=${value}\n`;
const masks = `${maskOf('API_KEY')} ${maskOf('GitHub token')}`;
const either = new RegExp(`${value}|${token}`);

test("a job's log and label, also when a value comes in two writes", async () => {
  const { sandbox, start, printed, openGate, logOf } = await createJobSandbox();
  sandbox.write('.env', dotenv);
  const id = await start(
    `printf 'key: ${value.slice(0, 9)}'; ${gate()}; printf '${value.slice(9)} ${token}'`,
    '--label',
    value,
  );
  await printed(id, /key: /);
  openGate();
  expect(await logOf(id)).toBe(`key: ${masks}`);
  expect(readState(sandbox)).not.toMatch(either);
});

test("a hook's output, for the model and at a commit", async () => {
  const sandbox = await createSecretsSandbox({
    leaky: { on: ['post-edit', 'pre-commit'], run: '. ./.env; echo $API_KEY $GH; false' },
  });
  sandbox.env.GH = token;
  expect((await createCaller(sandbox).postEdit('src/app.js')).reason).toContain(masks);
  expect((await sandbox.run('git', ['commit', '--allow-empty', '-m', 'x'])).stderr).toContain(masks);
});

test('the values of `with.files`, and not those of an excluded file', async () => {
  const sandbox = await createSecretsSandbox({
    'protect-secrets': { with: { files: 'app.ini' }, exclude: '.env' },
    leaky: { on: 'post-edit', run: 'cat .env app.ini; false' },
  });
  sandbox.write('app.ini', 'DB_PASSWORD=another-long-password\n');
  const { reason } = await createCaller(sandbox).postEdit('src/app.js');
  expect(reason).toContain(maskOf('DB_PASSWORD'));
  expect(reason).toContain(value);
});

test('a relayed message', async () => {
  const { sandbox, agent, send } = await createRelaySandbox();
  sandbox.write('.env', dotenv);
  await agent.prompt();
  await send(`${value} ${token}`);
  expect(contextOf(await agent.postEdit('a'))).toContain(masks);
  expect(readState(sandbox)).not.toMatch(either);
});

test("a reviewer's diff and answer", async () => {
  const script = 'cat >"$SENT"; . ./.env; echo "Found $API_KEY"';
  const reviewer = { command: 'sh', fixedArgs: ['-c', script], promptMode: 'stdin' };
  const sandbox = await createDispatchSandbox(
    { reviewer },
    { review: { on: 'post-commit', agent: 'reviewer', prompt: 'Review.' } },
  );
  sandbox.env.SENT = join(sandbox.base, 'sent');
  sandbox.write('.env', dotenv);
  sandbox.write('.env.production', 'PIN=4711\n');
  sandbox.write('app.js', `key = ${token}\n`);
  await sandbox.git('add', '.env.production', 'app.js');
  await sandbox.git('commit', '-qm', 'Change');
  expect((await sandbox.waitForJob('agent-1')).details.answer).toContain(`Found ${maskOf('API_KEY')}`);
  expect(sandbox.read(sandbox.env.SENT)).toContain(`+key = ${maskOf('GitHub token')}`);
  expect(sandbox.read(sandbox.env.SENT)).not.toContain('PIN=');
  expect(readState(sandbox)).not.toMatch(either);
});

test("a dispatch's prompt, and with `protect-secrets` a secret context file is refused", async () => {
  const sandbox = await createDispatchSandbox();
  sandbox.write('.env', dotenv);
  expect((await sandbox.report(['reporter', `${value} ${token}`])).args).toEqual([masks]);
  expect(readState(sandbox)).not.toMatch(either);
  await sandbox.install({ ...JSON.parse(sandbox.read('agenthooks.yaml')), use: 'protect-secrets' });
  expect((await sandbox.dispatch(['reporter', '--context', '.env', 'Look.'])).stderr).toContain('"protect-secrets"');
});

test('`checkpoint show` is exact for the person, and masked for an agent', async () => {
  const sandbox = await createSecretsSandbox({ check: { on: 'pre-commit', run: 'true' } });
  sandbox.write('.env.test', 'PIN=0\n');
  await sandbox.commitAll();
  const write = (source, pin) => {
    sandbox.write('src/app.js', source);
    sandbox.write('.env.test', `PIN=${pin}\n`);
  };
  write('staged\n', 1);
  await sandbox.git('add', '-A');
  write(`${value} ${token}\n`, 4711);
  await sandbox.git('commit', '-qm', 'Change');
  await sandbox.git('checkout', '--', '.');
  const show = async (env) =>
    (await sandbox.agenthooks(['checkpoint', 'show', readCheckpoints(sandbox)[0].id], { env })).stdout;
  expect(await show({})).toMatch(new RegExp(`-PIN=4711.*-${value} ${token}`, 's'));
  const shown = await show({ CLAUDE_CODE_SESSION_ID: 'session-1' });
  expect(shown).toContain(`-${masks}`);
  expect(shown).toContain('.env.test is secret');
  expect(shown).not.toContain('PIN=');
});
