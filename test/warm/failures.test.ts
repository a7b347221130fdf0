import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { reasonOf } from '../support/agent-events.ts';
import { isRunning, waitUntil } from '../support/waiting.ts';
import { arrange, decide, forbidden, guard } from './arrange.ts';

const canTrace = !execaSync('strace', ['-o', '/dev/null', 'true'], { reject: false }).failed;
const findWatchdog = (worker) => Number(execaSync('pgrep', ['-P', String(worker)]).stdout);

async function injectFault(pid, fault) {
  const tracer = execa('strace', ['-o', '/dev/null', '-p', String(pid), ...fault], { reject: false });
  onTestFinished(() => void tracer.kill());
  await waitUntil(() => !readFileSync(`/proc/${pid}/status`, 'utf8').includes('TracerPid:\t0'));
}

test('50 callers at once each get their own answer, logged once, while workers are killed and restarted', async () => {
  const callers = Array.from({ length: 50 }, (_, index) => index);
  const hooks = Object.fromEntries(callers.map((index) => [`rule-${index}`, { ...guard, command: `tool${index}` }]));
  const { worker, shellCall, fire, warmUp } = await arrange(hooks, { provider: 'codex', limits: 'warmRetryMs=1000' });
  const pids = new Set();
  for (const [round, killAfter] of [undefined, 1, 20, 40].entries()) {
    const { pid } = await warmUp();
    pids.add(pid);
    let answered = 0;
    const call = async (index) => {
      const reply = await fire(shellCall(`tool${index}`, { session_id: `${round}-${index}` }));
      if (++answered === killAfter && isRunning(pid)) process.kill(pid, 'SIGKILL');
      return [decide(reply), reasonOf(JSON.parse(reply.stdout))];
    };
    expect(await Promise.all(callers.map(call))).toEqual(
      callers.map((index) => ['deny', `[agenthooks] rule-${index}: No.`]),
    );
    const logged = worker.select(`SELECT session FROM firings WHERE session LIKE '${round}-%'`);
    expect(logged.map(({ session }) => session).sort()).toEqual(callers.map((index) => `${round}-${index}`).sort());
  }
  expect(pids.size).toBeGreaterThan(2);
});

test.skipIf(!canTrace).each([
  ['before it has written anything', 1],
  ['between its writes and its reply', 2],
])('a worker killed %s loses and doubles nothing', async (_, write) => {
  const { sandbox, worker, shellCall, fire, warmUp, countFirings } = await arrange({ guard }, { provider: 'codex' });
  const { pid, directory } = await warmUp();
  // The first write to a caller is its ticket, and the second its reply.
  const fault = ['-P', join(directory, '0.out'), '-e', `inject=write:error=EIO:signal=KILL:when=${write}`];
  await injectFault(pid, fault);
  sandbox.write('agenthooks.yaml', 'hooks: {}');
  const before = countFirings();
  const reply = await fire(shellCall(forbidden));
  await waitUntil(() => !isRunning(pid));
  expect(decide(reply)).toBe('deny');
  expect(reply.stdout).toContain('not approved');
  // The same event from a second settings file is still known for a duplicate, and the next one is not.
  expect(decide(await fire(shellCall(forbidden), { scope: 'user' }))).toBeUndefined();
  expect(countFirings()).toBe(before + 1);
  expect(decide(await fire(shellCall(forbidden), { scope: 'user' }))).toBe('deny');
  await worker.ready();
});

test.skipIf(!canTrace)('a guard holds in a folder that its caller may read and the worker may not', async () => {
  const { sandbox, worker, payload, fire, fireWarm } = await arrange({ edits: { on: 'pre-edit', deny: 'No.' } });
  const cwd = sandbox.home;
  const write = (file_path) => payload('PreToolUse', { cwd, tool_name: 'Write', tool_input: { file_path } });
  expect(decide(await fireWarm(write(sandbox.path('a')), { cwd }))).toBe('deny');
  expect(decide(await fireWarm(write(join(cwd, 'a')), { cwd }))).toBeUndefined();
  await injectFault(worker.find().pid, ['-P', sandbox.path('.git'), '-e', 'inject=%file:error=EPERM']);
  expect(decide(await fire(write(sandbox.path('a')), { cwd }))).toBe('deny');
});

test.each([
  ['for its reply', 0],
  ['to send its payload', 500_000],
])('a lone caller that waits %s on a stopped worker gets its answer', async (_, size) => {
  const { shellCall, fire, warmUp } = await arrange();
  const { pid } = await warmUp();
  // Its whole group, as a terminal or a debugger might.
  process.kill(-pid, 'SIGSTOP');
  expect(decide(await fire(shellCall(forbidden, { filler: 'x'.repeat(size) }), { timeout: 60_000 }))).toBe('deny');
  await waitUntil(() => !isRunning(pid));
  expect((await warmUp()).pid).not.toBe(pid);
});

test('the watchdog spares a healthy worker, and ends with it', async () => {
  const { worker, warmUp } = await arrange();
  const first = await warmUp();
  const watchdog = findWatchdog(first.pid);
  const listSleeps = () => execaSync('pgrep', ['-P', String(watchdog), 'sleep'], { reject: false }).stdout;
  const sleeps = new Set();
  await waitUntil(() => sleeps.add(listSleeps()).add('').size > 3);
  expect(worker.find()).toEqual(first);
  process.kill(first.pid, 'SIGKILL');
  await waitUntil(() => !isRunning(watchdog));
});

test('without a watchdog, a later call replaces a frozen worker, which releases those who wait on it', async () => {
  const { worker, shellCall, fire, warmUp } = await arrange();
  const { pid } = await warmUp();
  process.kill(-findWatchdog(pid), 'SIGKILL');
  process.kill(pid, 'SIGSTOP');
  const stuck = [fire(shellCall(forbidden)), fire(shellCall(forbidden, { filler: 'x'.repeat(500_000) }))];
  await waitUntil(() => worker.hasLapsed());
  expect(decide(await fire(shellCall(forbidden)))).toBe('deny');
  expect((await Promise.all(stuck)).map(decide)).toEqual(['deny', 'deny']);
  expect(isRunning(pid)).toBe(false);
  expect((await warmUp()).pid).not.toBe(pid);
});

test("a killed caller's slot is freed, and the next caller gets nothing of its request", async () => {
  const { worker, shellCall, fire, fireWarm, warmUp } = await arrange({ guard }, { limits: 'warmClaimMs=100' });
  const { pid } = await warmUp();
  process.kill(-findWatchdog(pid), 'SIGKILL');
  process.kill(pid, 'SIGSTOP');
  // One is killed while it waits for its reply, and one in the middle of its request.
  const callers = [0, 500_000].map((size) =>
    fire(shellCall(forbidden, { filler: 'x'.repeat(size) }), { detached: true }),
  );
  await waitUntil(() => worker.listClaims().length === 2 || !isRunning(pid));
  for (const caller of callers) process.kill(-caller.pid, 'SIGKILL');
  await Promise.all(callers);
  process.kill(pid, 'SIGCONT');
  await waitUntil(() => worker.listClaims().length === 0);
  const replies = await Promise.all([1, 2, 3].map(() => fire(shellCall('true'))));
  expect(replies.map(({ stdout }) => stdout)).toEqual(['{}\n', '{}\n', '{}\n']);
  expect(decide(await fireWarm(shellCall(forbidden)))).toBe('deny');
});
