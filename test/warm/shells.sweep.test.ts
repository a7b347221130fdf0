import { existsSync, mkdirSync, realpathSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MiB } from '../../src/system/limits.ts';
import { sweep } from '../support/sweep.ts';
import { arrange, decide, forbidden, guard, record } from './arrange.ts';

const isAnotherShell = (path) => existsSync(path) && realpathSync(path) !== realpathSync('/bin/sh');
const others = ['/bin/dash', '/bin/bash --posix', '/bin/busybox sh'];
const shells = ['/bin/sh', ...others.filter((shell) => isAnotherShell(shell.split(' ')[0]))];

function replaceWithDirectory(path) {
  rmSync(path);
  mkdirSync(path);
}

describe.each(sweep({ whole: shells, quick: ['/bin/sh'] }))('under %s', (shell) => {
  test('guards are answered warm, and a command runs once, cold, on the same payload', async () => {
    const { sandbox, shellCall, fireWarm, fireCold, warmUp, countFirings } = await arrange({ guard, record });
    await warmUp();
    const options = { shell, env: { PATH: '/nonexistent' } };
    expect(decide(await fireWarm(shellCall(forbidden, { filler: 'é'.repeat(200_000) }), options))).toBe('deny');
    const texts = await fc.sample(fc.string({ unit: 'binary', size: 'medium' }), { seed: 1, numRuns: 200 });
    for (const filler of [[...texts, '\nEND\n$(x) `y` \\ %s \x7f \x81'], 'x'.repeat(2 * MiB)]) {
      sandbox.write('../events', '');
      const [input, before] = [shellCall('record', { filler }), countFirings()];
      expect(decide(await fireCold(`${input}\n`, { shell }))).toBeUndefined();
      expect(JSON.parse(sandbox.read('../events')).raw).toEqual(JSON.parse(input));
      expect(countFirings()).toBe(before + 1);
    }
  });

  test('a bad or oversized payload gets the refusal that it gets without a worker', async () => {
    const { shellCall, fireCold, warmUp } = await arrange();
    await warmUp();
    const padded = (bytes) => shellCall(forbidden).padEnd(bytes);
    for (const input of ['', '{"session_id":', shellCall(forbidden).padEnd(33 * MiB, '\n')]) {
      const reply = await fireCold(input, { shell });
      expect(reply.stdout).toContain(input.length > MiB ? '32 MiB' : 'No hook ran');
      expect(reply).toEqual(await fireCold(input, { shell, env: { AGENTHOOKS_WARM: '0' } }));
    }
    const limited = { shell, env: { AGENTHOOKS_TEST_LIMITS: 'payloadBytes=1000' } };
    expect((await fireCold(padded(1001), limited)).stdout).toContain('32 MiB');
  });

  test('what the shell drops from a payload changes neither the reply nor which event it is', async () => {
    const { shellCall, fireWarm, fireCold, warmUp } = await arrange({ guard }, { provider: 'codex' });
    await warmUp();
    const cold = { shell, env: { AGENTHOOKS_WARM: '0' } };
    const withNul = `${shellCall(forbidden).replace('push', 'pu\0sh')}\0`;
    const reply = await fireWarm(withNul, { shell });
    expect(decide(reply)).toBe('deny');
    expect(await fireCold(withNul, cold)).toEqual(reply);

    const withNewlines = `${shellCall(forbidden, { turn_id: 'another' })}\n\n`;
    expect(decide(await fireWarm(withNewlines, { shell }))).toBe('deny');
    expect(decide(await fireCold(withNewlines, { ...cold, scope: 'user' }))).toBeUndefined();
  });

  test.each([
    ['its address is cut short', ({ home }) => truncateSync(join(home, 'address.sh'), 150)],
    ['its FIFO cannot be opened', ({ find }) => replaceWithDirectory(join(find().directory, '0.out'))],
  ])('a guard holds when %s', async (_, spoil) => {
    const { worker, shellCall, fire, warmUp } = await arrange();
    await warmUp();
    spoil(worker);
    expect(decide(await fire(shellCall(forbidden), { shell }))).toBe('deny');
  });

  test("a cold call's hooks get none of the launcher's descriptors or settings", async () => {
    const probe = {
      on: 'pre-shell',
      command: 'probe',
      run: '{ umask; trap; ls /dev/fd/; yes | head -1; } >> ../probed 2>&1',
    };
    const { sandbox, shellCall, fireCold, warmUp } = await arrange({ guard, probe });
    await warmUp();
    await fireCold(shellCall('probe'), { shell, env: { AGENTHOOKS_WARM: '0' } });
    const direct = sandbox.read('../probed');
    await fireCold(shellCall('probe'), { shell });
    expect(sandbox.read('../probed')).toBe(direct + direct);
  });
});
