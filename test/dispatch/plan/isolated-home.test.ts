import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createDispatchSandbox, eventually } from '../support.ts';

async function createFurnishedHome() {
  const sandbox = await createDispatchSandbox();
  const names = [
    '.ssh/id',
    '.agents/a',
    '.agent.bak',
    '.anthropic-old/a',
    '.agentsfile',
    '.claude.json',
    '.codex/auth.json',
  ];
  const claude = [
    '.credentials.json',
    'history.jsonl',
    'CLAUDE.md',
    'CLAUDE.md.bak',
    'skills/a',
    'skills-old/a',
    'toolshed',
  ];
  for (const name of [...names, ...claude.map((each) => `.claude/${each}`)])
    sandbox.write(join(sandbox.home, name), name);
  return sandbox;
}

test("a job's home links to everything but the caller's instructions", async () => {
  const sandbox = await createFurnishedHome();
  const { stdout } = await sandbox.dispatch(['script', 'cd; LC_ALL=C ls -A . .claude; cat .ssh/id']);
  expect(stdout.split(/\n+/)).toEqual([
    ...['.:', '.agentsfile', '.claude', '.claude.json', '.codex', '.gitconfig', '.local', '.ssh'],
    ...['.claude:', '.credentials.json', 'history.jsonl', 'projects', 'settings.json', 'toolshed', '.ssh/id'],
  ]);
  expect(sandbox.listRuns()).toEqual([]);
});

test("the job's Claude settings keep the model, login and rules, and of the hooks only ours", async () => {
  const sandbox = await createDispatchSandbox();
  const directory = join(sandbox.base, 'claude-config');
  sandbox.env.CLAUDE_CONFIG_DIR = directory;
  const kept = { model: 'opus', env: { A: '1' }, apiKeyHelper: '/bin/key' };
  const deny = ['Bash(rm *)', 'Read(~/.ssh/**)', 'Edit(/notes)', 'Read(//etc/x)'];
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] };
  const settings = {
    ...kept,
    outputStyle: 'Pirate',
    permissions: { deny, allow: ['Bash'], defaultMode: 'plan' },
    hooks,
  };
  sandbox.write(join(directory, 'settings.json'), JSON.stringify(settings));
  sandbox.write(join(sandbox.home, '.config/agenthooks/config.yaml'), 'providers: claude');
  await sandbox.agenthooks(['install', '--user'], { reject: true });
  const { stdout } = await sandbox.dispatch(['script', 'cat "$CLAUDE_CONFIG_DIR/settings.json"']);
  expect(JSON.parse(stdout)).toEqual({
    ...kept,
    permissions: { deny: [...deny, `Read(/${sandbox.home}/.ssh/**)`, `Edit(/${directory}/notes)`] },
    hooks: expect.objectContaining({
      Stop: [{ hooks: [expect.objectContaining({ command: expect.stringContaining('agenthooks run') })] }],
    }),
  });
});

test('a login that the agent refreshed by replacing the file outlives the job', async () => {
  const sandbox = await createFurnishedHome();
  await sandbox.dispatch(['script', 'cd ~/.claude; echo refreshed >new; mv new .credentials.json']);
  expect(sandbox.read(join(sandbox.home, '.claude/.credentials.json'))).toBe('refreshed\n');
});

test.each(['the agent', 'the worker'])('SIGKILL to %s removes the job home and leaves the real one', async (victim) => {
  const sandbox = await createFurnishedHome();
  const listReal = () =>
    readdirSync(sandbox.home, { recursive: true }).filter((path) => !/^\.local|projects$/.test(path));
  const before = listReal();
  await sandbox.dispatch(['script', 'echo "$$ $HOME" >part; mv part started; exec sleep 600', '--background']);
  await eventually(() => expect(sandbox.exists('started')).toBe(true));
  const [pid, jobHome] = sandbox.read('started').trim().split(' ');
  expect(existsSync(join(jobHome, '.ssh/id'))).toBe(true);
  process.kill(victim === 'the agent' ? Number(pid) : (await sandbox.listJobs())[0].workerPid, 'SIGKILL');
  expect((await sandbox.waitForJob('agent-1')).status).toBe(victim === 'the agent' ? 'failed' : 'interrupted');
  expect(sandbox.listRuns()).toEqual([]);
  expect(listReal()).toEqual(before);
});
