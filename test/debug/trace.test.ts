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

  test.for([
    ['for the job', env, 'git commit --allow-empty -qm y'],
    ['inside the job', {}, 'AGENTHOOKS_DEBUG=1 git commit --allow-empty -qm y'],
  ])("a job's output gets none of it, with the variable set %s", async ([, jobEnv, script]) => {
    const sandbox = await createSandbox();
    await sandbox.install({ hooks });
    await sandbox.agenthooks(['job', 'start', '--', 'sh', '-c', `${script} && echo committed`], { env: jobEnv });
    const { stdout } = await sandbox.agenthooks(['job', 'output', 'bash-1', '--wait']);
    expect(stdout).toContain('committed');
    expect(stdout).not.toContain('debug');
    expect(readLog(sandbox)).toContain('event git:pre-commit');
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
    expect(readLog(sandbox)).toMatch(/going cold: a hook has a process to run\n.*cold call: the worker passed it on/);

    await fire(payload('Stop'), { env, native: 'Stop' });
    expect(readLog(sandbox)).toContain('cold call: the worker does not serve this event');
    expect(statSync(logPath(sandbox)).mode & 0o777).toBe(0o600);
  });

  test('a warm attempt that is given up leaves one line, and none of its own work', async () => {
    const lint = { on: 'post-edit', run: 'true' };
    const { sandbox, payload, fire, warmUp } = await arrange({ guard, lint });
    await warmUp();
    sandbox.write('a.ts', '');
    const edit = payload('PostToolUse', { tool_name: 'Write', tool_input: { file_path: sandbox.path('a.ts') } });
    // The worker may need a call to learn a variable.
    const lines = await waitUntil(async () => {
      rmSync(logPath(sandbox), { force: true });
      await fire(edit, { env, native: 'PostToolUse' });
      return readLog(sandbox).includes('going cold: a hook') && readLog(sandbox).split('\n');
    });
    expect(lines.slice(0, 2).map((line) => line.split(' ').slice(2).join(' '))).toEqual([
      'going cold: a hook has a process to run',
      expect.stringContaining('cold call: the worker passed it on'),
    ]);
    expect(lines.filter((line) => /verdict:|failed/.test(line))).toEqual([expect.stringContaining('no decision')]);
  });

  test('an error in the warm worker has a stack in the source files', async () => {
    const { sandbox, fire, warmUp } = await arrange();
    await warmUp();
    await waitUntil(() => fire('{"cut', { env }).then(() => readLog(sandbox).includes('answering warm failed')));
    expect(readLog(sandbox)).toMatch(
      /answering warm failed: the payload is not complete JSON.*\n +at .*src\/.*\.ts:\d+/,
    );
  });

  test('a store that cannot be opened is traced with the reason and its cause', async () => {
    const sandbox = await createSandbox();
    await sandbox.install({ hooks: { guard } });
    rmSync(join(sandbox.state, 'state.db'), { force: true });
    mkdirSync(join(sandbox.state, 'state.db'));
    await createCaller(sandbox).shell('ls', {}, { env });
    expect(readLog(sandbox)).toMatch(
      /using the store failed: cannot use the state database .*\n( +at .*\n)+ +caused by: unable to open database file\n +at /,
    );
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
    expect(traced).toEqual([expect.stringContaining('https://***@host/?*** [masked by agenthooks: API_TOKEN]')]);
  });
});
