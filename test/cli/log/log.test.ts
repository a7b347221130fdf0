import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createReviewSandbox } from '../../findings/support.ts';
import { createCaller } from '../../support/agent-events.ts';
import { queryState } from '../../support/database.ts';
import { createJobSandbox } from '../../support/jobs.ts';
import { canMount, createMounts } from '../../support/mounts.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { waitUntil } from '../../support/waiting.ts';

const hooks = {
  'no-force-push': { on: 'pre-shell', command: 'git push --force|-f', deny: 'Push a new commit instead.' },
  publish: { on: 'pre-shell', command: 'npm publish', ask: 'Publish?' },
  lint: { on: ['post-edit', 'pre-commit'], run: 'seq 1000; echo 2 problems; exit 3' },
  broken: { on: 'pre-shell', command: 'make', run: 'kill -9 $$' },
};

async function setUp(config = { use: ['protect-hooks'], hooks }) {
  const sandbox = await createSandbox();
  await sandbox.install({ providers: 'claude', ...config });
  const print = async (...args) => (await sandbox.agenthooks(args)).stdout;
  const ids = async (...args) => [...(await print('log', ...args)).matchAll(/^#(\d+)/gm)].map(([, id]) => Number(id));
  return { sandbox, agent: createCaller(sandbox), print, ids };
}

test('the log says what was denied, asked about, failed or crashed, where and why', async () => {
  const { sandbox, agent, print, ids } = await setUp();
  await agent.shell('ls');
  expect(await print('log')).toContain('--verbose shows every call');
  await agent.shell('git push -f origin', { agent_id: 'a1', agent_type: 'Explore' });
  await agent.shell('npm publish');
  sandbox.write('app.js', '');
  await agent.postEdit('app.js');
  await agent.shell('make');
  await sandbox.run('git', ['commit', '--allow-empty', '-m', 'x']);

  const log = await print('log');
  expect(log).toMatch(
    /no-force-push denied \(\w+\).* {2}\[repo, session session-1, subagent Explore a1\]\n {4}\$ git push -f origin\n {4}Push a new commit instead\./,
  );
  expect(log).toMatch(/publish asked .*\n {4}\$ npm publish\n {4}Publish\?/);
  expect(log).toMatch(/post-tool Write: .*lint failed \(exit 3, [^→]*\n {4}app\.js\n {4}2 problems/);
  expect(log).toMatch(/broken crashed .*\n {4}\$ make/);
  expect(log).toMatch(/git pre-commit: lint failed .* → denied {2}\[repo\]/);

  const filters = ['', '--verbose', '--denied', '--failed', '--denied --failed --limit 2', '--hook lint', '--hook lin'];
  expect(
    await Promise.all(
      [...filters, '--since 1h', '--since 2999-01-01'].map((line) => ids(...(line.match(/\S+/g) ?? []))),
    ),
  ).toEqual([
    ...[[2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 6], [2, 3, 6], [4, 5, 6], [5, 6], [4, 6], []],
    ...[[2, 3, 4, 5, 6], []],
  ]);

  const all = JSON.parse(await print('log', '--json'));
  expect(all[0]).toMatchObject({ isQuiet: true, hooks: [{ name: 'protect-hooks', status: 'passed' }] });
  expect(all[0]).not.toHaveProperty('command');
  const { output } = all[3].hooks.find(({ name }) => name === 'lint');
  expect([output.length, output.slice(-15)]).toEqual([2000, '1000\n2 problems']);
  expect(await print('log', 'show', '4')).toMatch(
    /Session {3}session-1\n.*lint failed .*\n {4}999\n {4}1000\n {4}2 problems$/s,
  );
  expect(await sandbox.agenthooks(['log', 'show', '99'])).toMatchObject({ exitCode: 1 });
  for (const args of [
    ['show'],
    ['4'],
    ['--since', 'yesterday'],
    ['--since', '2026-02-31'],
    ['--limit', '9'.repeat(23)],
  ])
    expect(await sandbox.agenthooks(['log', ...args])).toMatchObject({ exitCode: 2 });
  expect(await print('log', '--session', 'other')).toBe('Nothing in the log matches.');
  expect(await print('log', 'show', '\x9b', '--json')).toContain('\\u009b');
  expect(await print('__complete', 'log', '--hook', 'no')).toBe('no-force-push');
  expect(await print('__complete', 'log', '--de')).toContain('--denied');
});

test('a typed call that a guard denies is a denial, with its paths, and a typed check that fails is none', async () => {
  const { sandbox, print, ids } = await setUp({
    use: [],
    hooks: { ...hooks, keys: { on: 'pre-read', files: '*.key', deny: 'Not that.' } },
  });
  await print('run', 'pre-shell', '--command', 'git push -f');
  await print('run', 'pre-read', '--files', 'a.key');
  sandbox.write('app.js', '');
  await print('run', 'pre-commit', '--files', 'app.js');

  expect([await ids('--denied'), await ids('--failed')]).toEqual([[1, 2], [3]]);
  expect(await print('log')).toMatch(/keys denied .*\n {4}a\.key\n {4}Not that\./);
  const stats = JSON.parse(await print('stats', '--json'));
  expect(stats.hooks).toContainEqual(expect.objectContaining({ name: 'no-force-push', failures: 0, denials: 1 }));
});

test('--follow with --limit 0 prints only new entries, and ends when its reader has left', async () => {
  const { sandbox, agent } = await setUp();
  await agent.shell('npm publish');
  let hasEnded = false;
  const follower = sandbox.run('sh', ['-c', 'agenthooks log --follow --limit 0 | head -n 1']).finally(() => {
    hasEnded = true;
  });
  await waitUntil(async () => {
    await agent.shell('git push -f');
    return hasEnded;
  });
  expect((await follower).stdout).toContain('no-force-push denied');
});

test.runIf(canMount)('runs with a read-only state reach the log later, once, and a forged note does not', async () => {
  const { sandbox, agent, ids, print } = await setUp();
  await agent.shell('ls', {}, { env: { AGENTHOOKS_WARM: '0' } });
  const [enter, ...words] = await createMounts(
    sandbox,
    'mount --bind "$1" "$1"; mount -o remount,ro,bind "$1"',
    sandbox.state,
  );
  const confined = (args, options?) => sandbox.run(enter, [...words, ...args], options);
  await confined(['git', 'commit', '--allow-empty', '-m', 'x']);
  const input = agent.payload('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'git push -f' } });
  await confined(['agenthooks', 'run', '--provider', 'claude'], { input });
  await confined(['agenthooks', 'log']);
  const directory = sandbox.path('.git/agenthooks/deferred');
  expect(readdirSync(directory)).toHaveLength(2);
  sandbox.write(join(directory, `${Date.now()}.1.log`), '{"hooks":3}');

  await agent.shell('ls');
  expect(readdirSync(directory)).toEqual([]);
  expect(await ids('--denied')).toEqual([2, 3]);
  expect(await print('log')).toMatch(/pre-commit: lint failed.*2 problems.*\$ git push -f/s);
  await confined(['git', 'commit', '--allow-empty', '-m', 'x']);
  expect(await ids('--failed')).toEqual([2, 5]);
});

test('control characters from outside are spelled out, but a job gives a pipe its exact bytes', async () => {
  const title = '\x1b]0;x\x07\x9b\u202e';
  const spelled = '\\x1b]0;x\\x07\\x9b\\u202e';
  const { sandbox, agent, print } = await setUp({
    hooks: { ...hooks, lint: { on: 'pre-commit', run: 'cat said; false' } },
  });
  sandbox.write('said', title);
  await createCaller(sandbox, 'claude', `s${title}`).prompt();
  await agent.shell(`git push -f '${title}'`);
  const { stderr } = await sandbox.run('git', ['commit', '--allow-empty', '-m', 'x']);
  const [{ id }] = JSON.parse(await print('log', '--denied', '--json'));
  const refusal = (await sandbox.agenthooks([title])).stderr;
  for (const text of [
    stderr,
    refusal,
    await print('log'),
    await print('log', 'show', `${id}`),
    await print('status'),
  ]) {
    expect(text).toContain(spelled);
    expect(text).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
  }
  const json = await print('log', '--json');
  expect(json).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(JSON.parse(json).find(({ isDenied }) => isDenied).command).toContain(title);

  const jobs = await createJobSandbox();
  jobs.sandbox.write('said', title);
  expect(await jobs.logOf(await jobs.start('cat said'))).toBe(title);
});

test('stats count each run once, before and after the tally, and old quiet calls go first', async () => {
  const { sandbox, agent, print } = await setUp({
    use: ['protect-hooks'],
    hooks: { ...hooks, types: { on: 'pre-commit', run: 'sleep 0.3', files: '*', cache: true } },
  });
  expect(await print('stats')).toBe('No hook has run yet.');
  sandbox.write('app.js', '');
  await sandbox.git('add', '-A');
  for (const _ of [1, 2]) await sandbox.run('git', ['commit', '-m', 'x']);
  for (const command of ['ls', 'git push -f', 'make', 'pwd']) await agent.shell(command);
  const before = JSON.parse(await print('stats', '--json'));
  const byName = Object.fromEntries(before.hooks.map((hook) => [hook.name, hook]));
  expect(byName).toMatchObject({
    types: { runs: 1, failures: 0, cached: 1 },
    lint: { runs: 2, failures: 2, denials: 0 },
    'no-force-push': { runs: 1, failures: 0, denials: 1 },
    broken: { runs: 1, failures: 1 },
    'protect-hooks': { runs: 4 },
  });
  expect(byName.types.savedMs).toBeGreaterThanOrEqual(300);
  const medians = before.hooks.map(({ medianMs }) => medianMs);
  expect(medians).toEqual(medians.toSorted((a, b) => b - a));
  expect(await print('stats')).toMatch(/^Hook +Runs .*Median\n.* █{16}$/m);

  await agent.start({ env: { AGENTHOOKS_TEST_LIMITS: 'pruneIntervalMs=0,quietFirings=2' } });
  expect(queryState(sandbox.state, 'SELECT id FROM firings').map(({ id }) => id)).toEqual([1, 2, 4, 5, 6, 7]);
  expect(JSON.parse(await print('stats', '--json'))).toEqual(before);
});

test("stats give the median and the worst of a hook's times, and what reviews cost", async () => {
  const sandbox = await createReviewSandbox();
  await sandbox.commit('One', { 'a.js': 'a\n' });
  await sandbox.commit('Two', { 'b.js': 'b\n' });
  const usage = { inputTokens: 1200, cachedTokens: 0, outputTokens: 30, costUsd: 0.25 };
  queryState(sandbox.state, `UPDATE jobs SET details = json_set(details, '$.usage', json('${JSON.stringify(usage)}'))`);
  const runs = [9, 1234, 5, 98_765, 1300].map((durationMs) => ({ name: 'slow', status: 'passed', durationMs }));
  queryState(
    sandbox.state,
    `INSERT INTO firings (at, provider, event, root, details) SELECT at, provider, event, root, '${JSON.stringify({ hooks: runs })}' FROM firings LIMIT 1`,
  );
  const stats = await sandbox.json(['stats']);
  expect(stats.hooks).toContainEqual(
    expect.objectContaining({ name: 'slow', runs: 5, medianMs: 1200, worstMs: 98_765 }),
  );
  expect(stats.hooks).toContainEqual(expect.objectContaining({ name: 'review', runs: 2 }));
  expect((await sandbox.agenthooks(['stats'])).stdout).toContain('review  2 runs  2,400 tokens in, 60 out, $0.50');
});

test.runIf(process.platform === 'linux')(
  "on a terminal, a failing tool's and a job's colours stay, and nothing else acts",
  async () => {
    const { sandbox, start, logOf } = await createJobSandbox();
    await sandbox.install({ providers: 'claude', hooks: { lint: { on: 'pre-commit', run: 'cat said; false' } } });
    sandbox.write('said', '\x1b[35mbad\x1b[2J');
    const id = await start('cat said');
    await logOf(id);
    for (const command of ['git commit --allow-empty -m x', `agenthooks job output ${id} --offset 0`]) {
      const { stdout } = await sandbox.run('script', ['-qec', command, '/dev/null'], { env: { TERM: 'xterm' } });
      expect(stdout).toContain('\x1b[35mbad\\x1b[2J');
    }
  },
);
