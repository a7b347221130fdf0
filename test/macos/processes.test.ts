// Processes as macOS shows them: no /proc, and a /bin/ps that cannot start inside a sandbox.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createCaller, decisionOf } from '../support/agent-events.ts';
import { driveJobs, gate } from '../support/jobs.ts';
import { canMount, createMounts } from '../support/mounts.ts';
import { createSandbox, executable } from '../support/sandbox.ts';
import { isRunning, waitUntil } from '../support/waiting.ts';

// Node keeps what it needs to find itself, and Linux's own ps gets the real /proc back.
const hideProc = `cp /bin/ps "$1/real-ps"; mkdir "$1/proc"; mount --rbind /proc "$1/proc"; mount --bind "$1/ps" /bin/ps
mount -t tmpfs none /proc; mkdir /proc/self; ln -s "$1/proc/self/exe" "$1/proc/self/fd" /proc/self`;
const psScript = (base) =>
  `#!/bin/sh\nexec /usr/bin/unshare -m /bin/sh -c '/bin/mount --rbind "$0/proc" /proc && exec "$0/real-ps" "$@"' ${base} "$@"\n`;

async function createMac() {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: ['claude'], hooks: { guard: { on: 'pre-shell', deny: 'No.' } } });
  const ps = join(sandbox.base, 'ps');
  sandbox.write(ps, psScript(sandbox.base), 0o755);
  const [enter, ...words] = await createMounts(sandbox, hideProc, sandbox.base);
  const run = (program, args, options?) => sandbox.run(enter, [...words, program, ...args], options);
  const mac = { ...sandbox, run, agenthooks: (args, options?) => run(executable, args, options) };
  const spoilPs = {
    'is forbidden, as in a sandbox': () => sandbox.write(ps, '', 0o644),
    fails: () => sandbox.write(ps, '#!/bin/sh\nexit 1\n'),
    'prints nonsense': () => sandbox.write(ps, '#!/bin/sh\necho what\n'),
  };
  return { mac, spoilPs, mendPs: () => sandbox.write(ps, psScript(sandbox.base), 0o755), ...driveJobs(mac) };
}

describe.runIf(canMount)('without /proc', () => {
  test('a job runs while its worker lives, and is interrupted when that is killed', async () => {
    const { start, printed, find, settled } = await createMac();
    const id = await start('echo ready; sleep 600');
    await printed(id, 'ready');
    const { status, workerPid } = await find(id);
    expect(status).toBe('running');
    process.kill(workerPid, 'SIGKILL');
    expect((await settled(id)).status).toBe('interrupted');
  });

  test.each(['is forbidden, as in a sandbox', 'fails', 'prints nonsense'])(
    'a live job is left running when ps %s',
    async (fault) => {
      const { spoilPs, mendPs, start, printed, find, settled, openGate } = await createMac();
      const id = await start(`echo ready; ${gate()}`);
      await printed(id, 'ready');
      spoilPs[fault]();
      expect((await find(id)).status).toBe('running');
      mendPs();
      openGate();
      expect((await settled(id)).status).toBe('done');
    },
  );

  test('a job that starts while ps fails is alive afterwards, until its worker is gone', async () => {
    const { spoilPs, mendPs, start, printed, find } = await createMac();
    spoilPs.fails();
    const id = await start('echo ready; sleep 600');
    await printed(id, 'ready');
    mendPs();
    const { status, workerPid } = await find(id);
    expect(status).toBe('running');
    process.kill(workerPid, 'SIGKILL');
    await waitUntil(() => !isRunning(workerPid));
    expect((await find(id)).status).toBe('interrupted');
  });

  test('a sandbox is known by its ps: guards hold, and nothing is started that would be confined', async () => {
    const { mac, spoilPs, job } = await createMac();
    spoilPs['is forbidden, as in a sandbox']();
    expect(await job('start', '--', 'true')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('sandbox') });
    expect(decisionOf(await createCaller(mac).shell('x'))).toBe('deny');
    expect(existsSync(join(mac.state, 'warm'))).toBe(false);
  });
});

test("Codex's sandbox on macOS is also known by its variable", async () => {
  const sandbox = await createSandbox();
  const result = await sandbox.agenthooks(['job', 'start', '--', 'true'], { env: { CODEX_SANDBOX: 'seatbelt' } });
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('sandbox') });
});
