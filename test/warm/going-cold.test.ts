import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { releasedInstall } from '../support/released.ts';
import { arrange, decide, forbidden, guard, record } from './arrange.ts';

test('a payload that arrives in pieces on a non-blocking stdin is read whole', async () => {
  const { sandbox, entry, shellCall, warmUp } = await arrange();
  await warmUp();
  const [start, rest] = [shellCall(forbidden).slice(0, 40), shellCall(forbidden).slice(40)];
  // Node makes a pipe non-blocking when it opens it as a stream, and being killed keeps it from undoing that.
  const unblock = `(node -e 'process.stdin; process.kill(process.pid, 9)'; true) 2>/dev/null`;
  const script = `{ printf %s "$1"; until [ -e ready ]; do sleep 0.1; done; sleep 1; printf %s "$2"; } | { ${unblock}; touch ready; ${entry()}; }`;
  expect(decide(await sandbox.run('/bin/sh', ['-c', script, 'sh', start, rest]))).toBe('deny');
});

test("a cold call takes the payload in the form that every release's launcher hands it over", async () => {
  const { sandbox, shellCall } = await arrange();
  sandbox.write('../taken', `${shellCall(forbidden)}\n.\n`);
  const script =
    'AGENTHOOKS_WARM_TICKET=none agenthooks run --provider claude --event PreToolUse 3<../taken </dev/null';
  expect(decide(await sandbox.run('/bin/sh', ['-c', script], { env: { AGENTHOOKS_WARM: '0' } }))).toBe('deny');
});

test("the first release's launcher, which loses its arguments to a worker under bash 3.2, leaves this one alone", async () => {
  const { sandbox, shellCall, fireCold, warmUp } = await arrange();
  await warmUp();
  const released = releasedInstall['<home>/.local/state/agenthooks/launcher'].text;
  sandbox.write(join(sandbox.state, 'launcher'), released);
  expect(decide(await fireCold(shellCall(forbidden)))).toBe('deny');
});

test('a waiting message is delivered once, by a cold call', async () => {
  const { sandbox, payload, fire, fireWarm, fireCold, warmUp } = await arrange();
  await fire(payload('UserPromptSubmit', { prompt: 'go' }), { native: 'UserPromptSubmit' });
  await warmUp();
  const after = [
    payload('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'x' } }),
    { native: 'PostToolUse' },
  ];
  await fireWarm(...after);
  await sandbox.agenthooks(['relay', 'send', 'Ready now.', '--session', 'session-1', '--no-direct'], { reject: true });
  expect((await fireCold(...after)).stdout).toContain('Ready now.');
  expect((await fireWarm(...after)).stdout).toBe('{}\n');
});

test('a runaway pattern is left to the cold call, and the worker goes on', async () => {
  const { worker, shellCall, fireCold, warmUp } = await arrange({
    slow: { on: 'pre-shell', match: '^(a+)+$', deny: 'No.' },
  });
  const first = await warmUp();
  expect((await fireCold(shellCall(`${'a'.repeat(60)}b`))).stdout).toContain('the limit of 2 s');
  await warmUp();
  expect(worker.find()).toEqual(first);
});

test('a database that a newer version has migrated is left untouched', async () => {
  const { sandbox, shellCall, fireCold, warmUp, countFirings } = await arrange();
  await warmUp();
  const database = new DatabaseSync(join(sandbox.state, 'state.db'), { timeout: 30_000 });
  database.exec('PRAGMA user_version = 999');
  database.close();
  const before = countFirings();
  const reply = await fireCold(shellCall(forbidden));
  expect([decide(reply), countFirings()]).toEqual(['deny', before]);
  expect(reply.stdout).toContain('newer agenthooks');
});

test('git hooks and other commands keep their stdin', async () => {
  const { sandbox, warmUp } = await arrange({ guard, refs: { on: 'post-rewrite', run: 'cat > ../refs' } });
  await sandbox.commitAll();
  await warmUp();
  await sandbox.git('commit', '--amend', '-q', '-m', 'Again');
  expect(sandbox.read('../refs')).toContain(await sandbox.git('rev-parse', 'HEAD'));
  const script = ['-c', 'ah=$0; . "$ah"', join(sandbox.state, 'launcher'), '--version'];
  expect((await sandbox.run('/bin/sh', script)).stdout).toMatch(/\d+\.\d+/);
});

test('no payload or variable reaches a file, and the files are private', async () => {
  const { sandbox, worker, shellCall, fireWarm, fireCold, warmUp } = await arrange({
    guard,
    other: { ...record, run: 'true' },
  });
  Object.assign(sandbox.env, { API_KEY: 'hunter2', AGENTHOOKS_SKIP: 'hunter2' });
  const { pid } = await warmUp();
  await fireWarm(shellCall('echo hunter2'));
  // Of a denied call, the log keeps the masked command alone.
  await fireWarm(shellCall(`${forbidden} --token hunter2`, { filler: 'hunter2' }));
  await fireCold(shellCall('record hunter2'));
  for (const name of readdirSync(sandbox.state, { recursive: true })) {
    // A claim holds only a pid, and may be gone by now.
    if (/\/\d+$/.test(name)) continue;
    const stats = statSync(join(sandbox.state, name), { throwIfNoEntry: false });
    expect((stats?.mode ?? 0) & 0o077, name).toBe(0);
    if (stats?.isFile()) expect(readFileSync(join(sandbox.state, name)).includes('hunter2'), name).toBe(false);
  }
  expect(worker.find().pid).toBe(pid);
  if (process.platform === 'linux') expect(readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toContain('hunter2');
});

const canMount = !execaSync('unshare', ['-rm', 'true'], { reject: false }).failed;

test.skipIf(!canMount).each([
  ['read-only', 'mount --bind -o ro "$AGENTHOOKS_HOME" "$AGENTHOOKS_HOME"'],
  ['on a full disk', 'cat /dev/zero > "$AGENTHOOKS_HOME/filler" 2>/dev/null'],
])('a guard holds when the state is %s', async (_, spoil) => {
  const { sandbox, entry, shellCall } = await arrange();
  sandbox.write('../payload', shellCall(forbidden, { filler: 'x'.repeat(300_000) }));
  const script = `
    mkdir ../small && mount -t tmpfs -o size=4m none ../small && cp -a "$1" ../small/state || exit
    export AGENTHOOKS_HOME="$PWD/../small/state" TMPDIR="$PWD/../small"
    call() { ${entry()} <../payload; }
    until call >/dev/null; grep -qs AGENTHOOKS_SKIP "$AGENTHOOKS_HOME"/warm/*/address.sh; do sleep 0.1; done
    . "$AGENTHOOKS_HOME"/warm/*/address.sh
    ${spoil}
    call
    kill -9 $ah_pid`;
  expect(decide(await sandbox.run('unshare', ['-rm', 'sh', '-c', script, 'sh', sandbox.state]))).toBe('deny');
});

test.skipIf(!canMount)(
  'a caller with another view of the file system neither uses the worker nor replaces it',
  async () => {
    const { worker, shellCall, fireCold, warmUp } = await arrange();
    const first = await warmUp();
    expect(decide(await fireCold(shellCall(forbidden), { shell: 'unshare -rm /bin/sh' }))).toBe('deny');
    expect(worker.find()).toEqual(first);
  },
);
