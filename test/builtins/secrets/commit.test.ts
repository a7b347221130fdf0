import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.ts';
import { createSecretsSandbox, privateKey, token, tokens } from '../../support/secrets.ts';

async function commit(sandbox, ...args) {
  const { exitCode, stdout, stderr } = await sandbox.run('git', ['commit', '-qm', 'Change', ...args]);
  return { isMade: exitCode === 0, said: stdout + stderr };
}

test('the first commit is refused for a secret file, and the advice works', async () => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: [], use: 'protect-secrets' });
  sandbox.write('my app/.env.local', 'API_KEY=hidden-from-all\n');
  sandbox.write('.env.example', 'API_KEY=\n');
  sandbox.write('server.pem', '-----BEGIN CERTIFICATE-----\n');
  sandbox.write('.npmrc', 'save-exact=true\n');
  symlinkSync('../shared.env', sandbox.path('.env'));
  await sandbox.git('add', '-A');
  const { isMade, said } = await commit(sandbox);
  expect(isMade).toBe(false);
  expect(said).not.toContain('hidden-from-all');
  const [, advice] = /`(git rm .*?)`/.exec(said);
  expect(advice).toBe("git rm --cached -- 'my app/.env.local'");
  await sandbox.run('sh', ['-c', advice]);
  expect(await commit(sandbox)).toMatchObject({ isMade: true });
});

test.for([[], ['-a'], ['src/app.js']])(
  'a token is named by file and line, and never quoted: commit %s',
  async (args) => {
    const sandbox = await createSecretsSandbox();
    sandbox.write('src/app.js', `// New\n${sandbox.read('src/app.js')}\n++ x\nconst key = '${token}';\n`);
    if (args.length === 0) await sandbox.git('add', '-A');
    const { isMade, said } = await commit(sandbox, ...args);
    expect(isMade).toBe(false);
    expect(said).toContain('src/app.js:5: GitHub token');
    expect(said).not.toContain(token.slice(4, 20));
  },
);

test("odd names and the person's diff settings hide nothing", async () => {
  const sandbox = await createSecretsSandbox();
  const settings = {
    'diff.noprefix': 'true',
    'color.ui': 'always',
    'diff.external': 'true',
    'diff.interHunkContext': '9',
  };
  for (const [name, setting] of Object.entries(settings)) await sandbox.git('config', name, setting);
  sandbox.write('é a.txt', `one\r\n${tokens['AWS access key']}\r\n`);
  sandbox.write('q"uote.txt', `\n\n${privateKey}\n`);
  await sandbox.git('add', '-A');
  expect((await commit(sandbox)).said).toContain('  q"uote.txt:3: private key\n  é a.txt:2: AWS access key\n');
});

test('`exclude` holds for a name that git quotes with an octal escape', async () => {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: [], use: 'protect-secrets', hooks: { 'protect-secrets': { exclude: '*.txt' } } });
  sandbox.write('odd\x01.txt', `${token}\n`);
  await sandbox.git('add', '-A');
  expect(await commit(sandbox)).toMatchObject({ isMade: true });
});

test('only what is staged counts, and a marker lets a false alarm through', async () => {
  const sandbox = await createSecretsSandbox();
  sandbox.write(
    'a.py',
    `a = '${token}'  # agenthooks:allow-secret\n# agenthooks:allow-secret\nb = '''${privateKey}'''\n`,
  );
  await sandbox.git('add', '-A');
  sandbox.write('src/app.js', token);
  expect(await commit(sandbox)).toMatchObject({ isMade: true });
  sandbox.write('b.py', `a = '${token}'  # agenthooks:allow-secret\nb = '${token}'\n`);
  await sandbox.git('add', 'b.py');
  expect((await commit(sandbox)).said).toMatch(/credentials:\n {2}b.py:2: GitHub token\nRead/);
});

test('what the history already holds may be edited, moved and removed', async () => {
  const sandbox = await createSecretsSandbox();
  for (const name of ['edited', 'moved', 'removed']) sandbox.write(name, `${name} = ${token}\n`);
  for (const name of ['.env.test', '.env.ci']) sandbox.write(name, `NAME=${name}\n`);
  await sandbox.commitAll();
  sandbox.write('edited', `renamed = "${token}"\n`);
  sandbox.write('.env.test', 'PORT=1\n');
  await sandbox.git('mv', 'moved', '.env.ci', 'src');
  await sandbox.git('rm', 'removed');
  expect(await commit(sandbox, '-a')).toMatchObject({ isMade: true });
  await sandbox.git('mv', '.env.example', '.env.local');
  expect((await commit(sandbox)).said).toContain('secret files:\n  .env.local');
});

test('a merge answers only for what no parent has', async () => {
  const sandbox = await createSecretsSandbox();
  await sandbox.git('switch', '-qc', 'other');
  sandbox.write('theirs.js', `${token}\n`);
  sandbox.write('.env.test', 'A=1\n');
  await sandbox.commitAll();
  await sandbox.git('switch', '-q', 'main');
  await sandbox.git('merge', '--no-ff', '--no-commit', 'other');
  sandbox.write('src/app.js', `${token}\n`);
  const { said } = await commit(sandbox, '-a');
  expect(said).toContain('src/app.js:1');
  expect(said).not.toMatch(/theirs|\.env\.test/);
  expect(await commit(sandbox)).toMatchObject({ isMade: true });
});

test('`with.files` adds files, and `exclude` takes files away', async () => {
  const sandbox = await createSecretsSandbox({
    'protect-secrets': { with: { files: 'vault/**' }, exclude: ['fixtures', '.env.test'] },
  });
  for (const name of ['fixtures/a.json', '.env.test']) sandbox.write(name, token);
  await sandbox.git('add', '-A');
  expect(await commit(sandbox)).toMatchObject({ isMade: true });
  sandbox.write('vault/notes', 'x');
  await sandbox.git('add', '-A');
  expect((await commit(sandbox)).said).toContain('secret files:\n  vault/notes');
});
