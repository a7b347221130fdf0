import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createCaller } from '../support/agent-events.ts';
import { createSandbox } from '../support/sandbox.ts';
import { waitUntil } from '../support/waiting.ts';
import { arrange, forbidden, guard } from '../warm/arrange.ts';

const env = { AGENTHOOKS_DEBUG: '1' };
const logPath = (sandbox) => join(sandbox.state, 'logs', 'debug.log');
const readLog = (sandbox) => (existsSync(logPath(sandbox)) ? readFileSync(logPath(sandbox), 'utf8') : '');

describe('on a git event or a typed command', () => {
  const hooks = {
    lint: { on: 'pre-commit', files: '*.ts', run: 'true {files}' },
    python: { on: 'pre-commit', files: '*.py', run: 'true {files}' },
    slow: { on: 'pre-commit', run: 'true' },
    guard,
  };

  test('stderr names the config, each hook with why not, and each process with its time', async () => {
    const sandbox = await createSandbox();
    await sandbox.install({ hooks });
    sandbox.write('a.ts', '');
    await sandbox.git('add', 'a.ts');
    const { stderr, exitCode } = await sandbox.run('git', ['commit', '-m', 'x'], {
      env: { ...env, AGENTHOOKS_SKIP: 'slow' },
    });
    expect(exitCode).toBe(0);
    for (const line of [
      `config repository: ${sandbox.path('agenthooks.yaml')}; approved hooks: lint, python, slow, guard`,
      'config user: no file; approved hooks: none',
      `event git:pre-commit, in ${sandbox.root}`,
      'hook python: does not fire, since no file matches its "files"',
      'hook slow: does not fire, since it is switched off by AGENTHOOKS or AGENTHOOKS_SKIP',
      'hook guard: does not fire, since it is on pre-shell',
    ])
      expect(stderr).toContain(`agenthooks debug: ${line}\n`);
    expect(stderr).toMatch(/debug: hook lint: passed after \d+ ms\n/);
    expect(stderr).toMatch(/debug: process sh: exit 0 after \d+ ms\n/);
    expect(readLog(sandbox)).toBe('');
  });

  test('a git hook with nothing to do, which the shim would skip, says why', async () => {
    const sandbox = await createSandbox();
    await sandbox.install({ hooks: { guard } });
    await sandbox.git('commit', '--allow-empty', '-m', 'The shims now know which hooks are idle');
    const { stderr } = await sandbox.run('git', ['commit', '--allow-empty', '-m', 'x'], { env });
    expect(stderr).toContain('hook guard: does not fire, since it is on pre-shell');
  });

  test('--json stays JSON, a typed run names its config, and git is named by its subcommand', async () => {
    const sandbox = await createSandbox();
    await sandbox.install({ hooks });
    const { stdout, stderr } = await sandbox.agenthooks(['run', 'pre-commit', '--all-files', '--json'], { env });
    expect(JSON.parse(stdout).passed).toBe(true);
    expect(stderr).toContain(`config repository: ${sandbox.path('agenthooks.yaml')}, as it stands\n`);
    expect(stderr).toMatch(/debug: process git ls-files: exit 0 after \d+ ms\n/);
  });

  test('a failure has a stack in the source files, and nothing is traced without the variable', async () => {
    const sandbox = await createSandbox();
    const traced = await sandbox.agenthooks(['run', 'pre-commit'], { env });
    expect(traced.stderr).toMatch(
      /the command failed: there is no agenthooks.yaml.\n +at .*src\/cli\/hooks\/run\.ts:\d+/,
    );
    for (const value of ['', '0']) {
      const { stderr } = await sandbox.agenthooks(['run', 'pre-commit'], { env: { AGENTHOOKS_DEBUG: value } });
      expect(stderr).toBe('agenthooks: there is no agenthooks.yaml.');
    }
  });

  test('an error that the call goes on without is reported', async () => {
    const sandbox = await createSandbox();
    await sandbox.install({ hooks });
    rmSync(sandbox.path('.git/agenthooks/idle/check'));
    mkdirSync(sandbox.path('.git/agenthooks/idle/check'));
    const { stderr, exitCode } = await sandbox.run('git', ['commit', '--allow-empty', '-m', 'x'], { env });
    expect(exitCode).toBe(0);
    expect(stderr).toMatch(/saving the idle record failed: EISDIR[\s\S]*? at .*src\/hooks\/git\/idle-record\.ts:\d+/);
  });
});

describe("on an agent's event", () => {
  const record = { on: 'pre-shell', command: 'record', run: 'agenthooks run pre-commit; exit 1' };

  test('the reply is the same, warm or cold, and the log says which it was and why', async () => {
    const { sandbox, payload, shellCall, fire, fireWarm, fireCold, warmUp } = await arrange({ guard, record });
    const first = await fire(shellCall(forbidden), { env });
    expect(first.stderr).toBe('');
    expect(readLog(sandbox)).toContain('cold call: no worker is running');
    await warmUp();

    expect(await fireWarm(shellCall(forbidden), { env })).toEqual(await fireWarm(shellCall(forbidden)));
    expect(readLog(sandbox)).toMatch(
      /hook guard: failed after \d+ ms\n.*verdict: deny after \d+ ms\n.*answered warm\n/,
    );

    // The hook runs agenthooks itself, and all that a hook prints goes into the reply.
    const traced = await fireCold(shellCall('record'), { env });
    expect(traced).toEqual(await fireCold(shellCall('record')));
    expect(traced.stdout).toContain('No pre-commit hook had anything to do');
    expect(readLog(sandbox)).toMatch(
      /answering warm failed: a warm call cannot use [\s\S]*cold call: the worker passed it on/,
    );

    await fire(payload('Stop'), { env, native: 'Stop' });
    expect(readLog(sandbox)).toContain('cold call: the worker does not serve this event');
    expect(statSync(logPath(sandbox)).mode & 0o777).toBe(0o600);
  });

  test("a background hook's worker writes to the log too", async () => {
    const sandbox = await createSandbox();
    await sandbox.install({ hooks: { later: { on: 'prompt', async: true, run: 'exit 3' } } });
    await createCaller(sandbox).prompt('go', { env });
    await waitUntil(() => readLog(sandbox).includes('hook later: failed (exit 3)'));
    expect(readLog(sandbox)).toMatch(/hook later: goes to the background as bash-\w+/);
  });

  test('no payload, pattern, command, output or secret variable gets in', async () => {
    const secret = 'tok_5ecret0123456789';
    const sandbox = await createSandbox();
    await sandbox.install({
      hooks: {
        miss: { on: ['prompt', 'pre-shell'], match: `${secret}-other`, deny: 'No.' },
        hit: { on: ['prompt', 'pre-shell'], match: secret, deny: `Not ${secret}.` },
        loud: { on: 'pre-shell', run: `echo ${secret}`, output: 'json', env: { KEY: secret } },
      },
    });
    const caller = createCaller(sandbox);
    await caller.prompt(`use ${secret}`, { env });
    await caller.shell(`curl -H "Authorization: ${secret}"`, {}, { env });
    await sandbox.agenthooks(['run', '--provider', 'claude'], { env, input: `{"key": ${secret}}` });
    expect(readLog(sandbox)).toMatch(/hook loud: crashed[\s\S]*the call failed: the payload is not complete JSON/);
    expect(readLog(sandbox)).not.toContain('5ecret');

    const typed = await sandbox.agenthooks(['job', 'output', `https://me:hunter2@host/?k=hunter3 ${secret}`], {
      env: { ...env, API_TOKEN: secret },
    });
    const traced = typed.stderr.split('\n').filter((line) => line.includes('the command failed'));
    expect(traced).toEqual([expect.stringContaining('https://***@host/?*** ***')]);
  });
});
