import { expect, test } from 'vitest';
import { createJobSandbox, gate } from '../support/jobs.ts';

test('each read gives what is new, and an offset reads again without moving the cursor', async () => {
  const { start, printed, json, openGate } = await createJobSandbox();
  const id = await start(`printf 'one\\n\\n'; ${gate()}; echo two`);
  await printed(id, 'one');
  expect((await json('output', ` ${id} `)).output).toBe('one');
  openGate();
  expect((await json('output', id, '--offset', '1', '--wait')).output).toBe('ne\n\ntwo');
  expect(await json('output', id)).toMatchObject({ output: 'two', exitCode: 0, durationMs: expect.any(Number) });
  expect((await json('output', id)).output).toBe('');
});

test('a read takes at most 64 KiB, splits no character, and says what remains', async () => {
  const { finish, job, json } = await createJobSandbox();
  const id = await finish(`node -e 'process.stdout.write("€".repeat(30000))'`);
  const [first, remaining] = (await job('output', id)).stdout.split('\n');
  expect(first).toBe('€'.repeat(21845));
  expect(remaining).toBe('[24465 bytes remaining; read again]');
  expect((await json('output', id)).output).toBe('€'.repeat(8155));
});

test('concurrent readers get disjoint ranges with no gap', async () => {
  const { sandbox, finish, json } = await createJobSandbox();
  const id = await finish('seq 10000');
  sandbox.env.AGENTHOOKS_TEST_LIMITS = 'jobReadBytes=100';
  const reads = await Promise.all(Array.from({ length: 16 }, () => json('output', id)));
  const ranges = reads.map(({ offset, nextOffset }) => [offset, nextOffset]).sort(([a], [b]) => a - b);
  expect(ranges).toEqual(reads.map((_, index) => [index * 100, index * 100 + 100]));
});

test('a filter consumes the other lines, and holds back an unfinished one', async () => {
  const { start, printed, json, openGate } = await createJobSandbox();
  const id = await start(`printf 'ok 1\\nFAIL 2\\nFAIL'; ${gate()}; printf ' 3\\nok 4\\nFAIL 5'`);
  await printed(id, /FAIL$/);
  expect((await json('output', id, '--filter', '^FAIL')).output).toBe('FAIL 2');
  openGate();
  expect((await json('output', id, '--filter', '^FAIL \\d$', '--wait')).output).toBe('FAIL 3\nFAIL 5');
  expect((await json('output', id)).output).toBe('');
  expect((await json('output', id, '--offset', '0', '--filter', 'ok')).output).toBe('ok 1\nok 4');
});

test('bad arguments and a runaway filter leave the cursor where it was', async () => {
  const { start, printed, job, json } = await createJobSandbox();
  const text = `${'a'.repeat(50)}!`;
  const id = await start(`echo '${text}'; ${gate()}`);
  await printed(id, '!');
  expect((await job('output', id, '--wait', '--filter', '(')).exitCode).toBe(2);
  expect((await job('output', id, '--wait', '--timeout-ms', '0')).exitCode).toBe(2);
  expect((await job('output', id, '--filter', '^(a+)+$')).stderr).toContain('longer than 1s');
  expect((await json('output', id)).output).toBe(text);
});

test('a wait that runs out is no error, and an overlong one is lowered', async () => {
  const { sandbox, start, job } = await createJobSandbox();
  const id = await start(gate());
  sandbox.env.AGENTHOOKS_TEST_LIMITS = 'jobWaitMs=100';
  const result = await job('output', id, '--wait', '--timeout-ms', '99999999999');
  expect(result).toMatchObject({ exitCode: 0, stdout: '(no new output)\n[status: running]' });
});

test('wait gives the end of each job, moves no cursor, and names unknown ids', async () => {
  const { start, job, json, openGate } = await createJobSandbox();
  expect((await job('wait')).stdout).toBe('Nothing to wait for.');
  const id = await start(`${gate()}; seq 100000`, '--label', 'count\nup');
  expect((await job('wait', '--timeout-ms', '50')).stdout).toBe('[bash-1 (count up)] running\n(no output)');
  openGate();
  const { stdout, exitCode } = await job('wait', id, 'bash-9');
  expect(stdout).toMatch(/^\[bash-1 \(count up\)\] done\n.*\n100000\n.*unknown job "bash-9"\.$/s);
  expect([exitCode, Math.floor(stdout.length / 1024)]).toEqual([1, 64]);
  expect((await json('output', id)).offset).toBe(0);
});

test('past the cap the job runs on, and the log ends with a marker and the last bytes', async () => {
  const { sandbox, start, logOf } = await createJobSandbox();
  sandbox.env.AGENTHOOKS_TEST_LIMITS = 'jobLogBytes=1000,jobLogTailBytes=100';
  const numbers = (count) => Array.from({ length: count }, (_, index) => `${index + 1}\n`).join('');
  const all = `${numbers(100_000)}end\n`;
  expect(await logOf(await start('seq 100000; sleep 0.1; echo end'))).toBe(
    `${all.slice(0, 1000)}\n[… ${all.length - 1100} bytes dropped …]\n${all.slice(-100)}`,
  );
  expect(await logOf(await start('seq 290'))).toBe(numbers(290));
});
