import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contextOf, createCaller } from '../../support/agent-events.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { privateKey, token } from '../../support/secrets.ts';

const lint = (on) => ({ lint: { on, files: '*.ts', run: '! grep -H BROKEN {files}' } });

/** `shell` does what the agent does: asks, runs the command with git's hooks off, and reports. */
async function arrange(hooks, use?) {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: 'gemini', hooks, use });
  await sandbox.commitAll();
  const { send } = createCaller(sandbox, 'gemini');
  const env = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'core.hooksPath', GIT_CONFIG_VALUE_0: '' };
  const shell = async (command, directory?) => {
    const fields = { tool_name: 'run_shell_command', tool_input: { command, dir_path: directory } };
    const before = await send('BeforeTool', fields);
    if (before.decision === 'deny') return { denied: before.reason };
    await sandbox.run('bash', ['-c', command], { env, cwd: sandbox.path(directory ?? '.'), reject: true });
    return { context: contextOf(await send('AfterTool', { ...fields, tool_response: {} })) };
  };
  return { sandbox, shell };
}

test('pre-commit judges the staged content, stages its fixes, and keeps unstaged work', async () => {
  const fix = { on: 'pre-commit', files: '*.ts', run: 'perl -pi -e s/untidy/tidy/ {files}', fix: true };
  const { sandbox, shell } = await arrange({ fix, ...lint('pre-commit') });
  await shell('echo BROKEN > a.ts && git add a.ts && echo fine > a.ts');
  expect((await shell('git commit -m Broken')).denied).toContain('a.ts:BROKEN');
  await shell('(echo untidy; seq 9) > a.ts && git add a.ts && echo BROKEN >> a.ts');
  expect(await shell('git checkout -b topic && git commit -m "Use git add -a"')).toEqual({});
  expect(await sandbox.git('show', 'HEAD:a.ts')).toMatch(/^tidy\n.*9$/s);
  expect(sandbox.read('a.ts')).toMatch(/^tidy\n.*BROKEN\n$/s);
});

test('a command that both stages and commits is denied, but only where pre-commit hooks exist', async () => {
  const { shell } = await arrange(lint('pre-commit'));
  const commands = [
    'git add . && git commit -m x',
    'git commit -am x',
    'git commit -m x a.ts',
    'sh -c "git rm a; git commit"',
  ];
  for (const command of commands) expect((await shell(command)).denied, command).toContain('Stage first');
  expect(await shell('git commit --allow-empty -m x && git add .')).toEqual({});
  expect(await shell('echo BROKEN > a.ts && git add . && git commit --no-verify -m x')).toEqual({});
  const other = await arrange(lint('pre-push'));
  expect(await other.shell('touch a && git add . && git commit -m x')).toEqual({});
});

test('the built-in guards judge what a command would stage and commit, and leave the repository as it is', async () => {
  const { sandbox, shell } = await arrange({}, ['protect-work', 'protect-secrets', 'protect-hooks']);
  const ordinary = [
    'mkdir lib && echo a > lib/a.ts && echo b > b.ts && git add . && git commit -m "$(echo Add)"',
    'git checkout -q -b topic main && echo more >> b.ts && git commit -am More',
    'git mv b.ts c.ts && git commit -m Move && touch d.ts && git add d.ts && git commit -m Two',
    'git rm -q d.ts && git commit --amend --allow-empty --no-edit',
  ];
  for (const command of ordinary) expect(await shell(command), command).toEqual({});

  sandbox.write('lib/a.ts', `key = '${token}'\n`);
  sandbox.write('.key.pem', privateKey);
  const readState = () => sandbox.run('sh', ['-c', 'cksum .git/index .git/logs/HEAD; git count-objects']);
  const before = (await readState()).stdout;
  const refused = {
    'git add -A && git commit -m x': 'lib/a.ts:1: GitHub token',
    'git commit -am x': 'lib/a.ts:1',
    'cd lib && git commit -m x a.ts': 'lib/a.ts:1',
    'touch lib/new.ts && git add lib/{new,a}.ts && git commit -m x': 'lib/a.ts:1',
    'git diff --name-only | xargs git add && git commit -m x': 'lib/a.ts:1',
    'git add $(git diff --name-only) && git commit -m x': 'lib/a.ts:1',
    'git add . && git reset -q lib && git commit -m x': 'adds secret files:\n  .key.pem',
    [`echo ${token} > e.ts && git add e.ts && git commit -m x`]: 'Stage first',
    'git stash pop && git commit -m x c.ts': 'Stage first',
  };
  for (const [command, reason] of Object.entries(refused))
    expect((await shell(command)).denied, command).toContain(reason);
  expect((await readState()).stdout).toBe(before);

  const around = [
    'echo 1 >> c.ts && git add * && git restore --staged lib && git commit -m x',
    'echo 2 >> c.ts && git add . && git commit -m x c.ts',
    'git rm -q --cached .key.pem && git reset -q lib && git commit --allow-empty -m x',
  ];
  for (const command of around) expect(await shell(command), command).toEqual({});
  expect(await sandbox.git('log', '-p')).not.toMatch(/ghp_|PRIVATE/);

  sandbox.write('../generate.sh', `echo ${token} > "$1"`);
  for (const [index, start] of ['true', 'git checkout -q --orphan fresh'].entries()) {
    const made = `made${index}.ts`;
    const { context } = await shell(
      `${start} && sh ../generate.sh ${made} && git add ${made} && git commit -m x ${made}`,
    );
    expect(context).toMatch(new RegExp(`must be amended or undone.*${made}:1: GitHub token`, 's'));
  }
});

test('the hooks are those of the worktree that the command commits in', async () => {
  const { sandbox, shell } = await arrange(lint('pre-commit'));
  await shell('git worktree add -q ../linked && cd ../linked && echo BROKEN > a.ts && git add a.ts');
  const ways = [
    ['cd ../linked && git commit -m x'],
    ['git -C ../linked commit -m x'],
    ['git commit -m x', '../linked'],
  ];
  for (const way of ways) expect((await shell(...way)).denied, way[0]).toContain('a.ts:BROKEN');
  expect(await shell('git commit --allow-empty -m x && cd ../linked')).toEqual({});
  await sandbox.git('init', '-q', 'unrelated');
  expect(await shell('cd unrelated && touch a && git add . && git commit -m x')).toEqual({});
});

test('a gate that crashes blocks', async () => {
  const { shell } = await arrange({ broken: { on: 'pre-commit', run: 'no-such-tool' } });
  expect((await shell('git commit --allow-empty -m x')).denied).toContain('no-such-tool');
});

test('pre-push gets the files of the unpushed commits, and must come in a command of its own', async () => {
  const { sandbox, shell } = await arrange(lint('pre-push'));
  await shell('echo BROKEN > old.ts && git add . && git commit -m Old && git init -q --bare ../remote');
  await shell('git remote add origin ../remote && git push --no-verify -u origin main');
  expect((await shell('git commit --allow-empty -m x && git push')).denied).toContain('a command of its own');
  await shell('echo fine > new.ts && git add . && git commit -m New');
  expect(await shell('git push')).toEqual({});
  await shell('echo BROKEN > new.ts && git commit -am Broken');
  for (const command of ['git push', 'git push origin "$branch"', 'git push --all origin']) {
    expect((await shell(command)).denied, command).toMatch(/──\nnew\.ts:BROKEN\n\n/);
  }
  expect(await sandbox.git('log', '-1', '--format=%s', 'origin/main')).toBe('New');
});

test('pre-push judges the pushed commit under an uncommitted fix, and lets a deletion through', async () => {
  const { shell } = await arrange({ test: { on: 'pre-push', run: '! grep -H BROKEN a.ts' } });
  await shell(
    'git init -q --bare ../remote && git remote add origin ../remote && git push --no-verify origin main:old',
  );
  await shell('echo BROKEN > a.ts && git add . && git commit -m Broken');
  expect(await shell('git push origin :old')).toEqual({});
  await shell('echo fine > a.ts');
  expect((await shell('git push origin main')).denied).toMatch(/a\.ts:BROKEN.*scratch checkout/s);
});

test("pre-push is given git's own arguments and input", async () => {
  const { sandbox, shell } = await arrange({
    record: { on: 'pre-push', inPlace: true, run: '(echo {1} {2}; cat) > ../given' },
  });
  await shell('git init -q --bare ../remote && git remote add origin ../remote && git push origin main main:old');
  await shell('git commit --allow-empty -m x && git tag v1');
  const given = join(sandbox.root, '../given');
  for (const args of ['origin main', 'origin +main:new', 'origin --delete old', '--tags origin', '../remote HEAD:x']) {
    await sandbox.git('push', '--dry-run', ...args.split(' '));
    const fromGit = sandbox.read(given).replace(/^HEAD /m, 'refs/heads/main ');
    sandbox.write(given, '');
    await shell(`git push --dry-run ${args}`);
    expect(sandbox.read(given), args).toBe(fromGit);
  }
});

test("post-commit runs once for each of the command's commits, and for no one else's", async () => {
  const record = { on: 'post-commit', run: 'echo $(git log -1 --format=%s {commit}) {files} >> ../seen' };
  const { sandbox, shell } = await arrange({ record, ...lint('post-commit') });
  sandbox.write('../release.sh', 'for name in a b; do touch $name; git add $name; git commit -m $name; done');
  await shell('sh ../release.sh');
  sandbox.write('person', '');
  await sandbox.commitAll();
  await shell('git checkout -q -b topic HEAD~2 && git merge --ff-only main');
  await shell('git checkout -q main && git checkout -q topic');
  const { context } = await shell('echo BROKEN > c.ts && git add . && git commit -m c');
  expect(sandbox.read('../seen')).toBe('a a\nb b\nc c.ts\n');
  expect(context).toContain('c.ts:BROKEN');
});
