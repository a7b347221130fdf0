import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readStatus } from '../../src/git/changes/status.ts';
import { workspaceAt } from '../../src/git/workspace.ts';
import { whoChanged } from '../../src/sessions/authorship/who-changed.ts';
import { migrations } from '../../src/store/migrations.ts';
import { wrap } from '../../src/store/store.ts';
import { createWorker } from '../support/agent-events.ts';
import { queryState } from '../support/database.ts';
import { createSandbox } from '../support/sandbox.ts';

// The stop hook has calls recorded, as `protect-work` does, and puts no guard in the way of the commands.
const setUp = async (hooks = {}, use?) => {
  const sandbox = await createSandbox();
  await sandbox.install({
    providers: 'claude',
    use,
    hooks: { gate: { on: 'stop', files: '*.none', run: 'true' }, ...hooks },
  });
  for (const name of ['a', 'b']) sandbox.write(name, `${name}\n`);
  sandbox.write('generate', '#!/bin/sh\necho "$2" >> "$1"\n', 0o755);
  await sandbox.commitAll();
  const [one, two] = ['one', 'two'].map((session) => createWorker(sandbox, 'claude', session));
  const ask = (session = 'one') => {
    const { tracked, untracked } = readStatus(sandbox.root, sandbox.env);
    using database = new DatabaseSync(join(sandbox.state, 'state.db'), { timeout: 30_000 });
    const files = [...tracked, ...untracked.map((path) => ({ path }))];
    return Object.fromEntries(
      whoChanged(wrap(database, new Map()), `claude:${session}`, workspaceAt(sandbox.root), files),
    );
  };
  const owned = (session?) =>
    Object.fromEntries(Object.entries(ask(session)).map(([path, { own }]) => [path, own ?? 'not own']));
  return { sandbox, one, two, ask, owned };
};

test("edits, named files and deletions are the session's by name, and a script's output by window", async () => {
  const { one, ask, owned } = await setUp();
  await one.prompt();
  await one.write('a', 'edited');
  await one.run('echo new > c; rm b');
  await one.run('./generate d text');
  const expected = { a: 'name', b: 'name', c: 'name', d: 'window' };
  expect(owned()).toEqual(expected);
  expect(ask('two').a).toMatchObject({ owner: { session: 'claude:one', isAtWork: true } });
  await one.stop();
  expect(ask('two').a).toMatchObject({ owner: { session: 'claude:one', isAtWork: false } });
  await one.prompt();
  expect(owned()).toEqual(expected);
});

test("a person's work counts wherever it lies: before, between or after the edits, in the index, or moved", async () => {
  const { sandbox, one, owned } = await setUp();
  for (const name of ['before', 'moved']) sandbox.write(name, 'person');
  sandbox.write('a', 'staged by the person');
  await sandbox.git('add', 'a');
  sandbox.write('a', 'a\n');
  await one.prompt();
  for (const name of ['a', 'before', 'between', 'after']) await one.write(name, 'agent');
  for (const name of ['between', 'after']) sandbox.write(name, 'agent and person');
  await one.write('between', 'agent, person and agent');
  await one.run('mv moved elsewhere');
  expect(Object.values(owned())).toEqual(Array(5).fill('not own'));
});

test("the person's work stays theirs when the session stashes it and brings it back in a later turn", async () => {
  const { sandbox, one, owned } = await setUp();
  sandbox.write('a', 'person');
  for (const command of ['git stash -q', 'git stash pop -q']) {
    await one.prompt();
    await one.run(command);
    await one.stop();
  }
  expect(owned()).toEqual({ a: 'not own' });
});

test("a move keeps the session's work its own, and makes nobody else's so", async () => {
  const { sandbox, one, owned } = await setUp({}, 'protect-work');
  sandbox.write('.git/info/exclude', `${sandbox.read('.git/info/exclude')}\nignored\n`);
  for (const name of ['theirs', 'ignored', '../outside']) sandbox.write(name, 'person');
  await one.prompt();
  await one.write('a', 'edited');
  await one.write('new', 'made');
  for (const move of ['mv a a2', 'git mv b b2', 'mv new new2', 'mv theirs t2', 'mv ignored i2', 'mv ../outside o2'])
    await one.run(move);
  await one.run('git stash list && echo more >> a2');
  const [own, not] = ['name', 'not own'];
  expect(owned()).toEqual({ a: own, a2: own, b: own, b2: own, new2: own, t2: not, i2: not, o2: not });
});

test("line ends that git converts leave an edit the session's, staged or not", async () => {
  const { sandbox, one, owned } = await setUp();
  await sandbox.git('config', 'core.autocrlf', 'true');
  await sandbox.run('sh', ['-c', 'rm a b && git checkout -- .']);
  expect(sandbox.read('a')).toBe('a\r\n');
  sandbox.write('b', 'b\r\nperson\r\n');
  await one.prompt();
  for (const name of ['a', 'b']) await one.write(name, `${sandbox.read(name)}agent\r\n`);
  expect(owned()).toEqual({ a: 'name', b: 'not own' });
  await one.run('git add a b');
  expect(owned()).toEqual({ a: 'name', b: 'not own' });
});

test("our fixers, and a commit that hides and restores the file, leave it the session's", async () => {
  const { sandbox, one, owned } = await setUp({
    format: { on: 'post-edit', fix: true, run: 'echo formatted >> {files}' },
    check: { on: 'pre-commit', run: 'false' },
  });
  await one.prompt();
  await one.write('a', 'first\n');
  await sandbox.git('add', 'a');
  await one.write('a', 'second\n');
  expect((await sandbox.run('git', ['commit', '-m', 'Try'])).exitCode).toBe(1);
  expect([sandbox.read('a'), owned()]).toEqual(['second\nformatted\n', { a: 'name' }]);
});

test('a change during a permission request, a background command or two commands is nobody’s own', async () => {
  const { sandbox, one, two, ask, owned } = await setUp();
  await one.prompt();
  const asked = await one.begin('npm install');
  await one.send('PermissionRequest', { tool_name: 'Bash', tool_input: { command: 'npm install' } });
  sandbox.write('waiting', 'person');
  await asked.end();
  const { end } = await two.begin('npm test');
  await one.run('./generate overlap text');
  await end();
  await (await one.begin('npm run watch &')).end();
  sandbox.write('background', 'text');
  expect(Object.values(owned())).toEqual(Array(3).fill('not own'));
  expect(ask().overlap).toEqual({ others: [{ session: 'claude:two', isAtWork: false }] });
});

test("an edit that waited for permission is the session's only if it found the file as it had been", async () => {
  const { sandbox, one, owned } = await setUp();
  await one.prompt();
  for (const [name, originalFile] of Object.entries({ a: 'a\n', b: 'b\nperson\n' })) {
    await one.preEdit(name);
    await one.send('PermissionRequest', { tool_name: 'Write', tool_input: { file_path: sandbox.path(name) } });
    sandbox.write(name, `${originalFile}agent\n`);
    await one.postEdit(name, { tool_response: { originalFile } });
  }
  expect(owned()).toEqual({ a: 'name', b: 'not own' });
});

test('the released database opens with its sessions, and old calls and versions are pruned', async () => {
  const { sandbox, one } = await setUp();
  for (const suffix of ['', '-wal', '-shm']) rmSync(join(sandbox.state, `state.db${suffix}`), { force: true });
  {
    using released = new DatabaseSync(join(sandbox.state, 'state.db'));
    released.exec(`${migrations[0].join('')}; PRAGMA user_version = 1`);
    const columns = 'key, provider, id, root, cwd, startedAt, updatedAt, turn';
    released
      .prepare(`INSERT INTO sessions (${columns}) VALUES ('claude:one', 'claude', 'one', ?1, ?1, 1, 1, 7)`)
      .run(sandbox.root);
    released.prepare(`INSERT INTO baselines VALUES ('claude:one', ?, '{"dirty":[]}', 0)`).run(sandbox.root);
  }
  await one.write('a', 'edited');
  expect(await one.stop()).toEqual({});
  const count = (table) => queryState(sandbox.state, `SELECT * FROM ${table}`).length;
  expect(queryState(sandbox.state, 'SELECT turn FROM sessions')).toEqual([{ turn: 7 }]);
  expect(['tool_calls', 'file_versions', 'surveys'].map(count)).toEqual([1, 2, 1]);
  await one.start({ env: { AGENTHOOKS_TEST_LIMITS: 'retentionMs=0,pruneIntervalMs=0' } });
  expect(['tool_calls', 'file_versions', 'surveys'].map(count)).toEqual([0, 0, 0]);
});

const step = fc.record({
  actor: fc.constantFrom('one', 'two', 'person'),
  act: fc.constantFrom('edit', 'edit', 'append', 'append', 'script', 'commit', 'revert', 'turn'),
  file: fc.constantFrom('a', 'b', 'new'),
});

test.each([1, 2, 3, 4])(
  'two sessions and a person: a file is its one writer’s, and never another’s (seed %i)',
  async (seed) => {
    const { sandbox, one, two, ask } = await setUp();
    const sessions = { one, two };
    // For each uncommitted file, who has written to it. A script's write hides any that nobody has seen before it.
    const files = new Map<string, { writers: Set<string>; hasUnseen?: boolean; isExact?: boolean }>();
    for (const session of [one, two]) await session.prompt();
    for (const [index, { actor, act, file }] of (await fc.sample(step, { seed, numRuns: 30 })).entries()) {
      const session = sessions[actor];
      const run = (command) => (session ? session.run(command) : sandbox.run('sh', ['-c', command]));
      if (act === 'turn') {
        await session?.stop();
        await session?.prompt();
        if (session) for (const state of files.values()) state.hasUnseen = false;
      } else if (act === 'commit' || act === 'revert') {
        await run(
          act === 'commit' ? `git add ${file} && git commit -qm Step` : `git checkout -q -- ${file} || rm -f ${file}`,
        );
        // Until the next survey, only a call that names the file can see that it is clean again.
        files.set(file, { writers: new Set(), hasUnseen: true, isExact: true });
      } else {
        const state = files.get(file) ?? { writers: new Set(), isExact: true };
        const isNamed = session && act !== 'script';
        if (isNamed && act === 'edit')
          await session.write(file, `${sandbox.exists(file) ? sandbox.read(file) : ''}${index}\n`);
        else await run(isNamed ? `echo ${index} >> ${file}` : `./generate ${file} ${index}`);
        files.set(file, {
          writers: state.writers.add(actor),
          hasUnseen: !isNamed,
          isExact: state.isExact && (isNamed || !state.hasUnseen),
        });
      }
      for (const name of Object.keys(sessions)) {
        for (const [path, { own }] of Object.entries(ask(name))) {
          const { writers, isExact } = files.get(path);
          const isOnlyWriter = writers.size === 1 && writers.has(name);
          const where = `step ${index}: ${path} for ${name}`;
          if (isExact) expect(own !== undefined, where).toBe(isOnlyWriter);
          if (own === 'name') expect(isOnlyWriter, where).toBe(true);
          if (own) expect([...writers], where).toContain(name);
        }
      }
    }
  },
);
