import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contextOf, createWorker, decisionOf } from '../../support/agent-events.ts';
import { queryState } from '../../support/database.ts';
import { createSandbox } from '../../support/sandbox.ts';

// Like a type checker, it fails on the whole project, whoever broke it.
const types = { on: 'stop', files: '*.ts', run: '! grep -r --include=*.ts BROKEN .' };
const listing = { on: 'stop', files: '*.ts', run: 'echo {files}; exit 1' };
const listedIn = (reply) => reply.reason?.split('\n')[1];

const setUp = async (hooks, provider = 'claude') => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: provider, hooks });
  for (const name of ['a.ts', 'b.ts', 'lib/c.ts']) sandbox.write(name, `${name}\n`);
  // A script hides from the command line which file it writes.
  sandbox.write('generate', '#!/bin/sh\necho "${2-generated}" >> "$1.ts"\n', 0o755);
  await sandbox.commitAll();
  const [one, two] = ['one', 'two'].map((session) => createWorker(sandbox, provider, session));
  return { sandbox, one, two };
};

test.each([
  ['its edit tool', (writer) => writer.write('a.ts', 'BROKEN')],
  ['a command that names the file', (writer) => writer.run('echo BROKEN > a.ts')],
  ['a script', (writer) => writer.run('./generate a BROKEN')],
])('a session that only reads, or makes no call, stops while another breaks a file with %s', async (_, breakIt) => {
  const { sandbox, one, two } = await setUp({ types });
  const idle = createWorker(sandbox, 'claude', 'idle');
  for (const session of [one, two, idle]) await session.prompt();
  await one.run('cat a.ts');
  await breakIt(two);
  await one.run('cat a.ts');
  expect([await one.stop(), await idle.stop()]).toEqual([{}, {}]);
  expect(decisionOf(await two.stop())).toBe('block');
});

test('a hook without `files` runs at every stop, and continues only a session that may be at fault', async () => {
  const { sandbox, one, two } = await setUp({ types: { on: 'stop', run: `echo >> ../runs; ${types.run}` } });
  const told = (why) => ({ systemMessage: expect.stringMatching(`still failing, because the ${why}`) });
  await Promise.all([one.prompt(), two.prompt()]);
  await two.write('a.ts', 'BROKEN');
  const late = createWorker(sandbox, 'claude', 'late');
  await late.prompt();
  for (const reader of [one, late]) {
    await reader.run('cat a.ts');
    expect(await reader.stop()).toEqual(told('changes here are not'));
  }
  expect(decisionOf(await two.stop())).toBe('block');
  expect(await two.stop()).toEqual(told('agent has changed nothing'));
  expect(sandbox.read('../runs')).toHaveLength(4);

  await sandbox.git('switch', '-qc', 'broken');
  await sandbox.commitAll();
  await sandbox.git('switch', '-q', 'main');
  await one.prompt();
  expect(await one.stop()).toEqual({});
  await one.prompt();
  await one.run('git switch -q broken');
  expect(await one.stop()).toEqual(told('changes here are not'));
  await one.prompt('Why is that?');
  expect(await one.stop()).toEqual(told('agent has changed nothing'));

  // Nothing explains this failure, and it may be what the agent was asked to mend.
  const fresh = createWorker(sandbox, 'claude', 'fresh');
  await fresh.prompt();
  expect(decisionOf(await fresh.stop())).toBe('block');
  expect(await fresh.stop()).toEqual(told('agent has changed nothing'));
  await fresh.prompt();
  await fresh.write('b.ts', 'fine');
  expect((await fresh.stop()).reason).toContain('You changed b.ts.');
});

test('a named change is one session’s alone, and an unnamed one counts for all whose commands ran', async () => {
  const { one, two } = await setUp({ listing }, 'codex');
  await Promise.all([one.prompt(), two.prompt()]);
  const { end } = await one.begin('npm test');
  await two.write('a.ts', 'edited');
  await two.run('./generate b');
  await end();
  expect([listedIn(await one.stop()), listedIn(await two.stop())]).toEqual(['b.ts', 'a.ts b.ts']);
});

test("the person's changes between calls are left out, also after a denied call and a failed edit", async () => {
  const { sandbox, one } = await setUp({ listing, guard: { on: 'pre-shell', command: 'deploy', deny: 'No.' } });
  await one.prompt();
  await one.run('./generate mine');
  await one.preEdit('a.ts', { tool_use_id: 'failed' });
  await one.send('PostToolUseFailure', { tool_name: 'Write', tool_input: {}, tool_use_id: 'failed', error: 'no' });
  expect(decisionOf((await one.begin('deploy')).reply)).toBe('deny');
  sandbox.write('a.ts', 'by the person');
  expect((await one.stop()).reason).toContain('You changed mine.ts.');
});

test('a deletion leaves no time of its own, so it counts if any command of the session may have made it', async () => {
  const { sandbox, one } = await setUp({ listing: { ...listing, run: 'false' } });
  await one.prompt();
  await one.write('a.ts', 'edited');
  rmSync(sandbox.path('lib/c.ts'));
  expect((await one.stop()).reason).toContain('You changed a.ts.');
  await one.run('perl -e "unlink q(b.ts)"');
  expect((await one.stop()).reason).toContain('You changed a.ts, b.ts.');
});

test("a subagent's changes, a background command's and a job's count as the session's", async () => {
  const { sandbox, one } = await setUp({ listing });
  await one.prompt();
  await one.run('./generate child', { agent_id: 'child', agent_type: 'worker' });
  const job = await sandbox.agenthooks(['job', 'start', '--session', 'one', '--', './generate', 'job']);
  await sandbox.agenthooks(['job', 'wait', '--session', 'one', job.stdout.trim()]);
  await (await one.begin('npm run watch', {}, { run_in_background: true })).end();
  sandbox.write('watched.ts', '');
  expect(listedIn(await one.stop())).toBe('child.ts job.ts watched.ts');
});

test("a call whose end never comes counts until the turn's end", async () => {
  const { sandbox, one } = await setUp({ types }, 'codex');
  await one.prompt();
  await one.run('true');
  await one.begin('npm run build');
  sandbox.write('a.ts', 'BROKEN');
  expect(decisionOf(await one.stop())).toBe('block');
  await one.write('a.ts', 'fine');
  expect(await one.stop()).toEqual({});
  await one.prompt();
  sandbox.write('b.ts', 'BROKEN by the person');
  expect(await one.stop()).toEqual({});
});

test('the files of a directory that a command moves count, though their own times stay', async () => {
  const { one } = await setUp({ listing });
  await one.prompt();
  await one.run('mv lib source');
  expect(listedIn(await one.stop())).toBe('source/c.ts');
});

test('a gate that was failing already continues the turn once, and again only after another change', async () => {
  const { sandbox, one } = await setUp({ types });
  sandbox.write('b.ts', 'BROKEN');
  await sandbox.commitAll();
  await one.prompt();
  await one.write('a.ts', 'fine');
  expect((await one.stop()).reason).toMatch(/b\.ts:BROKEN\n\nYou changed a\.ts\./);
  const told = { systemMessage: expect.stringMatching(/still failing, because the agent has changed nothing/) };
  expect(await one.stop({ stop_hook_active: true })).toEqual(told);
  await one.prompt('Why is that?');
  expect(await one.stop()).toEqual(told);
  await one.prompt();
  await one.write('a.ts', 'finer');
  expect(decisionOf(await one.stop())).toBe('block');
});

test.each([
  'git switch -q other',
  'git merge -q --no-edit other',
  'git merge -q --no-commit other',
  'git rebase -q other',
  'git reset -q --hard other',
  'git stash -q && git switch -q other && git stash pop -q',
])('what `%s` brings in is nobody’s, and a commit after it is the session’s', async (command) => {
  const { sandbox, one } = await setUp({ listing });
  await sandbox.git('switch', '-qc', 'other');
  sandbox.write('a.ts', 'theirs');
  await sandbox.commitAll();
  await sandbox.git('switch', '-q', 'main');
  sandbox.write('ours.ts', 'ours');
  await sandbox.commitAll();
  if (command.includes('stash')) sandbox.write('b.ts', 'by the person');
  await one.prompt();
  await one.run(command);
  expect(sandbox.read('a.ts')).toBe('theirs');
  expect(await one.stop()).toEqual({});
  await one.prompt();
  await one.run('./generate new && git add new.ts && git commit -qm New');
  expect(listedIn(await one.stop())).toBe('new.ts');
});

test.each([
  ['an edit', (agent) => agent.write('../linked/a.ts', 'BROKEN')],
  ['a script after `cd`', (agent) => agent.run('cd ../linked && ./generate a BROKEN')],
])('a linked worktree that the session changed by %s is checked too', async (_, breakIt) => {
  const { sandbox, one } = await setUp({ types });
  await sandbox.git('worktree', 'add', '-q', '../linked');
  await one.prompt();
  await breakIt(one);
  const { reason } = await one.stop();
  expect(reason).toContain(`In ${sandbox.path('../linked')}:\n./a.ts:BROKEN`);
  expect(reason).toContain('You changed ../linked/a.ts.');
  await one.write('../linked/a.ts', 'fine');
  expect(await one.stop()).toEqual({});
});

test('a worktree that one command both makes and changes is checked', async () => {
  const { one } = await setUp({ types });
  await one.prompt();
  await one.run('git worktree add -q ../new && cd ../new && ./generate a BROKEN');
  expect((await one.stop()).reason).toContain('You changed ../new/a.ts.');
});

test('the model is told which files a fixer rewrote: after its edit, or after a stop with the next prompt', async () => {
  const format = { fix: true, run: "perl -pi -e 's/ +/ /g' {files}" };
  const { one } = await setUp(
    { format: { ...format, on: 'post-edit', files: '*.ts' }, late: { ...format, on: 'stop', files: '*.md' } },
    'codex',
  );
  await one.prompt();
  expect(await one.write('a.ts', 'tidy text')).toEqual({});
  expect(contextOf(await one.write('a.ts', 'loose   text'))).toMatch(/^\[agenthooks\] format rewrote a\.ts\. Read it/);
  await one.write('notes.md', 'loose   text');
  expect(await one.stop()).toEqual({});
  expect(contextOf(await one.prompt())).toContain('late rewrote notes.md.');
});

test('under an approval from before calls were recorded, all that changed during the turn counts', async () => {
  const { sandbox, one } = await setUp({ listing });
  const approvals = join(sandbox.state, 'approvals');
  for (const name of readdirSync(approvals, { recursive: true }).filter((each) => each.endsWith('.json')))
    sandbox.write(join(approvals, name), sandbox.read(join(approvals, name)).replace(',"recordsCalls":true', ''));
  await one.prompt();
  await one.run('true');
  sandbox.write('a.ts', 'by an edit tool that no entry reports');
  expect(listedIn(await one.stop())).toBe('a.ts');
});

test('untracked files that no glob covers are not stored', async () => {
  const { sandbox, one } = await setUp({ listing });
  for (let index = 0; index < 1100; index++) sandbox.write(`data/${index}.csv`, '');
  await one.prompt();
  await one.run('./generate new');
  expect(listedIn(await one.stop())).toBe('new.ts');
  const stored = ['baselines', 'file_versions', 'changed_files'].map((table) =>
    queryState(sandbox.state, `SELECT * FROM ${table}`),
  );
  expect(JSON.stringify(stored)).not.toContain('.csv');
});

test('calls are recorded without their text, and only where a hook needs them', async () => {
  const { sandbox, one } = await setUp({ guard: { on: 'pre-shell', command: 'deploy', deny: 'No.' } });
  await one.run('echo hunter2 > a.ts');
  expect(queryState(sandbox.state, 'SELECT * FROM tool_calls')).toEqual([]);
  await sandbox.install({ providers: 'claude', use: ['protect-work'] }, ['--yes']);
  await one.run('echo hunter2 > b.ts');
  const calls = queryState(sandbox.state, 'SELECT * FROM tool_calls');
  expect(calls).toMatchObject([{ kind: 'command', files: '["b.ts"]', doubt: null }]);
  expect(JSON.stringify(calls)).not.toContain('hunter2');
});
