import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createCaller, decisionOf, reasonOf } from '../../support/agent-events.ts';
import { createRepository, fixer } from '../../support/git.ts';
import { waitUntil } from '../../support/waiting.ts';
import { watchWarmWorker } from '../../support/warm.ts';

const on = 'pre-commit';
/** A hook that notes its name, and fails while the note `fail-<name>` exists. */
const noting = (name, keys = {}) => ({ on, run: `echo ${name} >> "$OUT/ran"; ! test -e "$OUT/fail-${name}"`, ...keys });

function takeRan(repo) {
  const ran = repo.exists(repo.note('ran')) ? repo.readNote('ran').split('\n').slice(0, -1) : [];
  repo.write(repo.note('ran'), '');
  return ran;
}

test('a commit keeps the order, through a hook with nothing to do, and skips only what needed a failed hook', async () => {
  const repo = await createRepository({
    report: noting('report', { waitFor: 'test' }),
    test: noting('test', { after: 'idle' }),
    idle: noting('idle', { after: 'format', files: '*.rs' }),
    format: { ...fixer, run: `echo format >> "$OUT/ran"; ${fixer.run}`, after: 'build' },
    build: noting('build'),
    never: noting('never', { fix: true, if: 'command -v no-such-program' }),
  });
  takeRan(repo);
  await repo.stage('a.txt', 'bad\n');
  repo.write(repo.note('fail-build'), '');
  const { exitCode, stderr } = await repo.commit();
  expect([exitCode, takeRan(repo)]).toEqual([1, ['build', 'report']]);
  expect(stderr).toMatch(/- test +skipped, since build did not pass/);
  expect(stderr).toMatch(/failed after \S+: build$/);

  await repo.run('rm', [repo.note('fail-build')]);
  expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  expect(takeRan(repo)).toEqual(['build', 'format', 'test', 'report']);
  expect(await repo.show('HEAD:a.txt')).toBe('good\n');
});

test('on a push the order holds between the worktree and the scratch checkout, and branch means where it goes', async () => {
  const push = { on: 'pre-push' };
  const repo = await createRepository(
    {
      last: noting('last', { ...push, after: 'judge', inPlace: true }),
      judge: noting('judge', { ...push, after: 'first' }),
      first: noting('first', { ...push, inPlace: true }),
      release: { ...push, branch: 'release/*', deny: 'Not by hand.' },
    },
    { 'a.txt': 'one\n' },
  );
  await repo.git('init', '-q', '--bare', repo.note('remote'));
  await repo.git('remote', 'add', 'origin', repo.note('remote'));
  await repo.git('branch', 'older');
  await repo.git('commit', '--allow-empty', '-m', 'Newer');
  repo.write('a.txt', 'uncommitted\n');
  expect((await repo.run('git', ['push', 'origin', 'HEAD:release/v1/x'])).stderr).toContain('Not by hand.');
  expect(takeRan(repo)).toEqual(['first', 'judge', 'last']);

  repo.write(repo.note('fail-first'), '');
  const { stderr } = await repo.run('git', ['push', 'origin', 'HEAD', 'older']);
  expect([takeRan(repo), stderr.includes('Not by hand.')]).toEqual([['first'], false]);
});

test('branch, by, skip and types decide at a commit, and verbose shows a pass', async () => {
  const repo = await createRepository({
    topic: noting('topic', { branch: ['!main', '!master'] }),
    agent: noting('agent', { by: 'agent' }),
    person: noting('person', { by: 'person' }),
    local: noting('local', { on: [on, 'pre-merge-commit'], skip: ['ci', 'merge'] }),
    shell: { on, types: 'shell', run: 'echo scripts: {files}', verbose: true },
    links: { on, types: 'symlink', run: 'echo links: {files}', verbose: true },
  });
  takeRan(repo);
  repo.write('tool', '#!/usr/bin/env bash\n');
  repo.write('notes', 'sh\n');
  await repo.run('ln', ['-s', 'tool', 'link.sh']);
  await repo.git('add', '.');
  const { stderr } = await repo.commit();
  expect(stderr.match(/^(scripts|links): .*/gm)).toEqual(['scripts: tool', 'links: link.sh']);
  expect(takeRan(repo).sort()).toEqual(['local', 'person']);

  await repo.git('switch', '-c', 'side');
  await repo.commit(['--allow-empty'], { env: { CI: 'true', CLAUDE_CODE_SESSION_ID: 'session-1' } });
  expect(takeRan(repo).sort()).toEqual(['agent', 'topic']);
  await repo.git('switch', '-');
  await repo.git('merge', '--no-ff', '--no-edit', 'side');
  expect(takeRan(repo)).toEqual([]);

  const { stdout } = await repo.agenthooks(['explain', on, '--branch', '1.0', '--by', 'agent']);
  expect(stdout).toContain('✓ topic fires: branch matches "!main", "!master"');
  expect(stdout).toContain('- person: it has "by: person"');
  expect(stdout).toContain('    skip: ci, merge\n');
});

test("an agent's events take the same keys", async () => {
  const repo = await createRepository({
    push: { on: 'pre-shell', command: 'git push', except: 'git push --dry-run', branch: 'side', deny: 'No.' },
    frozen: { on: 'pre-shell', command: 'make', if: 'test -e frozen', deny: 'Frozen.' },
    build: noting('build', { on: 'stop' }),
    test: noting('test', { on: 'stop', after: 'build' }),
    later: noting('later', { on: 'stop', after: 'build', async: true }),
    warn: { on: 'post-edit', run: 'echo Deprecated', verbose: true },
  });
  const agent = createCaller(repo);
  expect(decisionOf(await agent.shell('git push; make'))).toBeUndefined();
  await repo.git('switch', '-c', 'side');
  repo.write('frozen', '');
  expect(decisionOf(await agent.shell('git push --dry-run'))).toBeUndefined();
  expect(reasonOf(await agent.shell('git push --dry-run && git push; make'))).toMatch(/No\.[\s\S]*Frozen\./);
  expect((await agent.postEdit('frozen')).systemMessage).toContain('Deprecated');

  repo.write(repo.note('fail-build'), '');
  expect(reasonOf(await agent.stop())).toContain('test was skipped, since build did not pass.');
  expect(takeRan(repo)).toEqual(['build']);
  expect((await repo.agenthooks(['log'])).stdout).toMatch(/later.{1,3}skipped/);
});

test('a hook for another branch starts no process, and a guard with a branch is answered warm', async () => {
  const repo = await createRepository({
    release: { on, branch: 'release/*', deny: 'Frozen.' },
    push: { on: 'pre-shell', command: 'git push', branch: 'release/*', deny: 'No.' },
  });
  // The record of idle hooks is not trusted within the second of an edit.
  utimesSync(repo.path('agenthooks.yaml'), 1e9, 1e9);
  await repo.commit(['--allow-empty']);
  const launcher = `${repo.state}/launcher`;
  const script = repo.read(launcher);
  repo.write(launcher, `echo launcher >>"$OUT/ran"\n${script}`);
  expect([(await repo.commit(['--allow-empty'])).exitCode, takeRan(repo)]).toEqual([0, []]);
  repo.write(launcher, script);

  const [agent, warm] = [createCaller(repo), watchWarmWorker(repo)];
  await waitUntil(async () => decisionOf(await agent.shell('git push')) === undefined && warm.readAnswers() !== '[]');
  await repo.git('switch', '-c', 'release/1');
  expect((await repo.commit(['--allow-empty'])).stderr).toContain('Frozen.');
  const before = warm.readAnswers();
  expect(decisionOf(await agent.shell('git push'))).toBe('deny');
  expect(warm.readAnswers()).not.toBe(before);
});

test('during a rebase, skip holds and the branch is the one being rebased', async () => {
  const repo = await createRepository({
    main: noting('main', { branch: 'main' }),
    plain: noting('plain', { skip: 'rebase' }),
  });
  takeRan(repo);
  await repo.git('rebase', '--root', '--exec', 'git commit --allow-empty -m During');
  expect(takeRan(repo)).toEqual(['main']);
  await repo.git('switch', '--detach');
  await repo.commit(['--allow-empty']);
  expect(takeRan(repo)).toEqual(['plain']);
});
