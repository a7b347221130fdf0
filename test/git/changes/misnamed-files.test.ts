import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createCaller } from '../../support/agent-events.ts';
import { createRepository, listFiles } from '../../support/git.ts';

const why = expect.stringContaining('caf\uFFFD.ts cannot be checked, because its name is not UTF-8');
const latin1 = (repo, name) => Buffer.concat([Buffer.from(`${repo.root}/`), Buffer.from(name, 'latin1')]);
const gate = (on, settings = {}) => ({ on, files: '*.ts', run: listFiles, ...settings });

// macOS refuses such names.
describe.runIf(process.platform === 'linux')('a file whose name is not UTF-8', () => {
  test.each([
    ['pre-commit', {}],
    ['pre-commit', { fix: true }],
    ['pre-commit', { cache: true }],
    ['pre-commit', { dir: '*' }],
    ['commit-msg', {}],
  ])('fails a %s gate with %j, which checks the other files, until it is renamed', async (on, settings) => {
    const repo = await createRepository({ gate: gate(on, settings) }, { 'src/keep': '' });
    writeFileSync(latin1(repo, 'src/caf\xe9.ts'), 'x');
    repo.write('src/plain.ts', 'x');
    await repo.git('add', '-A');
    expect(await repo.commit()).toMatchObject({ exitCode: 1, stderr: why });
    expect(repo.takeListed()).toEqual([settings.dir ? 'plain.ts' : 'src/plain.ts']);
    await repo.commitAll();
    renameSync(latin1(repo, 'src/caf\xe9.ts'), repo.path('src/café.ts'));
    await repo.git('add', '-A');
    expect(await repo.commit()).toMatchObject({ exitCode: 0 });
  });

  test('fails a push and every typed run, also in a directory with such a name', async () => {
    const repo = await createRepository({ gate: gate(['pre-commit', 'pre-push', 'stop']) });
    await repo.git('init', '-q', '--bare', repo.note('remote'));
    mkdirSync(latin1(repo, '\xe0'));
    writeFileSync(latin1(repo, '\xe0/caf\xe9.ts'), 'x');
    await repo.git('add', '-A');
    for (const args of [
      'pre-commit',
      'pre-commit --all-files',
      'pre-commit --files .',
      'pre-commit --files */*',
      'stop',
    ])
      expect(await repo.run('sh', ['-c', `agenthooks run ${args}`]), args).toMatchObject({ exitCode: 1, stdout: why });
    await repo.commitAll();
    const push = () => repo.run('git', ['push', '-q', repo.note('remote'), 'main']);
    expect(await push()).toMatchObject({ exitCode: 1, stderr: why });
    await repo.git('switch', '-qc', 'other', 'HEAD~');
    expect(await push()).toMatchObject({ exitCode: 1, stderr: why });
  });

  test('continues a turn that changed it, even if it was dirty before', async () => {
    const repo = await createRepository({ gate: gate('stop') });
    const agent = createCaller(repo);
    writeFileSync(latin1(repo, 'caf\xe9.ts'), 'x');
    await agent.prompt();
    expect(await agent.stop()).toEqual({});
    await agent.prompt();
    writeFileSync(latin1(repo, 'caf\xe9.ts'), 'changed');
    expect(await agent.stop()).toEqual({ decision: 'block', reason: why });
    renameSync(latin1(repo, 'caf\xe9.ts'), repo.path('café.ts'));
    expect(await agent.stop()).toEqual({});
    expect(repo.takeListed()).toEqual(['café.ts']);
  });

  test('fails no hook that is not given it, and a real U+FFFD is a name like any other', async () => {
    const repo = await createRepository({
      excluding: gate('pre-commit', { exclude: 'caf*' }),
      whole: gate('pre-commit', { run: 'true', fix: true }),
    });
    writeFileSync(latin1(repo, 'caf\xe9.ts'), 'x');
    repo.write('\uFFFD.ts', 'x');
    await repo.git('add', '-A');
    expect(await repo.commit(['-a'])).toMatchObject({ exitCode: 0 });
    expect(repo.takeListed()).toEqual(['\uFFFD.ts']);
    expect(await repo.status()).toBe('');
  });
});
