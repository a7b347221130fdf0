import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { describe, expect, test } from 'vitest';
import { readCheckpoints } from '../support/checkpoints.ts';
import { canMount, createMounts } from '../support/mounts.ts';
import { executable } from '../support/sandbox.ts';
import { waitUntil } from '../support/waiting.ts';
import { createCheckpointSandbox, saveProgram } from './support.ts';

const file = (path, text = 'saved') => ({ path, text });

/** Moves everything from the log into the archive, as closing it does. */
function foldLog(archive) {
  using database = new DatabaseSync(archive);
  database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
}

function garble(box, text, archive = box.archive) {
  foldLog(archive);
  const bytes = readFileSync(archive);
  bytes[bytes.indexOf(text)] ^= 1;
  writeFileSync(archive, bytes);
}

test('damage to the state database loses no checkpoint', async () => {
  const box = await createCheckpointSandbox();
  const id = await box.save([file('a')]);
  box.write(join(box.state, 'state.db'), randomBytes(10_000));
  await box.checkpoint(['restore', id]);
  expect(box.read('a')).toBe('saved');
});

test('a damaged copy is named and never written, and a later save does not rely on it', async () => {
  const box = await createCheckpointSandbox();
  const id = await box.save([file('hit', 'precious'), file('whole')]);
  garble(box, 'precious');
  box.write('hit', 'present');
  expect(await box.checkpoint(['restore', id])).toMatchObject({
    exitCode: 1,
    stderr: 'agenthooks: cannot restore hit: its copy in the checkpoint is damaged.',
  });
  expect([box.read('hit'), box.read('whole'), readdirSync(box.root).length]).toEqual(['present', 'saved', 3]);
  await box.checkpoint(['restore', await box.save([file('hit', 'precious'), file('whole')])]);
  expect(box.read('hit')).toBe('precious');
});

test('a damaged list of files costs only its own checkpoint', async () => {
  const box = await createCheckpointSandbox();
  const [hit, whole] = [await box.save([file('unlucky')]), await box.save([file('a')])];
  garble(box, 'unlucky');
  expect(await box.listIds()).toEqual([whole]);
  for (const args of [['list'], ['restore', hit]])
    expect((await box.checkpoint(args)).stderr).toContain(`checkpoint ${hit} is damaged`);
  expect((await box.checkpoint(['drop', hit])).exitCode).toBe(0);
});

test('a damaged archive is reported, and set aside by the next save', async () => {
  const box = await createCheckpointSandbox();
  const lost = await box.save([file('a')]);
  garble(box, 'SQLite format');
  const damaged = readFileSync(box.archive);
  for (const args of [['list'], ['show', lost], ['restore', lost], ['drop', lost]])
    expect(await box.checkpoint(args)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('.db is damaged'),
    });
  const id = await box.save([file('b')]);
  expect(await box.listIds()).toEqual([id]);
  const findAside = () => readdirSync(dirname(box.archive)).filter((name) => /corrupt-\d+$/.test(name));
  expect(findAside().map((name) => readFileSync(join(dirname(box.archive), name)))).toEqual([damaged]);
  await box.checkpoint(['drop', '--all']);
  expect(findAside()).toEqual([]);
});

test("a newer version's archive is left untouched", async () => {
  const box = await createCheckpointSandbox();
  const old = await box.save([file('a')]);
  using database = new DatabaseSync(box.archive);
  database.exec('PRAGMA user_version = 99');
  const id = await box.save([file('b')]);
  expect((await box.checkpoint(['drop', '--all'], { cwd: box.home })).stderr).toContain('newer agenthooks');
  expect(readCheckpoints(box)).toMatchObject([
    { id, isShelved: true },
    { id: old, isShelved: false },
  ]);
});

test('saves, prunings and takeovers at once lose nothing that is pinned', async () => {
  const box = await createCheckpointSandbox();
  const shared = file('shared', randomBytes(50_000).toString('hex'));
  const unusable = join(box.base, 'not-a-folder');
  box.write(unusable, '');
  const saves = Array.from({ length: 18 }, async (_, index) => {
    const keeping = index % 2 ? 'whole' : 'pinned';
    const env = { AGENTHOOKS_TEST_LIMITS: 'retentionMs=0', ...(index % 3 === 0 && { AGENTHOOKS_HOME: unusable }) };
    const id = await box.save([shared, file('own', `${index}`)], { request: { keeping }, env });
    await box.checkpoint(['list']);
    return keeping === 'pinned' ? [{ id, contents: [shared.text, `${index}`] }] : [];
  });
  const pinned = (await Promise.all(saves)).flat();
  await box.checkpoint(['list']);
  const found = readCheckpoints(box).filter(({ isShelved }) => !isShelved);
  for (const { id, contents } of pinned)
    expect(found.find((each) => each.id === id)?.files.map(({ content }) => content)).toEqual(contents);
});

test('a damaged checkpoint stays on the shelf, and holds no other back', async () => {
  const box = await createCheckpointSandbox();
  const env = { AGENTHOOKS_HOME: box.path('.git/HEAD') };
  const hit = await box.save([file('a', 'precious'), file('b')], { env });
  const whole = await box.save([file('b')], { env });
  garble(box, 'precious', box.path('.git/agenthooks/shelf.db'));
  await box.checkpoint(['restore', hit]);
  expect([box.exists('a'), box.read('b')]).toEqual([false, 'saved']);
  expect(readCheckpoints(box)).toMatchObject([
    { id: whole, isShelved: false },
    { id: hit, isShelved: true },
  ]);
});

test('a save that is killed halfway leaves nothing, and harms no other', async () => {
  const box = await createCheckpointSandbox();
  const id = await box.save([file('a')]);
  // The save holds the lock while it reads this, which takes far longer than the test.
  box.write('endless', randomBytes(20_000_000));
  truncateSync(box.path('endless'), 2 ** 37);
  const input = JSON.stringify({ reason: 'cut off', keeping: 'pinned', files: ['endless'] });
  const saving = box.run(process.execPath, [saveProgram], { input });
  await waitUntil(() => statSync(`${box.archive}-wal`, { throwIfNoEntry: false })?.size > 10_000_000);
  saving.kill('SIGKILL');
  await saving;
  const next = await box.save([file('b')]);
  expect(readCheckpoints(box)).toMatchObject([
    { id: next, isShelved: false },
    { id, files: [{ content: 'saved' }] },
  ]);
  expect(statSync(box.archive).size).toBeLessThan(1_000_000);
});

test('uninstall leaves the shelf', async () => {
  const box = await createCheckpointSandbox();
  await box.install({ hooks: { check: { on: 'pre-commit', run: 'true' } } });
  const id = await box.save([file('a')], { env: { AGENTHOOKS_HOME: box.path('agenthooks.yaml') } });
  await box.agenthooks(['uninstall'], { reject: true });
  expect(await box.listIds()).toEqual([id]);
});

describe.runIf(canMount)('with mounts', () => {
  const runIn = (box, [program, ...enter]) => ({
    checkpoint: (args) => box.run(program, [...enter, executable, 'checkpoint', ...args]),
    shell: (script) => box.run(program, [...enter, 'sh', '-c', script, box.state]),
  });

  test.each(['with', 'without'])('a read-only state, %s a log, is read, and the shelf takes the rest', async (log) => {
    const box = await createCheckpointSandbox();
    const outer = await box.save([file('a', 'from outside')]);
    if (log === 'without') foldLog(box.archive);
    else await box.checkpoint(['list']);
    expect(box.exists(`${box.archive}-wal`)).toBe(log === 'with');
    const enter = await createMounts(box, 'mount --bind "$1" "$1"; mount -o remount,bind,ro "$1"', box.state);
    const inside = runIn(box, enter);
    const shelved = await box.save([file('a', 'from inside')], { enter, request: { keeping: 'pinned' } });
    expect((await inside.checkpoint(['show', shelved])).stdout).toContain('-from inside');
    await inside.checkpoint(['restore', shelved]);
    const { undo } = JSON.parse((await inside.checkpoint(['restore', outer, '--json'])).stdout);
    expect(box.read('a')).toBe('from outside');
    const listed = JSON.parse((await inside.checkpoint(['list', '--json'])).stdout);
    expect(listed.map(({ id }) => id)).toEqual([undo, shelved, outer]);
    expect((await inside.checkpoint(['drop', outer])).stderr).toContain('cannot drop checkpoint');

    expect(await box.list()).toEqual(listed);
    rmSync(box.path('.git'), { recursive: true });
    await box.checkpoint(['restore', undo]);
    expect(box.read('a')).toBe('from inside');
  });

  test('on a full disk a save goes to the shelf, and without one a restore overwrites nothing', async () => {
    const box = await createCheckpointSandbox();
    const enter = await createMounts(box, 'mkdir -p "$1"; mount -t tmpfs -o size=2m,mode=700 state "$1"', box.state);
    const inside = runIn(box, enter);
    const id = await box.save([file('a'), file('deleted')], { enter });
    await inside.shell('cat /dev/zero > "$0/filler"');
    const shelved = await box.save([file('b')], { enter });
    expect(readCheckpoints(box)).toMatchObject([{ id: shelved, isShelved: true }]);

    rmSync(box.path('.git/agenthooks'), { recursive: true });
    box.write('.git/agenthooks', '');
    box.write('a', 'present');
    const { exitCode, stderr } = await inside.checkpoint(['restore', id]);
    expect([exitCode, box.read('a')]).toEqual([1, 'present']);
    expect(stderr).toMatch(/cannot save a checkpoint.*full.*nothing was overwritten/);
    await inside.checkpoint(['restore', id, 'deleted']);
    expect(box.read('deleted')).toBe('saved');
    expect((await inside.checkpoint(['drop', '--all'])).exitCode).toBe(0);
    expect((await inside.checkpoint(['list'])).stdout).toBe('No checkpoints.');
  });

  test('a save that does not fit in the state gives the room back', async () => {
    const box = await createCheckpointSandbox();
    const enter = await createMounts(box, 'mkdir -p "$1"; mount -t tmpfs -o size=2m,mode=700 state "$1"', box.state);
    box.write('large', randomBytes(5_000_000));
    const id = await box.save(['large'], { enter });
    const inside = runIn(box, enter);
    expect((await inside.checkpoint(['show', id])).stdout).toContain('Nothing differs');
    expect((await inside.shell('head -c 1500000 /dev/zero > "$0/more"')).exitCode).toBe(0);
  });

  test('a target with no room keeps its file whole', async () => {
    const box = await createCheckpointSandbox();
    const id = await box.save([file('a', 'x'.repeat(200_000))]);
    const script = 'mkdir "$1"; mount -t tmpfs -o size=64k small "$1"; echo present > "$1/a"';
    const inside = runIn(box, await createMounts(box, script, box.path('small')));
    expect((await inside.checkpoint(['restore', id, '--to', 'small'])).stderr).toMatch(/cannot restore a: .*no space/);
    expect((await inside.shell('ls -A small; cat small/a')).stdout).toBe('a\npresent');
  });
});
