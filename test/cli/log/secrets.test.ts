// No secret from a command or a hook's output is anywhere in what we keep, whole or in part.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCaller } from '../../support/agent-events.ts';
import { areWorkersGone } from '../../support/jobs.ts';
import { canMount, createMounts } from '../../support/mounts.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { keyLines, maskOf, privateKey, token, tokens, value } from '../../support/secrets.ts';
import { waitUntil } from '../../support/waiting.ts';
import { arrange, guard } from '../../warm/arrange.ts';

const known = [...Object.values(tokens), value];
const placed = 'Zq7Lw2Xv9Rk4Tn6Y';
const pieces = [...known, ...keyLines, placed].flatMap((secret) =>
  Array.from({ length: secret.length - 7 }, (_, start) => secret.slice(start, start + 8)),
);
// The cuts fall inside secrets: 975 characters from each end of a command, and 1,999 from the end of an output.
const cutCommand = `${'git push -f '.padEnd(955, '. ')} ${token} ${'. '.repeat(500)} ${value} ${'. '.repeat(482)}`;
const said = `${known.join('\n')}\n${privateKey}\n${token.slice(0, 9)}\x1b[31m${token.slice(9)}\n${value} ${'.'.repeat(1987)}`;

function expectClean(...directories) {
  const files = directories
    .flatMap((directory) => readdirSync(directory, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  expect(files).toContainEqual(expect.stringMatching(/state\.db-wal$/));
  for (const path of files.filter((each) => !each.includes('/checkpoints/'))) {
    const bytes = readFileSync(path, 'latin1');
    const at = bytes.indexOf(pieces.find((piece) => bytes.includes(piece)) ?? '\0absent');
    expect(at < 0 ? '' : bytes.slice(Math.max(0, at - 150), at + 50), path).toBe('');
  }
}

async function setUp(hooks) {
  const sandbox = await createSandbox();
  sandbox.env.AGENTHOOKS_DEBUG = '1';
  sandbox.write('.gitignore', '.env\n');
  sandbox.write('.env', `API_KEY=${value}\n`);
  sandbox.write('../said', said);
  const arranged = await arrange(hooks, { sandbox });
  await sandbox.commitAll();
  const log = async (...args) =>
    JSON.parse((await sandbox.agenthooks(['log', '--json', '--limit', '999', ...args])).stdout);
  return { ...arranged, agent: createCaller(sandbox), log };
}

test('commands, warm and cold, that a rule or a built-in guard refuses', async () => {
  const builtins = { 'protect-work': {}, 'protect-secrets': {}, 'protect-hooks': {} };
  const { sandbox, agent, shellCall, fireWarm, log } = await setUp({ guard });
  const credentials = `PASSWORD=${placed} git push -f https://me:${placed}@example.invalid --token ${placed} -H 'Authorization: Bearer ${placed}'`;
  const commands = [`git push -f ${known.join(' ')} '${privateKey}'`, cutCommand, credentials];
  for (const command of commands) {
    await agent.shell(command, {}, { env: { AGENTHOOKS_WARM: '0' } });
    await fireWarm(shellCall(command));
  }
  const [first, ...rest] = await log('--denied');
  expect(first.command).toContain(`${maskOf('GitHub token')} ${maskOf('GitLab token')}`);
  expect(rest.map(({ command }) => command)).toContainEqual(expect.stringContaining('characters left out'));
  expect(rest.at(-1).command).toBe(
    "PASSWORD=*** git push -f https://me:***@example.invalid --token *** -H 'Authorization: Bearer ***'",
  );

  await sandbox.install({ providers: 'claude', use: Object.keys(builtins) });
  sandbox.write('draft.txt', 'unsaved');
  const before = (await log('--denied')).length;
  const refused = [
    `git commit --no-verify -m ${token}`,
    `git -c core.hooksPath=/${token}/${value} commit -m ${value}`,
    `grep -v ${token} .env ${value}`,
    `git push --force https://me:${placed}@example.invalid/${token} main --no-verify`,
  ];
  await fireWarm(shellCall(refused[0]));
  for (const command of refused) await agent.shell(command);
  expect((await log('--denied')).length).toBeGreaterThanOrEqual(before + refused.length);
  for (const command of [
    `rm draft.txt ${token} ${value}`,
    `echo ${token} > ${value}`,
    `git checkout ${token} -- ${value}`,
  ])
    await agent.shell(command);
  await agent.preEdit(`${token}/${value}`);
  expectClean(sandbox.state);
});

test("the output of an agent's hooks, git's hooks, jobs and runs in a sandbox", async () => {
  const run = 'cat ../said; false';
  const { sandbox, agent, log } = await setUp({
    lint: { on: ['post-edit', 'pre-commit', 'session-end'], run },
    crash: { on: 'pre-shell', output: 'json', run: 'cat ../said' },
    slow: { on: 'post-edit', async: true, run },
  });
  sandbox.write('app.js', '');
  await agent.postEdit('app.js');
  await agent.shell(`echo ${token}`);
  await sandbox.run('git', ['commit', '--allow-empty', '-m', 'x']);
  // This limit cuts the second token in two.
  await agent.send('SessionEnd', {}, { args: ['--async'], env: { AGENTHOOKS_TEST_LIMITS: 'hookOutputBytes=80' } });
  await waitUntil(async () => (await log('--failed')).length === 5 && areWorkersGone(sandbox));
  if (canMount) {
    const [enter, ...words] = await createMounts(
      sandbox,
      'mount --bind "$1" "$1"; mount -o remount,ro,bind "$1"',
      sandbox.state,
    );
    await sandbox.run(enter, [...words, 'git', 'commit', '--allow-empty', '-m', 'x']);
    expectClean(sandbox.state, sandbox.path('.git/agenthooks/deferred'));
  }
  const outputs = (await log('--failed')).flatMap(({ hooks }) => hooks.flatMap(({ output }) => output ?? []));
  expect(outputs.filter(({ length }) => length === 2000)).toHaveLength(canMount ? 5 : 4);
  expect(sandbox.read(join(sandbox.state, 'logs/async.log'))).toContain('bytes left out');
  expectClean(sandbox.state);
});
