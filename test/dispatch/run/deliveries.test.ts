import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createDispatchSandbox } from '../support.ts';

const staged = ['--read-only', '--output', 'out/answer.txt', '--result-file', 'out/result.md'];

test('a read-only run stages the answer and the result apart, and both are delivered', async () => {
  const sandbox = await createDispatchSandbox();
  sandbox.write('out/answer.txt', 'old', 0o640);
  const { status, details } = await sandbox.dispatchJson([
    'script',
    'echo result >"$TMPDIR/agent-result.md"; echo noise >&2; echo answer',
    ...staged,
  ]);
  expect([status, sandbox.read('out/answer.txt'), sandbox.read('out/result.md')]).toEqual([
    'done',
    'answer\n',
    'result\n',
  ]);
  expect(statSync(sandbox.path('out/answer.txt')).mode & 0o777).toBe(0o640);
  expect(details).toMatchObject({ output: sandbox.path('out/answer.txt'), resultFile: sandbox.path('out/result.md') });
  expect(details.resolvedPrompt).toMatch(/^This is a read-only task.*runs\/.*agent-result\.md$/s);
  expect(sandbox.listRuns()).toEqual([]);
});

test.each([
  ['missing', 'true'],
  ['blank', 'echo " " >"$TMPDIR/agent-result.md"; echo'],
  ['a symlink', 'ln -s ~/.gitconfig "$TMPDIR/agent-result.md"; ln -s "$PWD/out/result.md" "$TMPDIR/agent-output.txt"'],
  ['a FIFO', 'mkfifo "$TMPDIR/agent-result.md"'],
])('a staged file that is %s leaves the destination alone, with a warning', async (_, script) => {
  const sandbox = await createDispatchSandbox();
  sandbox.write('out/result.md', 'good');
  const { stderr, exitCode } = await sandbox.dispatch(['script', script, ...staged]);
  expect([exitCode, sandbox.read('out/result.md'), sandbox.exists('out/answer.txt')]).toEqual([0, 'good', false]);
  expect(stderr).toMatch(/nothing was delivered to .*answer\.txt.*nothing was delivered to .*result\.md/s);
});

test('a failed copy fails the job and keeps the staged file', async () => {
  const sandbox = await createDispatchSandbox();
  sandbox.write('out', 'a file where the directory should be');
  const { status, reason } = await sandbox.dispatchJson(['script', 'echo precious', ...staged]);
  expect(status).toBe('failed');
  expect(sandbox.read(/kept at (.*agent-output\.txt)/.exec(reason)[1])).toBe('precious\n');
});

test("what an agent writes to its output flag is its answer, and ends the job's output", async () => {
  const writer = { command: 'sh', fixedArgs: ['-c', 'echo working; echo final >"$1"'], outputFlag: '-o' };
  const sandbox = await createDispatchSandbox({ writer });
  for (const flags of [['direct/a.txt'], ['staged/a.txt', '--read-only']]) {
    expect((await sandbox.dispatch(['writer', 'x', '--output', ...flags])).stdout).toBe('working\nfinal');
    expect(sandbox.read(flags[0])).toBe('final\n');
  }
});

test('a link that the agent puts in place of the directory is not followed', async () => {
  const sandbox = await createDispatchSandbox();
  sandbox.write('../elsewhere/notes.md', 'mine');
  const job = await sandbox.dispatchJson(['script', 'ln -s ../elsewhere out; echo answer', '--output', 'out/notes.md']);
  expect([job.status, sandbox.read('../elsewhere/notes.md')]).toEqual(['failed', 'mine']);
});

test("a failed agent's last words replace no file", async () => {
  const sandbox = await createDispatchSandbox();
  sandbox.write('review.md', 'good');
  await sandbox.dispatch(['script', 'echo rate limit reached; exit 1', '--output', 'review.md']);
  expect(sandbox.read('review.md')).toBe('good');
});

test("an earlier run's output file is not taken for the answer", async () => {
  const forgetful = { command: 'sh', fixedArgs: ['-c', 'echo a finding'], outputFlag: '-o' };
  const sandbox = await createDispatchSandbox({ forgetful });
  sandbox.write('last.md', 'PASS');
  expect((await sandbox.dispatchJson(['forgetful', 'x', '--output', 'last.md'])).details.answer).toBe('a finding\n');
});

test('a wrapped run refuses a variable that would redirect the container runtime', async () => {
  const sandbox = await createDispatchSandbox();
  const result = await sandbox.dispatch(['script', 'x', '--sandbox', '--dry-run', '--env', 'DOCKER_HOST=x'], {
    env: { AGENTHOOKS_CONTAINER_BIN: 'true' },
  });
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('cannot set DOCKER_HOST') });
});
