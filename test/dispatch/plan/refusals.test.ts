import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createDispatchSandbox } from '../support.ts';

test('what is wrong with a dispatch is said before any job exists', async () => {
  const sandbox = await createDispatchSandbox({ absent: { command: 'no-such-program' } });
  sandbox.write('large.txt', 'x'.repeat(200_000));
  sandbox.write('huge.txt', 'x'.repeat(5_000_000));
  const noRuntime = { env: { PATH: '/nonexistent', GIT_CONFIG_NOSYSTEM: undefined } };
  const cases = [
    [['nobody', 'x'], 1, /unknown agent "nobody". Use one of claude, codex.*script/],
    [['constructor', 'x'], 1, /unknown agent "constructor"/],
    [['absent', 'x'], 1, /"no-such-program" is not on PATH/],
    [['script', 'x', '--dir', 'gone'], 1, /the directory .*gone does not exist/],
    [['script', 'x', '--dir', 'large.txt'], 1, /large.txt is a file/],
    [['script', 'x', '--context', 'gone.md'], 1, /the context file .*gone.md does not exist/],
    [['script', 'x', '--context', 'large.txt'], 1, /under 128 KiB.*promptMode: stdin/],
    [['script', 'x', '--context', 'huge.txt'], 1, /over the limit of 4 MiB/],
    [['script', 'x', '--sandbox'], 1, /no container runtime is on PATH/, noRuntime],
    [['script', 'x', '--container', 'i'], 1, /"gone".*was not found/, { env: { AGENTHOOKS_CONTAINER_BIN: 'gone' } }],
    [['script', 'x', '--read-only', '--dir', sandbox.home], 1, /read-only run cannot have the writable root/],
    [['script', 'x'], 1, /holds our state/, { env: { AGENTHOOKS_HOME: sandbox.path('.git/state') } }],
    [['script', 'x', '--sandbox', '--container', 'i'], 2, /exclude each other/],
    [['script', ' '], 2, /the prompt is empty/],
    [['script', 'two', 'words'], 2, /one prompt, in quotes/],
    [['script', 'x', '--env', 'HOME=/x'], 2, /--env cannot set HOME/],
    [['script', 'x', '--env-forward', 'AGENTHOOKS_DEPTH'], 2, /cannot set AGENTHOOKS_DEPTH/],
    [['script', 'x', '--env', 'NAME'], 2, /expects NAME=value/],
    [['script', 'x', '--env-forward', 'KEY=secret'], 2, /got "KEY=…"/],
    [['script', 'x', '--model=--yolo'], 2, /--model expects a name/],
    [['script', 'x', '--model', 'a', '--model', 'b'], 2, /--model can be given only once/],
  ];
  for (const [args, exitCode, message, options] of cases) {
    expect(await sandbox.dispatch(args, options), args.join(' ')).toMatchObject({
      exitCode,
      stderr: expect.stringMatching(message),
    });
  }
  expect(await sandbox.listJobs()).toEqual([]);
  expect(sandbox.listRuns()).toEqual([]);
});

test('a dry run shows the launch without values, and creates nothing', async () => {
  const sandbox = await createDispatchSandbox();
  sandbox.write('Cargo.toml', '');
  const listFiles = () => readdirSync(sandbox.base, { recursive: true }).sort();
  const before = listFiles();
  const args = ['script', 'touch ran', '--dry-run', '--env', 'TOKEN=hunter2', '--output', 'a/b.md', '--model', 'm'];
  const { stdout } = await sandbox.dispatch(args);
  expect(stdout).toMatch(/^Program +\/.*sh\nArguments .*'touch ran'\nDirectory .*\nVariables .* TOKEN\b.*\nRoot /);
  expect(stdout).toMatch(/^Warning .*modelFlag/m);
  expect(stdout + JSON.stringify(await sandbox.dispatchJson(args))).not.toContain('hunter2');
  expect(listFiles()).toEqual(before);
});

test('a later setup failure fails the job with its reason', async () => {
  const sandbox = await createDispatchSandbox();
  sandbox.write(`${sandbox.state}/runs`, 'in the way');
  const { status, reason } = await sandbox.dispatchJson(['script', 'touch ran']);
  expect([status, sandbox.exists('ran')]).toEqual(['failed', false]);
  expect(reason).toMatch(/the writable root .* cannot be written/);
});
