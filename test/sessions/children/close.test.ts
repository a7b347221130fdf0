import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { readGeneration, writeGeneration } from '../../../src/sessions/children/generation.ts';
import { closeServer, serveCloseRequests } from '../../../src/sessions/children/owned-server.ts';
import { transact } from '../../../src/store/store.ts';
import { createCaller } from '../../support/agent-events.ts';
import { isRunning, waitUntil } from '../../support/waiting.ts';
import { attach, createSharedSandbox, runStatus } from './attach.ts';
import { primary, spawned } from './frames.ts';

const closedHistory = ['live codex-agent:a', 'ended codex-agent:a unknown', 'session-ended requested-close'];
const close = (sandbox, options?) => sandbox.agenthooks(['session', 'close', '--session', primary, '--json'], options);

/** A server with a live subagent. It notes each step of a close, and exits at the one given. */
async function startServer(sandbox, exitsAt) {
  const script = `const note = (step) => { fs.appendFileSync('steps', step + ' '); if (step === '${exitsAt}') process.exit(); };
    process.on('SIGTERM', note).stdin.on('end', () => note('stdin')).resume();
    setInterval(() => {}, 1000); console.log('ready');`;
  const server = spawn(process.execPath, ['-e', script], { cwd: sandbox.root, env: sandbox.env });
  const exit = once(server, 'exit');
  onTestFinished(() => void server.kill('SIGKILL'));
  await once(server.stdout, 'data');
  const worker = attach(sandbox, primary, server);
  worker.feed(...spawned('a'));
  return { server, exit, worker };
}

test.each([
  ['stdin', 'stdin ', [0, null], ''],
  ['SIGTERM', 'stdin SIGTERM ', [0, null], 'closeStdinMs=1000'],
  ['SIGKILL', 'stdin SIGTERM ', [null, 'SIGKILL'], 'closeStdinMs=1000,closeTermMs=1000'],
])('closes a server that exits on %s', async (exitsAt, steps, ending, limits) => {
  const sandbox = await createSharedSandbox(limits);
  const { server, exit, worker } = await startServer(sandbox, exitsAt);
  const serving = serveCloseRequests(worker.generation, server);
  for (const _attempt of ['first', 'repeated']) {
    const { exitCode, stdout } = await close(sandbox);
    expect([exitCode, JSON.parse(stdout).status]).toEqual([0, 'closed']);
  }
  await serving;
  expect(await exit).toEqual(ending);
  expect(sandbox.read('steps')).toBe(steps);
  expect(worker.history()).toEqual(closedHistory);
});

test('a close that is not confirmed is refused, changes nothing and can be tried again', async () => {
  const sandbox = await createSharedSandbox();
  const { server, worker } = await startServer(sandbox, 'stdin');
  const before = worker.status();
  const refused = await close(sandbox, { env: { AGENTHOOKS_TEST_LIMITS: 'closeWaitMs=100' } });
  expect([refused.exitCode, refused.stderr]).toEqual([1, expect.stringContaining('has not exited')]);
  expect(worker.status()).toEqual(before);
  const serving = serveCloseRequests(worker.generation, server);
  expect((await close(sandbox)).exitCode).toBe(0);
  await serving;
  expect(worker.history()).toEqual(closedHistory);
});

test('an exit after a refused close is unexpected', async () => {
  const sandbox = await createSharedSandbox('closeWaitMs=100');
  const { server, exit, worker } = await startServer(sandbox, 'stdin');
  await close(sandbox);
  server.kill('SIGKILL');
  await exit;
  expect(worker.history().at(-1)).toBe('session-ended unexpected-exit');
});

test('the command signals a server whose worker is gone', async () => {
  const sandbox = await createSharedSandbox('closeStdinMs=50');
  const { worker } = await startServer(sandbox, 'SIGTERM');
  transact((store) =>
    writeGeneration(store, {
      ...readGeneration(store, `codex:${primary}`),
      worker: { pid: process.pid, started: 'earlier' },
    }),
  );
  expect((await close(sandbox)).exitCode).toBe(0);
  expect(sandbox.read('steps')).toBe('SIGTERM ');
  expect(worker.history()).toEqual(closedHistory);
});

test('a worker that has been replaced closes its own server and nothing else', async () => {
  const sandbox = await createSharedSandbox();
  const { server, worker } = await startServer(sandbox, 'stdin');
  attach(sandbox).feed(...spawned('b'));
  const before = worker.status();
  expect(await closeServer(worker.generation, server)).toBe(true);
  expect(isRunning(server.pid)).toBe(false);
  expect(worker.status()).toEqual(before);
});

test('a server is closed when one of its hooks is refused admission', async () => {
  const sandbox = await createSharedSandbox('liveSubagents=1');
  const { server, worker } = await startServer(sandbox, 'stdin');
  const serving = serveCloseRequests(worker.generation, server);
  await createCaller(sandbox, 'codex').send('SubagentStart', { agent_id: 'b' }, { env: worker.generation.env });
  await waitUntil(() => !isRunning(server.pid));
  await serving;
  expect(worker.history()).toEqual([...closedHistory.slice(0, 2), 'session-ended unexpected-exit admission-failed']);
});

test('a process that is not ours is never closed', async () => {
  const sandbox = await createSharedSandbox();
  const claude = createCaller(sandbox);
  await claude.send('SubagentStart', { agent_id: 'a', agent_type: 'Explore' });
  const before = await runStatus(sandbox);
  const refused = await close(sandbox);
  expect([refused.exitCode, refused.stderr]).toEqual([1, expect.stringContaining('did not start its process')]);
  expect(await runStatus(sandbox)).toEqual(before);
  await claude.send('SessionEnd');
  expect((await close(sandbox)).exitCode).toBe(0);
});
