import { expect, test } from 'vitest';
import { withDispatch } from '../../dispatch/support.ts';
import { createCaller } from '../../support/agent-events.ts';
import { pause } from '../../support/git.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { isRunning, waitUntil } from '../../support/waiting.ts';

const on = ['pre-commit', 'stop'];
const slow = `echo $PPID $$ > "$OUT/pids"; ${pause}`;
const review = { on, agent: 'slow', prompt: 'Review.' };
const late = 'touch "$OUT/late"';

async function setUp(hooks) {
  const box = withDispatch(await createSandbox());
  box.env.OUT = box.base;
  await box.install({ providers: ['claude'], agents: { slow: { command: 'sh', fixedArgs: ['-c', slow] } }, hooks });
  await box.git('add', '-A');
  const waitForPids = async () => {
    await waitUntil(() => box.exists(`${box.base}/started`));
    return box.read(`${box.base}/pids`).split(' ').map(Number);
  };
  return { ...box, waitForPids };
}

const afterFixer = {
  fixer: { on, run: slow, fix: true },
  second: { on, run: late, fix: true },
  check: { on, run: late },
  job: { on, run: late, async: true },
  review,
};

test.each([
  ['git', ['commit', '-qm', 'Test']],
  ['agenthooks', ['run', 'pre-commit']],
])('Ctrl-C during a fixer under %s %j starts no other hook and no job', async (program, args) => {
  const box = await setUp(afterFixer);
  const running = box.run(program, args, { detached: true, all: true });
  const pids = await box.waitForPids();
  process.kill(-running.pid, 'SIGINT');
  expect(await running).toMatchObject({ failed: true, all: expect.stringContaining('was interrupted') });
  await waitUntil(() => !pids.some(isRunning));
  expect([await box.listJobs(), box.exists(`${box.base}/late`)]).toEqual([[], false]);
});

test('an agent that ends our call during a fixer gets no job either', async () => {
  const box = await setUp(afterFixer);
  const input = createCaller(box).payload('Stop');
  const running = box.agenthooks(['run', '--provider', 'claude', '--event', 'Stop'], { input });
  await box.waitForPids();
  process.kill(running.pid, 'SIGTERM');
  await running;
  expect([await box.listJobs(), box.exists(`${box.base}/late`)]).toEqual([[], false]);
});

test('Ctrl-C while the fixes are being staged starts no check and no job', async () => {
  const box = await setUp({
    fixer: { on, files: 'a.txt', run: 'echo fixed > {files}; echo $PPID > "$OUT/pid"', fix: true },
    check: { on, run: late },
    review,
  });
  // Staging runs the clean filter, which signals the hook's process while that waits for git.
  await box.git('config', 'filter.stop.clean', '[ ! -e "$OUT/pid" ] || kill -INT "$(cat "$OUT/pid")"; cat');
  box.write('.gitattributes', 'a.txt filter=stop\n');
  box.write('a.txt', 'x\n');
  await box.git('add', '-A');
  await box.run('git', ['commit', '-qm', 'Test']);
  expect([box.read('a.txt'), await box.listJobs(), box.exists(`${box.base}/late`)]).toEqual(['fixed\n', [], false]);
});

test('Ctrl-C under run ends the agent that it waits for', async () => {
  const box = await setUp({ review });
  const running = box.agenthooks(['run', 'pre-commit'], { detached: true });
  const [, agent] = await box.waitForPids();
  process.kill(-running.pid, 'SIGINT');
  expect(await running).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('was interrupted') });
  expect(isRunning(agent)).toBe(false);
  expect(await box.listJobs()).toMatchObject([{ status: 'killed', reason: 'interrupted' }]);
});
