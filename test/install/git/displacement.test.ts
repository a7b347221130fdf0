import { readdirSync, renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createCaller, decisionOf } from '../../support/agent-events.ts';
import { snapshot } from '../../support/git.ts';
import { areInstalled, createSharedRepository } from './other-tools.ts';

const script = (name) => `#!/bin/sh\necho ${name} >> "$HOME/ran"\n`;
const hook = '.git/hooks/pre-commit';

async function arrange(names = [], ownHooks?) {
  const repo = await createSharedRepository(names, ownHooks);
  await repo.setUp('us');
  return repo;
}

test('after a script is copied over the shim, doctor sees it, and the next agent event mends it and says so', async () => {
  const repo = await arrange([], []);
  const agent = createCaller(repo);
  await agent.start();
  expect(await agent.shell('ls')).toEqual({});
  repo.write(hook, script('new'));
  expect(await repo.agenthooks(['doctor'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('Git does not run our hooks on pre-commit.'),
  });
  const reply = await agent.shell('ls');
  expect(reply.systemMessage).toContain('ours were not running on pre-commit. They are wired again.');
  expect(decisionOf(reply)).toBeUndefined();
  expect((await repo.commit()).ran).toEqual(['new', 'us']);
  expect(await agent.shell('ls')).toEqual({});
});

test.each([
  ['deleted', (repo) => rmSync(repo.path(hook))],
  ['made not executable', (repo) => repo.write(hook, repo.read(hook), 0o644)],
  ['replaced by the same script again', (repo) => repo.write(hook, script('own'))],
])('a shim that was %s is back after any command, or any other git hook', async (_, displace) => {
  const repo = await arrange();
  displace(repo);
  expect((await repo.agenthooks(['log'])).stderr).toContain('wired again');
  expect((await repo.commit()).ran).toEqual(['own', 'us']);
  displace(repo);
  expect((await repo.push()).output).toContain('wired again');
  expect((await repo.commit()).ran).toEqual(['own', 'us']);
  expect(repo.exists('.git/agenthooks/kept')).toBe(false);
});

test('a script that another one replaces is kept, and named', async () => {
  const repo = await arrange();
  repo.write(hook, script('new'));
  const { stderr } = await repo.agenthooks(['status']);
  expect(repo.read(/is now (.+) no longer runs/.exec(stderr)[1])).toBe(script('own'));
  expect((await repo.commit()).ran).toEqual(['new', 'us']);
});

test('agents that notice at the same moment lose no hook', async () => {
  const repo = await arrange([], []);
  repo.write(hook, script('new'));
  await Promise.all(Array.from({ length: 6 }, (_, index) => createCaller(repo, 'claude', `s${index}`).prompt()));
  expect((await repo.commit()).ran).toEqual(['new', 'us']);
  expect(repo.exists('.git/agenthooks/kept')).toBe(false);
});

test('lines that are added to the shim run, outlast an install, and stay after uninstall', async () => {
  const repo = await arrange([], []);
  const [first, last] = ['first', 'last'].map((name) => `echo ${name} >> "$HOME/ran"\n`);
  repo.write(hook, repo.read(hook).replace('\n', `\n${first}`) + last);
  expect((await repo.commit()).ran).toEqual(['first', 'last', 'us']);
  await repo.setUp('us');
  expect((await repo.commit()).ran).toEqual(['first', 'last', 'us']);
  await repo.agenthooks(['uninstall']);
  expect(repo.read(hook)).toBe(`#!/bin/sh\n${first}${last}`);
});

test("added lines get git's input, and are kept apart from a script that returns to its place", async () => {
  const repo = await arrange([], ['pre-push']);
  const added = 'read -r ref _; echo "$ref" >> "$HOME/ran"; exit 1\n';
  repo.write('.git/hooks/pre-push', repo.read('.git/hooks/pre-push') + added);
  await repo.commit();
  expect(await repo.push()).toMatchObject({ exitCode: 1, ran: ['own', 'refs/heads/main', 'us'] });
  const { stdout } = await repo.agenthooks(['uninstall']);
  expect(repo.read('.git/hooks/pre-push')).toBe(script('own'));
  expect(repo.read(/is now (.+) no longer runs/.exec(stdout)[1])).toBe(`#!/bin/sh\n${added}`);
});

test.each([
  ['pre-commit~', 'git rev-parse -q --verify HEAD~0 >/dev/null'],
  ['pre-commit.bak', 'rm -f notes.bak\n# The old one is in ./pre-commit.bak'],
  ['old-pre-commit', '.git/hooks/old-pre-commit'],
  ['old-pre-commit', 'for each in .git/hooks/old-*; do "$each"; done'],
  ['pre-commit.d/00-first', 'for each in "$0".d/*; do "$each"; done'],
])('with the shim moved to %s by a script that says `%s`, each runs once', async (name, line) => {
  const repo = await arrange([], []);
  repo.write(`.git/hooks/${name}`, repo.read(hook), 0o755);
  repo.write(hook, `${script('new')}${line}\n`);
  await repo.agenthooks(['status']);
  expect(await repo.commit()).toMatchObject({ exitCode: 0, ran: ['new', 'us'] });
});

test('a script that renames the shim and calls it is left on top', async () => {
  const repo = await arrange();
  renameSync(repo.path(hook), repo.path(`${hook}.local`));
  repo.write(hook, `${script('wrapper')}"$0.local"\n`, 0o755);
  expect((await repo.agenthooks(['status'])).stderr).toBe('');
  expect((await repo.commit()).ran).toEqual(['own', 'us', 'wrapper']);
  await repo.agenthooks(['uninstall']);
  expect((await repo.commit()).ran).toEqual(['own', 'wrapper']);
});

test('a core.hooksPath that comes later, and goes again, is followed', async () => {
  const repo = await arrange();
  const config = repo.read('.git/config');
  repo.write('.githooks/pre-commit', script('theirs'), 0o755);
  await repo.git('config', 'core.hooksPath', '.githooks');
  expect((await repo.agenthooks(['status'])).stderr).toMatch(/wired again.*Git does not run .git\/hooks\/pre-commit/s);
  expect((await repo.commit()).ran).toEqual(['theirs', 'us']);
  await repo.git('config', '--unset', 'core.hooksPath');
  await repo.agenthooks(['status']);
  expect((await repo.commit()).ran).toEqual(['own', 'us']);
  expect(repo.read('.git/config')).toBe(config);
});

test("a core.hooksPath in the caller's variables changes no wiring", async () => {
  const repo = await arrange();
  await repo.git('config', 'some.change', 'yes');
  const before = snapshot(repo.path('.git'));
  const env = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'core.hooksPath', GIT_CONFIG_VALUE_0: '/dev/null' };
  await repo.agenthooks(['status'], { env });
  expect(snapshot(repo.path('.git'))).toEqual(before);
});

test.runIf(areInstalled(['lefthook']))('after `lefthook install`, the very next commit runs everything', async () => {
  const repo = await arrange(['lefthook']);
  for (let round = 0; round < 2; round++) {
    expect(await repo.setUp('lefthook')).toMatchObject({ exitCode: 0 });
    expect((await repo.commit()).ran).toEqual(['lefthook', 'own', 'us']);
  }
});

test.runIf(areInstalled(['lefthook']))(
  '`lefthook uninstall` still works, and brings back what it displaced',
  async () => {
    const repo = await createSharedRepository(['lefthook']);
    await repo.setUp('lefthook');
    await repo.setUp('us');
    await repo.run('lefthook', ['uninstall'], { reject: true });
    expect((await repo.commit()).ran).toEqual(['own', 'us']);
  },
);

test.for(['pre-commit', 'prek'].filter((name) => areInstalled([name])))(
  '`%s uninstall` leaves us and the script that was there',
  async (name) => {
    const repo = await createSharedRepository([name]);
    await repo.setUp(name);
    await repo.setUp('us');
    await repo.run(name, ['uninstall'], { reject: true });
    expect((await repo.commit()).ran).toEqual(['own', 'us']);
  },
);

test.runIf(areInstalled(['prek']))('prek runs once when it is installed in a hooks path and then over us', async () => {
  const repo = await createSharedRepository(['prek'], []);
  repo.write('.githooks/pre-commit', script('own'), 0o755);
  await repo.git('config', 'core.hooksPath', '.githooks');
  for (const name of ['prek', 'us', 'prek']) await repo.setUp(name);
  expect(await repo.commit()).toMatchObject({ exitCode: 0, ran: ['own', 'pre-commit', 'us'] });
});

test.for(['pre-commit', 'prek', 'lefthook', 'husky', 'git-lfs'].filter((name) => areInstalled([name])))(
  'uninstall restores the bytes that %s left',
  async (name) => {
    const repo = await createSharedRepository([name]);
    await repo.setUp(name);
    const read = () => [snapshot(repo.path('.git')), readdirSync(repo.path('.git'))];
    const before = read();
    await repo.setUp('us');
    await repo.agenthooks(['uninstall']);
    expect(read()).toEqual(before);
  },
);

test('the debug trace names the wiring that was mended, once', async () => {
  const repo = await arrange();
  rmSync(repo.path(hook));
  repo.env.AGENTHOOKS_DEBUG = '1';
  expect((await repo.agenthooks(['log'])).stderr).toContain(`wiring: mended ${repo.path('.git/hooks')}`);
  expect((await repo.agenthooks(['log'])).stderr).not.toContain('wiring:');
});
