// A write of over 8 KiB to a FIFO, which macOS does not report until it has been read. Linux is made to behave so too.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { encodeHeader } from '../../src/detach/handoff.ts';
import { readBuildIdentity } from '../../src/warm/address.ts';
import { createRepository, hasProgram } from '../support/git.ts';
import { createJobSandbox } from '../support/jobs.ts';
import { executable } from '../support/sandbox.ts';
import { arrange, decide, forbidden } from '../warm/arrange.ts';

const isMac = process.platform === 'darwin';
const bytes = 900_000;
const writeAtOnce = `perl -e 'syswrite STDOUT, "a" x ${bytes} . "end\\n"'`;

async function silenceFifos(sandbox) {
  if (isMac) return {};
  const library = join(sandbox.base, 'silent-fifos.so');
  await execa('cc', ['-shared', '-fPIC', '-o', library, join(import.meta.dirname, 'silent-fifos.c'), '-ldl']);
  return { LD_PRELOAD: library };
}

describe.runIf(isMac || hasProgram('cc'))('one large write', () => {
  test('of a hook is read', async () => {
    const repo = await createRepository({ loud: { on: 'pre-commit', run: `${writeAtOnce}; exit 1`, timeout: '30s' } });
    await repo.stage('a.txt', 'a');
    const { stderr, exitCode } = await repo.commit([], { env: await silenceFifos(repo) });
    expect([exitCode, stderr.includes('aaaend'), stderr.includes('timed out')]).toEqual([1, true, false]);
  });

  test('of a job is read, also after a silence', async () => {
    const { sandbox, start, logOf } = await createJobSandbox();
    Object.assign(sandbox.env, await silenceFifos(sandbox));
    const log = await logOf(await start(`sleep 0.5; ${writeAtOnce}`));
    expect(log.replaceAll('\n', '')).toBe(`${'a'.repeat(bytes)}end`);
  });

  test('of a caller is read by the warm worker', async () => {
    const { sandbox, worker, shellCall, fireWarm } = await arrange();
    // Started by hand, since a call would not pass the library on.
    mkdirSync(worker.home, { recursive: true });
    const payload = Buffer.from(readBuildIdentity(executable));
    const env = { AGENTHOOKS_WORKER: '1', ...(await silenceFifos(sandbox)) };
    sandbox.agenthooks(['worker', 'warm'], { input: encodeHeader({ kind: 'warm', payload }) + payload, env });
    const first = await worker.ready();
    expect(decide(await fireWarm(shellCall(forbidden, { filler: 'x'.repeat(bytes) })))).toBe('deny');
    expect(worker.find()).toEqual(first);
  });
});
